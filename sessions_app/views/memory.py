"""What is remembered of a user, for them to read and delete."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from sessions_app.actions import memory
from sessions_app.views.responses import page_of
from sessions_app.views.security import user_of


def page(request: HttpRequest) -> HttpResponse:
    memories = page_of(request, user_of(request).memories.all())
    return render(request, "memory.html", {"memories": memories})


@require_POST
def forget(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    memory.forget(user_of(request), pk)
    return redirect("memory")
