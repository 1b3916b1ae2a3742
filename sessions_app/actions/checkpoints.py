"""What a person decides at a checkpoint."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from engine.errors import BadInput
from engine.evidence.sentences import one_line
from engine.pipeline import Gate
from engine.rules.plan import MAX_TASKS, MAX_TOPIC_CHARACTERS, distinct_topics
from engine.values import Assessment, Ruling, Verdict
from sessions_app.actions.advance import advance
from sessions_app.actions.events import announce, locked
from sessions_app.actions.findings import save_assessment, save_plan
from sessions_app.models import Checkpoint, EventKind, Task

MAX_CHALLENGES = 5
_MAX_TEXT_CHARACTERS = 1000
_BELONGS_TO = {
    "feedback": Gate.PLAN,
    "topics": Gate.PLAN,
    "challenges": Gate.CRITIQUE,
    "rulings": Gate.VERIFICATION,
    "edits": Gate.VERIFICATION,
}
_OPTIONS = {
    Gate.PLAN: "accept it, edit its tasks or send it back to be revised",
    Gate.CRITIQUE: "accept it or add a challenge",
    Gate.VERIFICATION: "accept it, or reject or edit claims",
}


@dataclass(frozen=True)
class Decision:
    """With nothing set, it accepts things as they stand."""

    feedback: str | None = None
    topics: tuple[str, ...] | None = None
    challenges: tuple[str, ...] = ()
    rulings: Mapping[int, Ruling] = field(default_factory=dict)
    edits: Mapping[int, str] = field(default_factory=dict)


@transaction.atomic
def decide(checkpoint: Checkpoint, user: User, decision: Decision) -> None:
    session = locked(checkpoint.session_id)
    checkpoint.refresh_from_db()
    gate = Gate(checkpoint.kind)
    if checkpoint.decided_at:
        by = checkpoint.decided_by or "auto mode"
        raise BadInput(f"Checkpoint {checkpoint.pk} has already been decided, by {by}.")
    for part, owner in _BELONGS_TO.items():
        if owner is not gate and getattr(decision, part) != getattr(Decision(), part):
            raise BadInput(f"Checkpoint {checkpoint.pk} is on the {gate}: {_OPTIONS[gate]}.")
    if checkpoint.task:
        _challenge(checkpoint.task, user, decision.challenges)
        _rule(checkpoint.task, user, decision)
    if decision.topics is not None:
        save_plan(session, _topics(decision.topics))
    if decision.feedback is not None:
        checkpoint.feedback = checked_text(decision.feedback, "The feedback")
    checkpoint.decided_at, checkpoint.decided_by = timezone.now(), user
    checkpoint.save()
    announce(session.pk, EventKind.NOTICE, f"{user} decided on the {gate}.", checkpoint.task_id)
    advance(session)


def _challenge(task: Task, user: User, challenges: tuple[str, ...]) -> None:
    if len(challenges) > MAX_CHALLENGES:
        raise BadInput(f"A task takes at most {MAX_CHALLENGES} challenges. Keep the strongest.")
    for challenge in challenges:
        text = checked_text(challenge, "A challenge")
        task.weaknesses.create(text=text, query=text, raised_by=user)


def _rule(task: Task, user: User, decision: Decision) -> None:
    claims = task.claims.in_bulk()
    if strangers := sorted({*decision.rulings, *decision.edits} - claims.keys()):
        known = ", ".join(map(str, claims)) or "none"
        raise BadInput(f"Claim {strangers[0]} is not at this checkpoint. Its claims: {known}.")
    for pk, ruling in decision.rulings.items():
        claims[pk].ruling, claims[pk].ruled_by = ruling, user
        claims[pk].relevant |= ruling is Ruling.ACCEPTED
        claims[pk].save()
    for pk, edit in decision.edits.items():
        claim, text = claims[pk], checked_text(edit, f"Claim {pk}")
        if text != claim.text:
            claim.drafted_text, claim.text, claim.ruled_by = claim.text, text, user
            claim.relevant = True  # the person knows better than a count of words
            save_assessment(
                claim, Assessment(Verdict.UNCHECKED, reason="edited; to be judged again")
            )


def _topics(edited: tuple[str, ...]) -> tuple[str, ...]:
    topics = distinct_topics(
        [checked_text(t, "A task", MAX_TOPIC_CHARACTERS) for t in edited], len(edited)
    )
    if not 1 <= len(topics) <= MAX_TASKS:
        raise BadInput(f"A plan needs 1 to {MAX_TASKS} tasks, and this one has {len(topics)}.")
    return topics


def checked_text(typed: str, what: str, limit: int = _MAX_TEXT_CHARACTERS) -> str:
    text = one_line(typed)
    if not text:
        raise BadInput(f"{what} is empty. Write a sentence.")
    if len(text) > limit:
        raise BadInput(f"{what} is over the limit of {limit:,} characters. Shorten it.")
    return text
