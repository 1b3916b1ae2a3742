"""Settles what a session may use of the web."""

from django.utils.translation import gettext as _

from engine.errors import BadInput
from engine.web.bounds import Reach
from sessions_app.actions.pages import open_pages
from sessions_app.models import Session
from sessions_app.web import services


def set_reach(session: Session, reach: Reach) -> None:
    """Call it once the session has its documents."""
    has_documents, bounds = session.has_documents, reach.bounds
    session.web = not has_documents if reach.searches is None else reach.searches
    if session.web and reach.searches is None and reach.urls and not services.searchers():
        session.web = False
    if not (session.web or reach.urls):
        if not has_documents:
            raise BadInput(_("There is nothing to research. Add documents, or allow the web."))
        if bounds:
            raise BadInput(
                _("Domains and dates apply to the web, which is off. Add --web, or tick it.")
            )
        return
    session.allowed_domains, session.blocked_domains = list(bounds.allowed), list(bounds.blocked)
    session.since, session.until, session.urls = bounds.since, bounds.until, list(reach.urls)
    session.save()
    check_services(session)
    open_pages(session)


def check_services(session: Session) -> None:
    """At each start and resume, which may be under other settings than the last."""
    if session.web and not session.is_audit and not services.searchers():
        raise BadInput(
            _(
                "DEEPTHINK_SEARCH leaves no service to search the web with. "
                "Name one there, or research documents with --docs PATH."
            )
        )
    session.general_search = session.web and services.has_general_search()
    session.save(update_fields=["general_search"])
