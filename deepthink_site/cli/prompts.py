"""Checkpoints as prompts."""

from dataclasses import replace

import click
from django.contrib.auth.models import User

from deepthink_site.cli.output import tell
from engine.errors import BadInput
from engine.pipeline import Gate
from engine.values import Ruling
from sessions_app.actions.checkpoints import MAX_CHALLENGES, Decision, checked_text, decide
from sessions_app.actions.sessions import run_automatically
from sessions_app.models import Checkpoint, Session, Task
from sessions_app.selectors.findings import claims_of
from sessions_app.selectors.sessions import waiting_checkpoints

_AUTO = "auto"
_YES = ("y", "yes", "ok", "accept", "approve")
_QUESTIONS = {
    Gate.PLAN: "Enter to approve, or say what to change",
    Gate.CRITIQUE: "Add a challenge, or Enter to go on",
    Gate.VERIFICATION: "'reject N', 'accept N', 'edit N new text', or Enter to go on",
}


def next_checkpoint(session: Session) -> Checkpoint | None:
    return waiting_checkpoints(session).first()


def describe(checkpoint: Checkpoint) -> None:
    tell()
    tell(f"Checkpoint {checkpoint.pk}: the {checkpoint.kind}", "bold")
    if checkpoint.task is None:
        for number, task in enumerate(checkpoint.session.tasks.all(), 1):
            tell(f"  {number}. {task.topic}")
    else:
        _describe_task(checkpoint.task, Gate(checkpoint.kind))


def _describe_task(task: Task, gate: Gate) -> None:
    tell(task.anchored_question)
    for claim in claims_of(task):
        tell(claim.text, label=f"  claim {claim.id}, {claim.assessment.verdict}: ")
        for evidence in claim.assessment.evidence if gate is Gate.VERIFICATION else ():
            quote = evidence.quote
            tell(f"      {evidence.stance}: “{quote.excerpt}” ({quote.place})", "dim")
        for conflict in claim.assessment.conflicts if gate is Gate.VERIFICATION else ():
            command = f"deepthink resolve {task.session_id} {conflict.id} left|right --reason TEXT"
            tell(f"      Conflict {conflict.id} is {conflict.state}; left is this claim: {command}")
    for weakness in task.weaknesses.all() if gate is Gate.CRITIQUE else ():
        tell(weakness.text, label="  weakness: ")


def ask(checkpoint: Checkpoint, user: User) -> None:
    describe(checkpoint)
    tell(f"Type '{_AUTO}' to run the rest without checkpoints.", "dim")
    dialogue = _Dialogue(checkpoint)
    decision = dialogue.hold()
    try:
        decide(checkpoint, user, decision)
    except BadInput as problem:  # someone has decided it in the browser meanwhile
        tell(str(problem), "yellow")
    if dialogue.wants_auto:
        run_automatically(checkpoint.session_id)


class _Dialogue:
    """Checks each line as it is typed, so that one slip does not cost the lines before it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.wants_auto = False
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
        return not self._decision.feedback and len(self._decision.challenges) < MAX_CHALLENGES

    def _read(self) -> str:
        try:
            line = str(click.prompt(_QUESTIONS[self._gate], "", show_default=False, err=True))
        except click.Abort:
            raise KeyboardInterrupt from None
        self.wants_auto = line.strip().lower() == _AUTO
        return "" if self.wants_auto or line.strip().lower() in _YES else line.strip()

    def _with(self, line: str) -> Decision:
        so_far = self._decision
        if self._gate is Gate.PLAN:
            return Decision(feedback=line)
        if self._gate is Gate.CRITIQUE:
            return Decision(challenges=(*so_far.challenges, line))
        verb, _, rest = line.partition(" ")
        if verb.lower() == "edit" and " " in rest:
            number, _, text = rest.partition(" ")
            return replace(so_far, edits={**so_far.edits, self._claim(number): text})
        if verb.lower() in ("accept", "reject") and rest:
            ruling = Ruling(f"{verb.lower()}ed")
            named = {self._claim(number): ruling for number in rest.replace(",", " ").split()}
            return replace(so_far, rulings={**so_far.rulings, **named})
        raise BadInput("That was not understood. For example: reject 3")

    def _claim(self, number: str) -> int:
        if not (number.isdecimal() and int(number) in self._claims):
            raise BadInput(f"There is no claim {number} here.")
        return int(number)
