"""What a person decides at a checkpoint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.errors import BadInput, BadPlan
from engine.pipeline import Gate
from engine.plans import MAX_TOPIC_CHARACTERS, Plan
from engine.rules.planning import edits
from engine.thinking.values import Trigger
from engine.values import Assessment, Ruling, Verdict
from sessions_app.actions.advance import advance
from sessions_app.actions.councils import check_unconvened, convene
from sessions_app.actions.events import announce, locked
from sessions_app.actions.findings import save_assessment
from sessions_app.actions.memory import remember_decision
from sessions_app.actions.plans import approve_plan, save_plan
from sessions_app.actions.typed import checked_text
from sessions_app.errors import Stale
from sessions_app.models import Brief, Checkpoint, EventKind, Session, Status, Task
from sessions_app.selectors.plans import plan_of, remit_of

MAX_CHALLENGES = 5
_BELONGS_TO = {
    "feedback": Gate.PLAN,
    "plan": Gate.PLAN,
    "topics": Gate.PLAN,
    "answers": Gate.PLAN,
    "approves": Gate.PLAN,
    "challenges": Gate.CRITIQUE,
    "council": Gate.CRITIQUE,
    "rulings": Gate.VERIFICATION,
    "edits": Gate.VERIFICATION,
}
_OPTIONS = {
    Gate.PLAN: gettext_lazy(
        "Checkpoint %(id)s is on the plan: "
        "accept it, edit it, answer its questions or send it back to be revised."
    ),
    Gate.CRITIQUE: gettext_lazy(
        "Checkpoint %(id)s is on the critique: accept it, add a challenge or convene a council."
    ),
    Gate.VERIFICATION: gettext_lazy(
        "Checkpoint %(id)s is on the verification: accept it, or reject or edit claims."
    ),
}


@dataclass(frozen=True)
class Decision:
    """With nothing set, it accepts things as they stand."""

    feedback: str | None = None
    plan: Any = None
    """The plan's JSON, edited."""
    topics: tuple[str, ...] | None = None
    """For an edit that lists only the tasks."""
    answers: Mapping[int, str] = field(default_factory=dict)
    """To the brief's questions, which count from 1."""
    approves: bool = True
    """If not, an edit is checked and saved, and the plan waits on."""
    challenges: tuple[str, ...] = ()
    council: bool = False
    rulings: Mapping[int, Ruling] = field(default_factory=dict)
    edits: Mapping[int, str] = field(default_factory=dict)
    revision: int | None = None
    """That of the plan which the person saw."""


def decide(checkpoint: Checkpoint, user: User, decision: Decision) -> None:
    try:
        _decide(checkpoint, user, decision)
    except BadPlan as refusal:
        edit = {"plan": decision.plan} if decision.topics is None else {"topics": decision.topics}
        kept = edit | {"problems": [problem._asdict() for problem in refusal.problems]}
        Checkpoint.objects.filter(pk=checkpoint.pk).update(refused_edit=kept)
        raise


def accept_all(session: Session, user: User, seen: Sequence[int]) -> list[str]:
    """Only those that the person has `seen`. Returns why any could not be accepted."""
    refusals = []
    for checkpoint in session.checkpoints.filter(pk__in=seen):
        try:
            decide(checkpoint, user, Decision())
        except Stale as refusal:
            refusals.append(str(refusal))
    return refusals


@transaction.atomic
def _decide(checkpoint: Checkpoint, user: User, decision: Decision) -> None:
    session = locked(checkpoint.session_id)
    _check_open(session, checkpoint, decision)
    gate = Gate(checkpoint.kind)
    for part, owner in _BELONGS_TO.items():
        if owner is not gate and getattr(decision, part) != getattr(Decision(), part):
            raise BadInput(_OPTIONS[gate] % {"id": checkpoint.pk})
    if checkpoint.task:
        _challenge(checkpoint.task, user, decision.challenges)
        _rule(checkpoint.task, user, decision)
        if decision.council:
            check_unconvened(checkpoint.task)
            convene(checkpoint.task, Trigger.ASKED)
    else:
        checkpoint.sent_back = _change_plan(session, decision)
        checkpoint.refused_edit = None
        if decision.feedback is not None:
            checkpoint.feedback = checked_text(decision.feedback, _("The feedback"))
        if not checkpoint.sent_back and not decision.approves:
            checkpoint.save()
            announce(session.pk, EventKind.NOTICE, f"{user} edited the plan.")
            return
        if not checkpoint.sent_back:
            approve_plan(session)
    checkpoint.decided_at, checkpoint.decided_by = timezone.now(), user
    checkpoint.save()
    announce(session.pk, EventKind.NOTICE, f"{user} decided on the {gate}.", checkpoint.task_id)
    advance(session)


