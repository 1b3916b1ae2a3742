"""What is kept about people. No page shows a key, a secret link or a hash."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest

from sessions_app import models
from sessions_app.actions.endings import delete_user
from sessions_app.admin.base import ReadOnly, show

admin.site.unregister(User)


@admin.register(User)
class PersonAdmin(UserAdmin):  # type: ignore[type-arg]
    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_user(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            delete_user(user)


@admin.register(models.Account)
class AccountAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["user", "max_running", "monthly_tokens", "notify"]
    list_editable = ["max_running", "monthly_tokens"]
    search_fields = ["user__username"]
    autocomplete_fields = ["user"]


@admin.register(models.Preferences)
class PreferencesAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["__str__", "options"]
    list_select_related = ["user"]
    search_fields = ["user__username"]
    autocomplete_fields = ["user"]


class Revocable(ReadOnly):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return admin.ModelAdmin.has_delete_permission(self, request, obj)


def _revocable(model: Any, columns: str, search: str) -> None:
    shown = columns.split()
    admin.site.register(
        model,
        Revocable,
        list_display=shown,
        fields=shown,
        search_fields=search.split(),
        view_on_site=False,
    )


_revocable(models.Token, "name user created_at used_on", "name user__username")
_revocable(models.Invitation, "id email invited_by expires_at", "email")
_revocable(models.Share, "id session user group role", "session__id user__username group__name")
_revocable(models.PublicLink, "id session created_at", "session__id")
_revocable(models.Attempt, "name address created_at", "name address")
show(models.SavedVariable, "name", fields=["name"])
show(models.LocalAccount, "id user")
show(models.LooseTokens, "id user tokens created_at", "created_at", "user__username")
show(models.Receipt, "key user made created_at", "created_at", "key user__username")
