"""Reads a source by its sections, or by a span of its text."""

from django.db.models import F, QuerySet
from django.db.models.functions import Length

from engine import values
from engine.sources.sections import sections_of
from sessions_app.library.files import now_skipped
from sessions_app.models import Passage, Source

_END = F("start") + Length("text")


def contents(usable: QuerySet[Source], source: int) -> list[values.Section]:
    return sections_of(_passages(usable, source).values_list("heading", "start", _END))


def passages_between(
    usable: QuerySet[Source], source: int, start: int, end: int
) -> list[values.Passage]:
    """Those that reach into the span."""
    rows = _passages(usable, source).alias(end=_END).filter(start__lt=end, end__gt=start)
    return [row.passage for row in rows]


def _passages(usable: QuerySet[Source], source: int) -> QuerySet[Passage]:
    """Empty for a source that is not among the usable ones, and for a file that is now ignored."""
    own = usable.filter(pk=source)
    rows = Passage.objects.with_sources().filter(source__in=own.exclude(pk__in=now_skipped(own)))
    return rows.order_by("start")
