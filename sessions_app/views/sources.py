"""The source registry: what a user's sessions have read, and what each source has backed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from sessions_app.selectors.library import quotes_from, registry_of
from sessions_app.views.responses import page_of
from sessions_app.views.security import user_of


def registry(request: HttpRequest) -> HttpResponse:
    sources = registry_of(user_of(request), request.GET.get("q", ""))
    return render(request, "sources/all.html", {"sources": page_of(request, sources)})


def source(request: HttpRequest, pk: int) -> HttpResponse:
    chosen = get_object_or_404(registry_of(user_of(request)), pk=pk)
    context = {"source": chosen, "quotes": page_of(request, quotes_from(chosen))}
    return render(request, "sources/one.html", context)
