"""The admin only shows sessions. Every change goes through an action, which keeps a plan whole."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from sessions_app.models import CouncilDebate, Preferences, Session, Task, Thread


class ReadOnly(admin.ModelAdmin):  # type: ignore[type-arg]
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only along with their owner's account."""
        page = request.resolver_match.url_name if request.resolver_match else ""
        return (page or "").startswith("auth_user_") and super().has_delete_permission(request, obj)


@admin.register(Session)
class SessionAdmin(ReadOnly):
    list_display = ["id", "owner", "status", "depth", "created_at"]
    list_filter = ["status", "depth"]
    search_fields = ["id", "goal"]


@admin.register(Thread)
class ThreadAdmin(ReadOnly):
    list_display = ["aspect", "session", "kind", "rounds_used", "round_budget", "stop_reason"]
    list_filter = ["kind", "stop_reason"]
    search_fields = ["session__id", "aspect"]


@admin.register(Task)
class TaskAdmin(ReadOnly):
    list_display = ["topic", "session", "phase", "level", "target", "confidence"]
    list_filter = ["phase", "level", "skipped"]
    search_fields = ["session__id", "topic"]


@admin.register(CouncilDebate)
class CouncilDebateAdmin(ReadOnly):
    list_display = ["task", "trigger", "held_at"]
    list_filter = ["trigger"]


@admin.register(Preferences)
class PreferencesAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["__str__", "options"]
