"""What most pages do alike: show a refusal, and cut a list into pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from engine.errors import BadInput
from sessions_app.errors import Forbidden, NotFound, status_of

_ROWS_PER_PAGE = 30


@dataclass
class Outcome:
    status: int = 200


@contextmanager
def refusal_shown(request: HttpRequest) -> Iterator[Outcome]:
    """On the next page that is rendered. The code after the block goes on."""
    outcome = Outcome()
    try:
        yield outcome
    except (NotFound, Forbidden):
        raise
    except BadInput as problem:
        messages.error(request, str(problem))
        outcome.status = status_of(problem)


def page_of(request: HttpRequest, rows: "QuerySet[Any, Any]") -> "Page[Any]":
    return Paginator(rows, _ROWS_PER_PAGE).get_page(request.GET.get("page"))