def _check_open(session: Session, checkpoint: Checkpoint, decision: Decision) -> None:
    if session.status == Status.CANCELLED:
        raise Stale(_("This session has been cancelled."))
    try:
        checkpoint.refresh_from_db()
    except Checkpoint.DoesNotExist as gone:
        raise Stale(_("This task has been skipped.")) from gone
    if checkpoint.decided_at:
        nobody = _("auto mode") if checkpoint.automatic else _("a former user")
        raise Stale(
            _("Checkpoint %(id)s has already been decided, by %(name)s.")
            % {"id": checkpoint.pk, "name": checkpoint.decided_by or nobody}
        )
    if not checkpoint.task_id and decision.revision not in (None, session.brief.revision):
        raise Stale(
            _("Somebody has edited the plan meanwhile. Load it again to see their changes.")
        )


def _change_plan(session: Session, decision: Decision) -> bool:
    """Whether to plan again. Answers alone do that; beside an edit, they would undo the edit."""
    plan = before = plan_of(session.brief)
    if decision.plan is not None:
        plan = edits.edited(before, decision.plan, remit_of(session))
    if decision.topics is not None:
        topics = [
            checked_text(topic, _("A task"), MAX_TOPIC_CHARACTERS) for topic in decision.topics
        ]
        plan = edits.with_topics(plan, topics, remit_of(session))
    plan = _answered(plan, decision.answers)
    if plan != before:
        save_plan(session, plan)
        Brief.objects.filter(session=session).update(revision=F("revision") + 1)
    unasked = plan.but(brief=plan.brief.but(clarifications=before.brief.clarifications))
    if unasked.brief != before.brief:
        Brief.objects.filter(session=session).update(is_edited=True)
    answers = [one.answer for one in plan.brief.clarifications if one.answer]
    is_news = not set(answers) <= {one.answer for one in before.brief.clarifications}
    return decision.feedback is not None or (is_news and unasked == before)


def _answered(plan: Plan, answers: Mapping[int, str]) -> Plan:
    asked = dict(enumerate(plan.brief.clarifications, 1))
    for number, answer in answers.items():
        if number not in asked:
            raise BadInput(
                _("The brief has no question %(number)s. It asks %(count)s.")
                % {"number": number, "count": len(asked)}
            )
        text = checked_text(
            answer, _("Answer %(number)s") % {"number": number}, MAX_TOPIC_CHARACTERS
        )
        asked[number] = asked[number].but(answer=text)
    return plan.but(brief=plan.brief.but(clarifications=tuple(asked.values())))


def _challenge(task: Task, user: User, challenges: tuple[str, ...]) -> None:
    if len(challenges) > MAX_CHALLENGES:
        raise BadInput(
            _("A task takes at most %(limit)s challenges. Keep the strongest.")
            % {"limit": MAX_CHALLENGES}
        )
    for challenge in challenges:
        text = checked_text(challenge, _("A challenge"))
        task.weaknesses.create(text=text, query=text, raised_by=user)


def _rule(task: Task, user: User, decision: Decision) -> None:
    claims = task.claims.in_bulk()
    if strangers := sorted({*decision.rulings, *decision.edits} - claims.keys()):
        known = ", ".join(map(str, claims)) or _("none")
        raise BadInput(
            _("Claim %(id)s is not at this checkpoint. Its claims: %(known)s.")
            % {"id": strangers[0], "known": known}
        )
    for pk, ruling in decision.rulings.items():
        claims[pk].ruling, claims[pk].ruled_by, claims[pk].ruled_at = ruling, user, timezone.now()
        claims[pk].relevant |= ruling is Ruling.ACCEPTED
        claims[pk].save()
        remember_decision(task.session, user, f"{ruling.capitalize()} “{claims[pk].text}”")
    for pk, edit in decision.edits.items():
        claim, text = claims[pk], checked_text(edit, _("Claim %(id)s") % {"id": pk})
        if text != claim.text:
            claim.drafted_text, claim.text, claim.ruled_by = claim.text, text, user
            claim.ruled_at = timezone.now()
            claim.relevant = True  # the person knows better than a count of words
            save_assessment(
                claim, Assessment(Verdict.UNCHECKED, reason="edited; to be judged again")
            )
