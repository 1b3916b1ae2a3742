"""A quote, highlighted inside the stored copy of its source."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from sessions_app.models import Evidence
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
        "before": "…" * (first > 0) + text[first : quote.start],
        "quote": text[quote.start : quote.end],
        "after": text[quote.end : last] + "…" * (last < len(text)),
    }
    return render(request, "sessions/evidence.html", context)
