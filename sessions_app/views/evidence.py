"""What a citation opens: a quote inside the stored copy of its source, or a calculation."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from engine.evidence.tables import rows_of
from engine.values import ClaimKind
from sessions_app.models import Claim, Evidence
from sessions_app.selectors.findings import claim_rows
from sessions_app.views.security import own_session

# Enough for the whole of most documents, and not so much that a book stalls the browser.
_CHARACTERS_AROUND = 40_000


def page(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = own_session(request, session_id)
    evidence = get_object_or_404(Evidence, pk=pk, claim__task__session=session)
    text, quote = evidence.source.text, evidence.passage
    first, last = max(0, quote.start - _CHARACTERS_AROUND), quote.end + _CHARACTERS_AROUND
    context = {
        "session": session,
        "evidence": evidence,
        "rows": list(rows_of(quote)),
        "translation": session.translations.filter(original=quote.text).first(),
        "before": "…" * (first > 0) + text[first : quote.start],
        "quote": text[quote.start : quote.end],
        "after": text[quote.end : last] + "…" * (last < len(text)),
    }
    return render(request, "sessions/evidence.html", context)


def calculation(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = own_session(request, session_id)
    claim = get_object_or_404(Claim, pk=pk, task__session=session, kind=ClaimKind.DERIVED)
    inputs = [
        (one, [(quote, list(rows_of(quote.passage))) for quote in one.evidence.all()])
        for one in claim_rows().filter(pk__in=claim.rests_on.all())
    ]
    context = {"session": session, "claim": claim, "inputs": inputs}
    return render(request, "sessions/calculation.html", context)
