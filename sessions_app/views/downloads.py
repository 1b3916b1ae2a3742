from collections.abc import Callable, Mapping
from pathlib import PurePath

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from sessions_app.selectors.exports import exports_of, files_of
from sessions_app.selectors.reports import versions_of
from sessions_app.views.security import own_session

_TYPES = {
    ".json": "application/json",
    ".md": "text/markdown",
    ".csv": "text/csv",
    ".svg": "image/svg+xml",
    ".html": "text/html",
    ".bib": "application/x-bibtex",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".pdf": "application/pdf",
}


def download(request: HttpRequest, session_id: str, name: str) -> HttpResponse:
    return export_response(exports_of(own_session(request, session_id)), name)


def of_version(request: HttpRequest, session_id: str, number: int, name: str) -> HttpResponse:
    version = get_object_or_404(versions_of(own_session(request, session_id)), number=number)
    return export_response(files_of(version), name)


def export_response(files: Mapping[str, Callable[[], str | bytes]], name: str) -> HttpResponse:
    if name not in files:
        raise Http404
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    content = files[name]()
    kind = _TYPES[PurePath(name).suffix] + "; charset=utf-8" * isinstance(content, str)
    return HttpResponse(content, kind, headers=headers)
