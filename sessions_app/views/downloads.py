from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from sessions_app.models import Session
from sessions_app.selectors.exports import EXPORTS
from sessions_app.views.security import own_session


def download(request: HttpRequest, session_id: str, name: str) -> HttpResponse:
    return export_response(own_session(request, session_id), name)


def export_response(session: Session, name: str) -> HttpResponse:
    if not (name in EXPORTS and (text := EXPORTS[name](session))):
        raise Http404
    kind = "application/json" if name.endswith(".json") else "text/markdown"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, f"{kind}; charset=utf-8", headers=headers)
