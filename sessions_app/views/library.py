"""A user's collections: filling, searching and deleting them."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from engine.errors import Outage
from sessions_app.actions import collections
from sessions_app.models import Collection
from sessions_app.selectors.access import collection_numbered, library_of
from sessions_app.selectors.hits import hits_in, leaves_out_chinese, meaning_in
from sessions_app.selectors.library import files_in, with_counts
from sessions_app.views.responses import page_of, refusal_shown
from sessions_app.views.security import user_of


def library(request: HttpRequest) -> HttpResponse:
    user, typed = user_of(request), request.POST
    with refusal_shown(request) as outcome:
        primary = "second_hand" not in typed
        if "path" in typed:
            return redirect(collections.add_server_folder(user, typed["path"], primary))
        if request.method == "POST":
            uploads = request.FILES.getlist("uploads")
            made = collections.add_uploads(user, uploads, primary, typed.get("name", ""))
            return redirect(collections.read_soon(made))
    own = library_of(user)
    listed = page_of(request, with_counts(own).reverse())
    context = _search(request, list(own)) | {"collections": listed, "typed": typed}
    return render(request, "library/all.html", context, status=outcome.status)


def collection(request: HttpRequest, collection_id: int) -> HttpResponse:
    chosen = collection_numbered(user_of(request), collection_id)
    with refusal_shown(request) as outcome:
        if request.method == "POST":
            return redirect(collections.upload_more(chosen, request.FILES.getlist("uploads")))
    context = {"collection": chosen, "files": page_of(request, files_in(chosen))}
    context |= _search(request, [chosen])
    return render(request, "library/one.html", context, status=outcome.status)


@require_POST
def read_again(request: HttpRequest, collection_id: int) -> HttpResponse:
    return redirect(collections.read_soon(collection_numbered(user_of(request), collection_id)))


@require_POST
def rename(request: HttpRequest, collection_id: int) -> HttpResponse:
    chosen = collection_numbered(user_of(request), collection_id)
    with refusal_shown(request):
        collections.rename_collection(chosen, request.POST.get("name", ""))
    return redirect(chosen)


@require_POST
def delete(request: HttpRequest, collection_id: int) -> HttpResponse:
    """One `file`, or all of it."""
    user = user_of(request)
    chosen = collection_numbered(user, collection_id)
    with refusal_shown(request):
        if "file" in request.POST:
            collections.delete_file(chosen, request.POST["file"])
        else:
            collections.delete_collection(chosen)
    return redirect(library_of(user).filter(pk=collection_id).first() or "library")


def _search(request: HttpRequest, within: Sequence[Collection]) -> dict[str, object]:
    query = request.GET.get("q", "").strip()
    outages: list[Outage] = []
    return {
        "query": query,
        "hits": hits_in(within, query, outages.append) if query else [],
        "outages": outages,
        "leaves_out_chinese": leaves_out_chinese(query),
        "meaning": meaning_in(within),
    }
