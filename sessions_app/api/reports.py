"""A report's files, citations and revisions."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router, Schema

from engine.revising import Ask
from sessions_app.actions.reworks import ask_for
from sessions_app.api.common import (
    IDEMPOTENCY_KEY,
    Json,
    Strict,
    made_once,
    paged,
    published,
    session_for,
    user_of,
)
from sessions_app.models import Role, Version
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.exports import Export, exports_of, files_of
from sessions_app.selectors.quotes import reach_for, surroundings
from sessions_app.selectors.reports import versions_of
from sessions_app.views.downloads import export_response
from sessions_app.views.originals import cited_response

router = Router()


class NewRework(Strict):
    kind: Ask
    text: str
    base: int | None = None


class Named(Schema):
    name: str


@router.get("/sessions/{session_id}/files", response=list[Named])
@paged
def files(request: HttpRequest, session_id: str) -> list[Json]:
    return [{"name": name} for name in _exports(request, session_id)]


@router.get("/sessions/{session_id}/files/{name}")
def export(request: HttpRequest, session_id: str, name: str) -> HttpResponse:
    return export_response(_exports(request, session_id), name)


@router.get("/sessions/{session_id}/versions/{int:number}/citations/{int:cited}")
def citation(request: HttpRequest, session_id: str, number: int, cited: int) -> Json:
    """What a number in the report opens: a quote in its stored source, or a calculation."""
    version = _version(request, session_id, number)
    row = get_object_or_404(version.citations, number=cited)
    if claim := row.calculation:
        inputs = list(claim.rests_on.values_list("pk", flat=True))
        return {"claim": claim.pk, "formula": claim.formula, "rests_on": inputs}
    assert row.evidence
    around = reach_for(user_of(request), version.session, row.evidence.source)
    return {
        "claim": row.evidence.claim_id,
        "source": row.evidence.source_id,
        "page": row.evidence.passage.page,
        "ocr": row.evidence.by_ocr,
        **surroundings(row.evidence, around),
    }


@router.get("/sessions/{session_id}/versions/{int:number}/citations/{int:cited}/original")
def cited_original(request: HttpRequest, session_id: str, number: int, cited: int) -> HttpResponse:
    """The file that the quote was read from. Others than the owner get only web pages."""
    version = _version(request, session_id, number)
    evidence = get_object_or_404(version.citations, number=cited, evidence__isnull=False).evidence
    assert evidence
    return cited_response(user_of(request), version.session, evidence.source)


@router.get("/sessions/{session_id}/versions/{int:number}/{name}")
def export_version(request: HttpRequest, session_id: str, number: int, name: str) -> HttpResponse:
    version = _version(request, session_id, number)
    return export_response(files_of(version, version.session.is_owned_by(user_of(request))), name)


@router.post("/sessions/{session_id}/reworks")
def rework(
    request: HttpRequest, session_id: str, body: NewRework, key: str = IDEMPOTENCY_KEY
) -> Json:
    """Its outcome appears under `reworks`, once the session is completed again."""
    session, user = session_for(request, session_id), user_of(request)
    made_once(
        request,
        key,
        lambda: ask_for(session, user, body.kind, body.text, SERVER_QUEUE, body.base).pk,
    )
    return published(request, session_id)


def _exports(request: HttpRequest, session_id: str) -> dict[str, Export]:
    session = session_for(request, session_id, Role.VIEWER)
    return exports_of(session, session.is_owned_by(user_of(request)))


def _version(request: HttpRequest, session_id: str, number: int) -> Version:
    return get_object_or_404(
        versions_of(session_for(request, session_id, Role.VIEWER)), number=number
    )
