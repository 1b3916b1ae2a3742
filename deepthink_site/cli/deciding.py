"""`deepthink decide`: a checkpoint decided by a script, or without a terminal."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from deepthink_site.cli.output import result_json, tell
from engine.errors import BadInput
from engine.evidence.documents.document import decode
from engine.pipeline import Gate
from engine.values import Ruling, Stance
from sessions_app.actions.accounts import terminal_user
from sessions_app.actions.checkpoints import Decision, decide
from sessions_app.actions.conflicts import decide_conflict
from sessions_app.models import Checkpoint, Session
from sessions_app.selectors import sessions


class _Task(BaseModel):
    topic: str


class _Claim(BaseModel):
    id: int
    text: str


class _Edits(BaseModel):
    """A part of what `--status ID --json` prints, so that this can be edited and sent back."""

    tasks: list[_Task] | None = None
    claims: list[_Claim] | None = None


def decide_from_options(
    session_id: str,
    checkpoint: str,
    *,
    accept: bool,
    challenge: tuple[str, ...],
    reject: tuple[int, ...],
    vouch: tuple[int, ...],
    edit: Path | None,
    revise: str | None,
    as_json: bool,
    user: str | None,
) -> int:
    person = terminal_user(user)
    session = sessions.session_named(person, session_id)
    waiting = _named(session, checkpoint)
    if not (accept or challenge or reject or vouch or edit or revise is not None):
        raise BadInput("Say what to do: --accept, --challenge, --reject, --edit or --revise.")
    topics, edits = _edits(edit, waiting) if edit else (None, {})
    rulings = dict.fromkeys(vouch, Ruling.ACCEPTED) | dict.fromkeys(reject, Ruling.REJECTED)
    decide(waiting, person, Decision(revise, topics, challenge, rulings, edits))
    session.refresh_from_db()
    if as_json:
        result_json(sessions.as_json(session))
    verb = "Follow it" if sessions.has_runner(session.queue) else "Go on"
    tell(f"Decided. {verb} with: deepthink --resume {session.pk}")
    return 0


def resolve(
    session_id: str, conflict: int, side: str, reason: str, as_json: bool, user: str | None
) -> int:
    person = terminal_user(user)
    session = sessions.session_named(person, session_id)
    prevails = Stance.SUPPORTS if side == "left" else Stance.CONTRADICTS
    decide_conflict(session, conflict, person, prevails, reason)
    session.refresh_from_db()
    if as_json:
        result_json(sessions.as_json(session))
    verb = "Print the new report" if session.report else "Go on"
    tell(f"Decided. {verb} with: deepthink --resume {session.pk}")
    return 0


def _named(session: Session, name: str) -> Checkpoint:
    if found := [point for point in session.checkpoints.all() if str(point.pk) == name]:
        return found[0]
    ids = ", ".join(f"{point.pk} ({point.kind})" for point in sessions.waiting_checkpoints(session))
    raise BadInput(f"This session has no checkpoint '{name}'. Waiting now: {ids or 'none'}.")


def _edits(path: Path, checkpoint: Checkpoint) -> tuple[tuple[str, ...] | None, dict[int, str]]:
    try:
        edited = _Edits.model_validate_json(decode(path.read_bytes()))
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "the file"
        raise BadInput(
            f"{path}: {where}: {problem['msg']}. See: deepthink decide --help"
        ) from error
    if checkpoint.kind == Gate.PLAN and edited.tasks is not None:
        return tuple(task.topic for task in edited.tasks), {}
    if checkpoint.kind == Gate.VERIFICATION and edited.claims is not None:
        session = checkpoint.session
        others = session.tasks.exclude(checkpoints=checkpoint).values_list("claims", "claims__text")
        untouched = set(others)  # the whole session's JSON also lists the other tasks' claims
        return None, {c.id: c.text for c in edited.claims if (c.id, c.text) not in untouched}
    raise BadInput(
        f'{path} does not fit this checkpoint: a plan takes "tasks", a verification "claims".'
    )
