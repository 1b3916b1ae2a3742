"""Whose sessions are whose, and where each stands."""

from django.contrib.auth.models import User
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone

from engine.errors import BadInput
from engine.values import Verdict
from sessions_app.models import Checkpoint, Claim, Collection, Event, LLMCall, Runner, Session
from sessions_app.selectors.plans import confirmed_in
from sessions_app.web.services import NO_GENERAL_SEARCH

QUERIES_GO_OUT = (
    "With documents and the web together, queries drawn from your private documents go to outside "
    "search services."
)


def sessions_of(user: User) -> QuerySet[Session]:
    """Every entry point starts from this, so that nobody reaches another's session."""
    return Session.objects.filter(owner=user)


def session_named(user: User, session_id: str) -> Session:
    if session := sessions_of(user).filter(pk=session_id.strip()).first():
        return session
    raise BadInput(f"There is no session '{session_id}'. See the ids with: deepthink --list")


def waiting_checkpoints(session: Session) -> QuerySet[Checkpoint]:
    return session.checkpoints.filter(decided_at=None).select_related("task")


def events_after(session_id: str, number: int) -> QuerySet[Event]:
    return Event.objects.filter(session=session_id, number__gt=number).select_related("step")


def latest_findings(session: Session, count: int) -> list[Claim]:
    return list(confirmed_in(session).order_by("-pk")[:count])


def has_runner(queue: str) -> bool:
    return Runner.objects.filter(queue=queue, alive_until__gt=timezone.now()).exists()


def is_calibrated(session: Session) -> bool:
    confirmed = Claim.objects.filter(task__session=session, verdict=Verdict.CONFIRMED)
    return not confirmed.filter(calibrated=False).exists()


def usage_of(session: Session) -> dict[str, int]:
    return LLMCall.objects.filter(job__session=session).aggregate(
        calls=Count("pk"),
        prompt_tokens=Sum("prompt_tokens", default=0),
        completion_tokens=Sum("completion_tokens", default=0),
    )


def dollars_of(session: Session) -> float | None:
    spent = LLMCall.objects.filter(job__session=session).aggregate(dollars=Sum("dollars"))
    return None if spent["dollars"] is None else round(float(spent["dollars"]), 6)


def library_of(user: User) -> QuerySet[Collection]:
    """Without a session's pages, or the empty collection of an audit that cited no file."""
    own = Collection.objects.filter(owner=user, from_web=False)
    return own.exclude(path="", uploads=None).order_by("pk")


def notices_of(session: Session) -> list[str]:
    """What its owner should know about its use of the web."""
    if not session.web or session.is_audit:
        return []
    return [QUERIES_GO_OUT] * session.has_documents + [NO_GENERAL_SEARCH] * (
        not session.general_search
    )
