"""Hands out the file that a source was read from, so that a reader can see the real page."""

from pathlib import PurePath

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from engine.text.sentences import one_line
from sessions_app.errors import Forbidden, Stale
from sessions_app.library.originals import original_of
from sessions_app.models import Evidence, Role, Session, Source
from sessions_app.selectors.access import source_numbered
from sessions_app.selectors.quotes import may_see_whole
from sessions_app.views.security import session_for, user_of

# Anything else is a download: HTML or SVG would run its scripts as a page of this site.
_SHOWN = {
    ".pdf": "application/pdf",
    ".png": "image/png",
    **dict.fromkeys((".jpg", ".jpeg"), "image/jpeg"),
}


def of_source(request: HttpRequest, pk: int) -> HttpResponse:
    return original_response(source_numbered(user_of(request), pk))


def of_evidence(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = session_for(request, session_id, Role.VIEWER)
    evidence = get_object_or_404(
        Evidence.objects.with_sources(), pk=pk, claim__task__session=session
    )
    return cited_response(user_of(request), session, evidence.source)


def cited_response(user: User, session: Session, source: Source) -> HttpResponse:
    if not may_see_whole(user, session, source):
        raise Forbidden(_("Only its owner may do that."))
    return original_response(source)


def original_response(source: Source) -> HttpResponse:
    if (original := original_of(source)) is None:
        raise Stale(_("The original is no longer there: the file has been changed or deleted."))
    shown = _SHOWN.get(PurePath(original.name).suffix.lower())
    headers = {
        "Content-Disposition": content_disposition_header(not shown, one_line(original.name)),
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(original.content, shown or "application/octet-stream", headers=headers)
