"""What a user's sessions have read, left in memory and cost."""

from datetime import date, datetime
from typing import Annotated

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from sessions_app.actions import memory
from sessions_app.api.common import (
    Json,
    paged,
    user_of,
)
from sessions_app.models import Evidence, Memory, Source
from sessions_app.selectors.access import source_numbered
from sessions_app.selectors.library import quotes_from, registry_of
from sessions_app.selectors.metrics import metrics_for
from sessions_app.views.originals import original_response

router = Router()


class Registered(Schema):
    id: int
    title: str
    location: str
    author: str
    published: Annotated[date | None, Field(alias="published_from")]
    published_precision: str | None
    kind: str
    read_at: datetime
    confirmed: int
    contradicted: int


class Quote(Schema):
    session: str = Field(alias="claim.task.session_id")
    claim: str = Field(alias="claim.text")
    verdict: str = Field(alias="claim.verdict")
    quote: str = Field(alias="text")
    stance: str


class Remembered(Schema):
    id: int
    kind: str
    text: str
    source: str
    date: Annotated[date, Field(alias="value.day")]


@router.get("/sources", response=list[Registered])
@paged
def sources(request: HttpRequest, q: str = "") -> QuerySet[Source]:
    return registry_of(user_of(request), q)


@router.get("/sources/{int:pk}/quotes", response=list[Quote])
@paged
def quotes(request: HttpRequest, pk: int) -> QuerySet[Evidence]:
    return quotes_from(get_object_or_404(registry_of(user_of(request)), pk=pk))


@router.get("/sources/{int:pk}/original")
def original(request: HttpRequest, pk: int) -> HttpResponse:
    """The file that it was read from, or 409 where that has been changed or deleted."""
    return original_response(source_numbered(user_of(request), pk))


@router.get("/memory", response=list[Remembered])
@paged
def memories(request: HttpRequest) -> QuerySet[Memory]:
    return user_of(request).memories.all()


@router.delete("/memory")
def forget_all(request: HttpRequest) -> Json:
    memory.forget(user_of(request), None)
    return {}


@router.delete("/memory/{int:pk}")
def forget(request: HttpRequest, pk: int) -> Json:
    memory.forget(user_of(request), pk)
    return {}


@router.get("/metrics")
def metrics(
    request: HttpRequest, days: Annotated[int, Field(ge=1, le=366)] = 30, everyone: bool = False
) -> Json:
    """Only staff may ask for `everyone`."""
    found = metrics_for(user_of(request), days, everyone)
    return {"total": found.total, "days": [{"day": day, **one} for day, one in found.days.items()]}
