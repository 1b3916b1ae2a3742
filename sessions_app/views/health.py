from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse

from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.sessions import has_runner


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    ready = has_runner(SERVER_QUEUE)
    return JsonResponse({"ready": ready}, status=200 if ready else 503)
