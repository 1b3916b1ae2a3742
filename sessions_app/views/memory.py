"""What is remembered of a user, for them to read and delete."""

from contextlib import suppress

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from sessions_app.actions import memory
from sessions_app.views.security import user_of

_PER_PAGE = 50


def page(request: HttpRequest) -> HttpResponse:
    memories = Paginator(user_of(request).memories.all(), _PER_PAGE)
    return render(request, "memory.html", {"memories": memories.get_page(request.GET.get("page"))})


@require_POST
def forget(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    with suppress(BadInput):  # a second click
        memory.forget(user_of(request), pk)
    return redirect("memory")
