from collections.abc import Callable, Mapping
from pathlib import PurePath

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from sessions_app.models import Role
from sessions_app.selectors.exports import exports_of, files_of
from sessions_app.selectors.reports import versions_of
from sessions_app.views.security import session_for

_TYPES = {
    ".json": "application/json",
    ".md": "text/markdown",
    ".csv": "text/csv",
    ".svg": "image/svg+xml",
}


def download(request: HttpRequest, session_id: str, name: str) -> HttpResponse:
    return export_response(exports_of(session_for(request, session_id, Role.VIEWER)), name)


def of_version(request: HttpRequest, session_id: str, number: int, name: str) -> HttpResponse:
    version = get_object_or_404(
        versions_of(session_for(request, session_id, Role.VIEWER)), number=number
    )
    return export_response(files_of(version), name)


def export_response(files: Mapping[str, Callable[[], str]], name: str) -> HttpResponse:
    if name not in files:
        raise Http404
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    kind = f"{_TYPES[PurePath(name).suffix]}; charset=utf-8"
    return HttpResponse(files[name](), kind, headers=headers)
