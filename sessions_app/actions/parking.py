"""The parking lot: questions that a session met and did not pursue."""

from django.db import transaction
from django.utils.translation import gettext as _

from engine.rules.planning import say
from engine.rules.planning.briefing import named_in
from engine.rules.planning.topics import wording
from engine.values import Depth
from sessions_app.actions.events import announce, locked
from sessions_app.actions.sessions import start_session
from sessions_app.errors import NotFound
from sessions_app.models import EventKind, ParkedQuestion, Session

_MOST_BY_THE_LLM = 20


def park(session: Session, text: str, reason: str = "") -> ParkedQuestion | None:
    """With a `reason`, it is a person's own question, and is kept even if a task has asked it."""
    names = session.brief.value.names
    # It has to make sense as a goal of its own.
    if not named_in(text, [*names, session.brief.authority]):
        text = say(session.language, "gap_subject", topic=text, name=names[0])
    parked = {wording(one.text): one for one in session.parked.all()}
    if wording(text) in parked:
        return parked[wording(text)]
    asked = map(wording, session.tasks.values_list("topic", flat=True))
    if not reason and (wording(text) in asked or len(parked) >= _MOST_BY_THE_LLM):
        return None
    announce(session.pk, EventKind.NOTICE, f"Parked for later: {text} {reason}".strip())
    return session.parked.create(text=text, reason=reason)


@transaction.atomic
def follow_up(session: Session, pk: int, queue: str, auto: bool = False) -> Session:
    """Starts a session on a parked question, with the same sources and caps. Only once."""
    session = locked(session.pk)
    parked: ParkedQuestion | None = session.parked.filter(pk=pk).first()
    if parked is None:
        known = ", ".join(str(one.pk) for one in session.parked.all()) or _("none")
        raise NotFound(
            _("This session has no parked question %(id)s. Its questions: %(known)s.")
            % {"id": pk, "known": known}
        )
    if parked.follow_up is None:
        parked.follow_up = start_session(
            session.owner,
            parked.text,
            list(session.collections.filter(is_deleted=False)),
            queue,
            depth=Depth.QUICK,
            auto=auto or session.auto,
            language=session.language,
            domain_name=session.domain,
            options=session.options_copy,
            caps=session.caps,
            reach=session.reach,
            follows=session,
        )
        parked.save()
    return parked.follow_up
