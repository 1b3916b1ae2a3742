"""Checkpoints as prompts."""

from collections.abc import Callable

import click
from django.contrib.auth.models import User

from deepthink_site.cli.output import tell
from engine.errors import BadInput
from engine.pipeline import Gate
from engine.values import Ruling
from sessions_app.actions.checkpoints import Decision, decide
from sessions_app.actions.sessions import run_automatically
from sessions_app.models import Checkpoint, Session, Task
from sessions_app.selectors.findings import claims_of
from sessions_app.selectors.sessions import waiting_checkpoints

_AUTO = "auto"


class _RunTheRest(Exception):
    pass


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
        tell(claim.text, label=f"  claim {claim.id}, {claim.judgement.verdict}: ")
        for evidence in claim.judgement.evidence if gate is Gate.VERIFICATION else ():
            tell(f"      “{evidence.quote.excerpt}” ({evidence.quote.place})", "dim")
    for weakness in task.weaknesses.all() if gate is Gate.CRITIQUE else ():
        tell(weakness.text, label="  weakness: ")


def ask(checkpoint: Checkpoint, user: User) -> None:
    describe(checkpoint)
    tell(f"Type '{_AUTO}' at any prompt to run the rest without checkpoints.", "dim")
    while not checkpoint.decided_at:
        try:
            decide(checkpoint, user, _QUESTIONS[Gate(checkpoint.kind)]())
        except BadInput as problem:
            tell(str(problem), "yellow")
        except _RunTheRest:
            run_automatically(checkpoint.session_id)
            return


def _about_plan() -> Decision:
    return Decision(feedback=_line("Enter to approve, or say what to change") or None)


def _about_critique() -> Decision:
    return Decision(challenges=tuple(iter(lambda: _line("Add a challenge, or Enter to go on"), "")))


def _about_claims() -> Decision:
    rulings: dict[int, Ruling] = {}
    edits: dict[int, str] = {}
    while line := _line("'reject N', 'accept N', 'edit N new text', or Enter to go on"):
        match line.replace(",", " ").split(), line.split(maxsplit=2):
            case _, ["edit", number, text] if number.isdecimal():
                edits[int(number)] = text
            case [("reject" | "accept") as verb, *numbers], _ if "".join(numbers).isdecimal():
                rulings |= dict.fromkeys(map(int, numbers), Ruling(f"{verb}ed"))
            case _:
                tell("That was not understood. For example: reject 3", "yellow")
    return Decision(rulings=rulings, edits=edits)


def _line(question: str) -> str:
    try:
        answer = str(click.prompt(question, default="", show_default=False, err=True)).strip()
    except click.Abort:
        raise KeyboardInterrupt from None
    if answer.lower() == _AUTO:
        raise _RunTheRest
    return "" if answer.lower() in ("y", "yes", "ok", "accept", "approve") else answer


_QUESTIONS: dict[Gate, Callable[[], Decision]] = {
    Gate.PLAN: _about_plan,
    Gate.CRITIQUE: _about_critique,
    Gate.VERIFICATION: _about_claims,
}
