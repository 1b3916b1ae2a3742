"""What the server says of its own state."""

import sys

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.sessions import has_runner
from sessions_app.storage import DATABASE_DOWN, DATABASE_GONE, for_visitors


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        cause = "" if has_runner(SERVER_QUEUE) else "No worker is running."
    except DATABASE_DOWN:
        cause = DATABASE_GONE
    return JsonResponse({"ready": not cause, "cause": cause}, status=503 if cause else 200)


def server_error(request: HttpRequest) -> HttpResponse:
    """Without the request, whose user may be out of reach."""
    status, cause = for_visitors(sys.exception())
    return HttpResponse(render_to_string("500.html", {"cause": cause and _(cause)}), status=status)
