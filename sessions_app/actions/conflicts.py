"""A person decides between two sources that disagree."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.rules.verdicts import concluded
from engine.values import ConflictState, Stance
from sessions_app.actions.events import announce, locked
from sessions_app.actions.findings import rescore, save_verdict
from sessions_app.actions.memory import remember_decision
from sessions_app.actions.reports import write_report
from sessions_app.actions.typed import checked_text
from sessions_app.errors import NotFound, Stale
from sessions_app.models import Conflict, EventKind, Session
from sessions_app.selectors.exports import ruling_entry
from sessions_app.selectors.findings import claim_rows, conflicts_of

_OTHER = {Stance.SUPPORTS: Stance.CONTRADICTS, Stance.CONTRADICTS: Stance.SUPPORTS}


@transaction.atomic
def decide_conflict(session: Session, pk: int, user: User, prevails: Stance, reason: str) -> None:
    """It may overrule a rule, or their own earlier word. A finished report is written again."""
    session = locked(session.pk)
    conflicts = {conflict.pk: conflict for conflict in conflicts_of(session)}
    if (chosen := conflicts.get(pk)) is None:
        known = ", ".join(map(str, conflicts)) or _("none")
        raise NotFound(
            _("This session has no conflict %(id)s. Its conflicts: %(known)s.")
            % {"id": pk, "known": known}
        )
    if chosen.decided_at and chosen.decided_by != user:
        raise Stale(
            _("Conflict %(id)s has already been decided, by %(name)s.")
            % {"id": pk, "name": chosen.decided_by}
        )
    reason = checked_text(reason, _("The reason"))
    # Each side may have been drafted as a claim, and one decision settles both.
    for conflict in conflicts.values():
        if conflict.quotes.repeats(chosen.quotes):
            _resolve(conflict, user, prevails, reason)
        elif conflict.quotes.mirrors(chosen.quotes):
            _resolve(conflict, user, _OTHER[prevails], reason)
    announce(session.pk, EventKind.NOTICE, f"{user} decided conflict {pk}.", chosen.claim.task_id)
    session.entries.create(text=ruling_entry(chosen, user.get_username(), prevails, reason))
    verb = "Upheld" if prevails is Stance.SUPPORTS else "Overruled"
    remember_decision(session, user, f"{verb} “{chosen.claim.text}”: {reason}")
    if session.report:
        write_report(session)


def _resolve(conflict: Conflict, user: User, prevails: Stance, reason: str) -> None:
    conflict.state, conflict.prevails, conflict.reason = ConflictState.RESOLVED, prevails, reason
    conflict.decided_by, conflict.decided_at = user, timezone.now()
    conflict.save()
    claim = claim_rows().get(pk=conflict.claim_id)
    save_verdict(claim, concluded(claim.assessment))
    rescore(claim.task)
