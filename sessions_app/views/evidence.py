"""What a citation opens: a quote inside the stored copy of its source, or a calculation."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from engine.evidence.tables.rows import rows_of
from engine.values import ClaimKind
from sessions_app.library.originals import original_of
from sessions_app.models import Claim, Evidence, Role, Session
from sessions_app.selectors.disclosure import folders_of, relative_name
from sessions_app.selectors.findings import claim_rows
from sessions_app.selectors.quotes import may_see_whole, reach_for, surroundings
from sessions_app.views.security import session_for, user_of


def page(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = session_for(request, session_id, Role.VIEWER)
    evidence = get_object_or_404(Evidence, pk=pk, claim__task__session=session)
    user, location = user_of(request), evidence.source.location
    if not session.is_owned_by(user):
        location = relative_name(location, folders_of(session))
    context = quote_context(session, evidence, reach_for(user, session, evidence.source))
    if may_see_whole(user, session, evidence.source):
        context["original"] = original_of(evidence.source)
        context["original_url"] = reverse("evidence-original", args=[session.pk, pk])
    return render(request, "sessions/evidence.html", context | {"location": location})


def calculation(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = session_for(request, session_id, Role.VIEWER)
    claim = get_object_or_404(Claim, pk=pk, task__session=session, kind=ClaimKind.DERIVED)
    context = calculation_context(claim) | {"session": session}
    return render(request, "sessions/calculation.html", context)


def quote_context(session: Session, evidence: Evidence, around: int) -> dict[str, Any]:
    return {
        "session": session,
        "evidence": evidence,
        "rows": list(rows_of(evidence.passage)),
        "translation": session.translations.filter(original=evidence.text).first(),
        **surroundings(evidence, around),
    }


def calculation_context(claim: Claim) -> dict[str, Any]:
    inputs = [
        (one, [(quote, list(rows_of(quote.passage))) for quote in one.evidence.all()])
        for one in claim_rows().filter(pk__in=claim.rests_on.all())
    ]
    return {"claim": claim, "inputs": inputs}
