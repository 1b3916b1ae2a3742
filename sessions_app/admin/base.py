"""Pages that only show."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin, messages
from django.db import models
from django.http import HttpRequest
from django.utils.text import Truncator

from engine.errors import BadInput

_RECENT_ROWS = 1000


class _Unchanging:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class RecentValues(admin.AllValuesFieldListFilter):
    """Offers those of the newest rows, since finding every value reads the whole table."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        newest = self.field.model._default_manager.order_by("-pk")[:_RECENT_ROWS]
        values = set(newest.values_list(self.field.name, flat=True))
        self.lookup_choices = sorted(values)  # type: ignore[assignment]


class ReadOnly(_Unchanging, admin.ModelAdmin):  # type: ignore[type-arg]
    show_full_result_count = False

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        free_text = {
            field.name
            for field in self.opts.fields
            if isinstance(field, models.CharField) and not field.choices
        }
        return [(one, RecentValues) if one in free_text else one for one in self.list_filter]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only along with their owner's account."""
        page = request.resolver_match.url_name if request.resolver_match else ""
        return (page or "").startswith("auth_user_") and super().has_delete_permission(request, obj)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        """A filter on a column that is not shown would spell its secret out, letter by letter."""
        is_shown = not self.fields or lookup.partition("__")[0] in self.fields
        return is_shown and super().lookup_allowed(lookup, value, request)

    def has_steer_permission(self, request: HttpRequest) -> bool:
        """For its actions."""
        return admin.ModelAdmin.has_change_permission(self, request)

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Any]:
        """With what its list shows of other rows. Django leaves out any that may be missing."""
        links = [one.name for one in self.opts.fields if one.is_relation]
        return (
            super()
            .get_queryset(request)
            .select_related(*(set(links) & set(self.list_display) or [None]))
        )

    def act_on_each(
        self, request: HttpRequest, rows: Iterable[Any], act: Callable[[Any], None]
    ) -> None:
        for row in rows:
            try:
                act(row)
            except BadInput as problem:
                self.message_user(request, f"{row}: {problem}", messages.ERROR)
            else:
                self.message_user(request, f"{row}: done.", messages.SUCCESS)

    @admin.display(description="text")
    def excerpt(self, row: Any) -> str:
        return Truncator(row.text).chars(120)


def inline(model: type[models.Model], fields: str, key: str | None = None) -> type[Any]:
    """A table of those columns on its parent's page."""
    options = {"model": model, "fields": fields.split(), "fk_name": key, "extra": 0}
    shown = {"show_change_link": True, "can_delete": False}
    return type(f"{model.__name__}Inline", (_Unchanging, admin.TabularInline), options | shown)


def show(
    model: type[models.Model], columns: str, filters: str = "", search: str = "", **more: Any
) -> None:
    """Names are separated by spaces."""
    names = {"list_display": columns, "list_filter": filters, "search_fields": search}
    admin.site.register(model, ReadOnly, **{key: one.split() for key, one in names.items()}, **more)
