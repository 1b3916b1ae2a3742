"""Checkpoints as prompts."""

import json
import re
from dataclasses import replace
from pathlib import Path

import click
from django.contrib.auth.models import User

from deepthink_site.cli.deciding import read_edits
from deepthink_site.cli.files import folder_of
from deepthink_site.cli.output import tell
from deepthink_site.cli.planning import describe_plan
from engine.errors import BadInput
from engine.pipeline import Gate
from engine.sources.ocr_marks import ocr_mark
from engine.values import Ruling
from sessions_app.actions.checkpoints import MAX_CHALLENGES, Decision, decide
from sessions_app.actions.councils import check_unconvened
from sessions_app.actions.sessions import run_automatically
from sessions_app.actions.typed import checked_text
from sessions_app.models import Checkpoint, Session, Task
from sessions_app.selectors.findings import claims_of
from sessions_app.selectors.plans import plan_of
from sessions_app.selectors.sessions import waiting_checkpoints

_AUTO = "auto"
_YES = ("y", "yes", "ok", "accept", "approve")
_QUIT = ("q", "quit", "exit")
_QUESTIONS = {
    Gate.PLAN: "Enter to approve, 'edit', 'answer N text', or say what to change",
    Gate.CRITIQUE: "Add a challenge, 'council', or Enter to go on",
    Gate.VERIFICATION: "'reject N', 'accept N', 'edit N new text', or Enter to go on",
}


def next_checkpoint(session: Session) -> Checkpoint | None:
    return waiting_checkpoints(session).first()


def describe(checkpoint: Checkpoint) -> None:
    tell()
    tell(f"Checkpoint {checkpoint.pk}: the {checkpoint.kind}", "bold")
    if checkpoint.task is None:
        describe_plan(checkpoint.session)
    else:
        _describe_task(checkpoint.task, Gate(checkpoint.kind))


def _describe_task(task: Task, gate: Gate) -> None:
    tell(task.anchored_question)
    for claim in claims_of(task):
        tell(claim.text, label=f"  claim {claim.id}, {claim.assessment.verdict}: ")
        for evidence in claim.assessment.evidence if gate is Gate.VERIFICATION else ():
            quote = evidence.quote
            place = quote.place + ocr_mark(quote)
            tell(f"      {evidence.stance}: “{quote.excerpt}” ({place})", "dim")
        for conflict in claim.assessment.conflicts if gate is Gate.VERIFICATION else ():
            command = f"deepthink resolve {task.session_id} {conflict.id} left|right --reason TEXT"
            tell(f"      Conflict {conflict.id} is {conflict.state}; left is this claim: {command}")
    for weakness in task.weaknesses.all() if gate is Gate.CRITIQUE else ():
        tell(weakness.text, label=f"  {weakness.remark}{', closed' * weakness.closed}: ")


def ask(checkpoint: Checkpoint, user: User) -> None:
    describe(checkpoint)
    tell(f"Type '{_AUTO}' to run the rest without checkpoints.", "dim")
    dialogue = _Dialogue(checkpoint)
    decision = dialogue.hold()
    try:
        decide(checkpoint, user, decision)
    except BadInput as problem:  # an edit that the gate refuses, or someone else's decision
        tell(str(problem), "yellow")
    else:
        _edit_file(checkpoint).unlink(missing_ok=True)  # the next edit starts from what was saved
    if dialogue.wants_auto:
        run_automatically(checkpoint.session_id, user)


class _Dialogue:
    """Checks each line as it is typed, so that one slip does not cost the lines before it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.wants_auto = False
        self._checkpoint = checkpoint
        self._gate = Gate(checkpoint.kind)
        self._claims = set(checkpoint.task.claims.in_bulk()) if checkpoint.task else set()
        self._decision = Decision()

    def hold(self) -> Decision:
        while self._has_room() and (line := self._read()):
            try:
                self._decision = self._with(checked_text(line, "That line"))
            except BadInput as problem:
                tell(str(problem), "yellow")
        return self._decision

    def _has_room(self) -> bool:
        so_far = self._decision
        return so_far.approves and not so_far.feedback and len(so_far.challenges) < MAX_CHALLENGES

    def _read(self) -> str:
        try:
            line = str(click.prompt(_QUESTIONS[self._gate], "", show_default=False, err=True))
        except click.Abort:
            raise KeyboardInterrupt from None
        if line.strip().lower() in _QUIT:
            raise KeyboardInterrupt
        self.wants_auto = line.strip().lower() == _AUTO
        return "" if self.wants_auto or line.strip().lower() in _YES else line.strip()

    def _with(self, line: str) -> Decision:
        so_far = self._decision
        if self._gate is Gate.PLAN:
            return self._on_plan(line)
        if self._gate is Gate.CRITIQUE:
            if line.lower() == "council" and self._checkpoint.task:
                check_unconvened(self._checkpoint.task)
                return replace(so_far, council=True)
            return replace(so_far, challenges=(*so_far.challenges, line))
        verb, _, rest = line.partition(" ")
        if verb.lower() == "edit" and " " in rest:
            number, _, text = rest.partition(" ")
            return replace(so_far, edits={**so_far.edits, self._claim(number): text})
        if verb.lower() in ("accept", "reject") and rest:
            ruling = Ruling(f"{verb.lower()}ed")
            named = {self._claim(number): ruling for number in rest.replace(",", " ").split()}
            return replace(so_far, rulings={**so_far.rulings, **named})
        raise BadInput("That was not understood. For example: reject 3")

    def _on_plan(self, line: str) -> Decision:
        if line.lower() == "edit":
            return replace(_edited_plan(self._checkpoint), approves=False)
        if found := re.fullmatch(r"answer (\d)[.:]? (.+)", line, re.IGNORECASE):
            answers = {**self._decision.answers, int(found[1]): found[2]}
            return replace(self._decision, answers=answers)
        if re.fullmatch(r"no?|answer \d*", line, re.IGNORECASE):
            raise BadInput("Say what should change, or 'answer N' and your answer. 'quit' pauses.")
        return replace(self._decision, feedback=line)

    def _claim(self, number: str) -> int:
        if not (number.isdecimal() and int(number) in self._claims):
            raise BadInput(f"There is no claim {number} here.")
        return int(number)


def _edit_file(checkpoint: Checkpoint) -> Path:
    return folder_of(checkpoint.session) / f"plan-edit-{checkpoint.pk}.json"


def _edited_plan(checkpoint: Checkpoint) -> Decision:
    """In the user's editor. The file stays, so that an edit which is refused can be mended."""
    session = checkpoint.session
    path = _edit_file(checkpoint)
    if not path.exists():
        document = {"plan": plan_of(session.brief).model_dump(mode="json")}
        path.write_text(json.dumps(document, ensure_ascii=False, indent=2), "utf-8")
    try:
        click.edit(filename=str(path))
    except click.ClickException as error:
        raise BadInput(f"{error.message}. Set EDITOR, or edit {path} and type 'edit'.") from error
    return read_edits(path, checkpoint)
