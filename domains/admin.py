from django.contrib import admin
from django.http import HttpRequest

from domains.kinds import BUILTIN
from domains.models import ResearchKind


@admin.register(ResearchKind)
class ResearchKindAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """A built-in kind keeps its name and its row, or an upgrade would add it again."""

    list_display = ["name", "survey", "extract", "diversify", "verify"]

    def get_readonly_fields(
        self, request: HttpRequest, obj: ResearchKind | None = None
    ) -> list[str]:
        return ["name"] if obj and obj.name in BUILTIN else []

    def has_delete_permission(self, request: HttpRequest, obj: ResearchKind | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.name in BUILTIN)
