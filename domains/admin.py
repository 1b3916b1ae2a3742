from collections.abc import Container
from typing import Any, ClassVar

from django.contrib import admin
from django.db import models
from django.forms import Textarea
from django.http import HttpRequest

from domains import catalog, kinds
from domains.models import Anchor, Domain, Expert, ResearchKind, Rule

_SHORT_AREAS: Any = {models.TextField: {"widget": Textarea({"rows": 3, "cols": 60})}}


class KeepsBuiltins(admin.ModelAdmin):  # type: ignore[type-arg]
    """A built-in keeps its name and its row, or an upgrade would add it again."""

    builtin: ClassVar[Container[str]]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["name"] if obj and obj.name in self.builtin else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not (
            obj and obj.name in self.builtin
        )


@admin.register(ResearchKind)
class ResearchKindAdmin(KeepsBuiltins):
    builtin = kinds.BUILTIN
    list_display = ["name", "survey", "extract", "diversify", "verify"]


class PartInline(admin.StackedInline):  # type: ignore[type-arg]
    extra = 0
    formfield_overrides = _SHORT_AREAS

    def get_formset(self, request: HttpRequest, obj: Any = None, **options: Any) -> Any:
        return super().get_formset(request, obj, validate_min=True, validate_max=True, **options)


class AnchorInline(PartInline):
    model, max_num = Anchor, 100


class ExpertInline(PartInline):
    model, min_num, max_num = Expert, 2, 3


class RuleInline(PartInline):
    model, max_num = Rule, 20


@admin.register(Domain)
class DomainAdmin(KeepsBuiltins):
    builtin = catalog.BUILTIN
    list_display = ["name", "title"]
    search_fields = ["name", "title", "keywords"]
    inlines = [AnchorInline, ExpertInline, RuleInline]
    formfield_overrides = _SHORT_AREAS
