"""The source registry: what a user's sessions have read, and what each source has backed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from sessions_app.library.originals import original_of
from sessions_app.selectors.access import source_numbered
from sessions_app.selectors.hits import MAX_QUERY_CHARACTERS, Hit, marked
from sessions_app.selectors.library import passage_at, quotes_from, registry_of
from sessions_app.selectors.quotes import CHARACTERS_AROUND, surroundings
from sessions_app.views.responses import page_of
from sessions_app.views.security import user_of

_LONGEST_PASSAGE = 5000


def registry(request: HttpRequest) -> HttpResponse:
    sources = registry_of(user_of(request), request.GET.get("q", ""))
    return render(request, "sources/all.html", {"sources": page_of(request, sources)})


def source(request: HttpRequest, pk: int) -> HttpResponse:
    chosen = get_object_or_404(registry_of(user_of(request)), pk=pk)
    context = {"source": chosen, "quotes": page_of(request, quotes_from(chosen))}
    return render(request, "sources/one.html", context)


def text(request: HttpRequest, pk: int) -> HttpResponse:
    """The stored copy, at the passage from `start` to `end`, with the words of `q` marked."""
    chosen = source_numbered(user_of(request), pk)
    start, end = (min(_offset(request, name), len(chosen.text)) for name in ("start", "end"))
    span = passage_at(chosen, start, min(end, start + _LONGEST_PASSAGE))
    query = request.GET.get("q", "")[:MAX_QUERY_CHARACTERS]
    context = {
        "source": chosen,
        "span": span,
        "query": query,
        "parts": marked(span.text, query),
        "page": Hit(span, query).page,
        "original": original_of(chosen),
        "original_url": reverse("source-original", args=[pk]),
        "earlier": start - CHARACTERS_AROUND,
        "later": span.passage.end + CHARACTERS_AROUND,
        **surroundings(span, CHARACTERS_AROUND),
    }
    return render(request, "sources/text.html", context)


def _offset(request: HttpRequest, name: str) -> int:
    try:
        return max(0, int(request.GET.get(name, "")))
    except ValueError:
        return 0
