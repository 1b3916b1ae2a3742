"""Sessions and checkpoints, with what an admin can do to them."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from sessions_app.actions import endings
from sessions_app.actions.checkpoints import Decision, decide
from sessions_app.actions.sessions import pause_session, run_automatically
from sessions_app.admin.base import ReadOnly, inline
from sessions_app.models import Checkpoint, Session, Share, Task, Thread
from sessions_app.queue import SERVER_QUEUE
from sessions_app.views.security import user_of

Sessions = QuerySet[Session]
Checkpoints = QuerySet[Checkpoint]


@admin.register(Session)
class SessionAdmin(ReadOnly):
    list_display = ["id", "owner", "status", "domain", "depth", "created_at"]
    list_filter = [
        "status",
        "domain",
        "depth",
        "auto",
        "is_audit",
        "archived",
        "owner",
        "created_at",
    ]
    search_fields = ["id", "goal", "owner__username"]
    view_on_site = False  # its page is its owner's
    actions = ["pause", "retry", "cancel", "automate"]
    inlines = [
        inline(Thread, "aspect rounds_used round_budget stop_reason"),
        inline(Task, "topic phase confidence stop_reason error"),
        inline(Checkpoint, "kind turn decided_at automatic"),
        inline(Share, "user group role"),
    ]

    @admin.action(description="Pause", permissions=["steer"])
    def pause(self, request: HttpRequest, sessions: Sessions) -> None:
        self.act_on_each(
            request, sessions, lambda one: pause_session(one.pk, f"{request.user} paused it.")
        )

    @admin.action(description="Resume or retry", permissions=["steer"])
    def retry(self, request: HttpRequest, sessions: Sessions) -> None:
        self.act_on_each(
            request,
            sessions,
            lambda one: endings.retry_session(one.pk, user_of(request), SERVER_QUEUE),
        )

    @admin.action(description="Cancel", permissions=["steer"])
    def cancel(self, request: HttpRequest, sessions: Sessions) -> None:
        self.act_on_each(
            request, sessions, lambda one: endings.cancel_session(one.pk, user_of(request))
        )

    @admin.action(description="Run the rest automatically", permissions=["steer"])
    def automate(self, request: HttpRequest, sessions: Sessions) -> None:
        self.act_on_each(request, sessions, lambda one: run_automatically(one.pk, user_of(request)))


@admin.register(Checkpoint)
class CheckpointAdmin(ReadOnly):
    list_display = ["id", "session", "kind", "task", "decided_at", "decided_by", "automatic"]
    list_filter = ["kind", ("decided_at", admin.EmptyFieldListFilter), "automatic"]
    search_fields = ["session__id", "task__topic"]
    actions = ["accept", "convene"]

    @admin.action(description="Accept as they stand", permissions=["steer"])
    def accept(self, request: HttpRequest, checkpoints: Checkpoints) -> None:
        self.act_on_each(
            request, checkpoints, lambda one: decide(one, user_of(request), Decision())
        )

    @admin.action(description="Convene a council on a critique", permissions=["steer"])
    def convene(self, request: HttpRequest, checkpoints: Checkpoints) -> None:
        decision = Decision(council=True)
        self.act_on_each(request, checkpoints, lambda one: decide(one, user_of(request), decision))
