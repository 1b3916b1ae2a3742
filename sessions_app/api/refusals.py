"""Every error has one shape: {"detail", "problems": [{"field", "message"}]}."""

import logging
from collections.abc import Iterable

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from engine.errors import BadInput, BadPlan, Outage, Problem
from sessions_app.errors import status_of
from sessions_app.storage import for_visitors

logger = logging.getLogger(__name__)

NOTHING_HERE = "There is nothing of yours at this address."


def refusal(status: int, detail: str, problems: Iterable[Problem] = ()) -> JsonResponse:
    body = {"detail": detail, "problems": [problem._asdict() for problem in problems]}
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JsonResponse(body, status=status, headers=headers)


def install(api: NinjaAPI) -> None:
    """In the place of django-ninja's own handlers, which have shapes of their own."""
    for kind in (Exception, Http404, HttpError, ValidationError, AuthenticationError):
        api.add_exception_handler(kind, _answer)


def _answer(request: HttpRequest, error: Exception | type[Exception]) -> JsonResponse:
    match error:
        case BadPlan():
            return refusal(400, str(error), error.problems)
        case BadInput():
            return refusal(status_of(error), str(error))
        case ValidationError():
            problems = [Problem(_field(one["loc"]), one["msg"]) for one in error.errors]
            return refusal(422, f"{problems[0].field}: {problems[0].message}", problems)
        case AuthenticationError():
            return refusal(401, "Send a valid token, as: Authorization: Bearer TOKEN")
        case HttpError():
            cause = error.__cause__  # django-ninja hides why a body could not be parsed
            return (
                _answer(request, cause)
                if isinstance(cause, BadInput | RequestDataTooBig)
                else refusal(error.status_code, str(error))
            )
        case Http404():
            return refusal(404, NOTHING_HERE)
        case RequestDataTooBig():
            return refusal(413, "The body is over the limit of 1 MB.")
        case MultiPartParserError() | SuspiciousOperation():
            return refusal(400, f"The upload cannot be read. {error}")
        case Outage():
            return refusal(503, str(error))
    logger.exception("%s %s failed", request.method, request.path, extra={"request": request})
    status, trouble = for_visitors(error)
    return refusal(status, trouble or "The server could not answer, and its log says why.")


def _field(place: tuple[str | int, ...]) -> str:
    """Without the names of its route's arguments, which a caller never sees."""
    return ".".join(map(str, place[2:] if place[0] == "body" else place[1:])) or "body"
