"""A timeline's lines as HTML, for the page and its socket. A template is too slow for thousands."""

from functools import cache
from html import escape
from typing import Any

from django.db.models import QuerySet
from django.utils.safestring import SafeString, mark_safe

from sessions_app.words import word

_COLUMNS = ("number", "kind", "shown", "fraction", "step__kind", "step__branch")


def lines_of(events: QuerySet[Any]) -> tuple[int, SafeString]:
    """Of events `as_shown`. With the number of the last, which is 0 where there is none."""
    label, lines, number = cache(word), [], 0
    for number, kind, text, fraction, step_kind, branch in events.values_list(*_COLUMNS):
        name = f"{label(step_kind)} · {branch}" if branch else label(step_kind or kind)
        bar = "" if fraction is None else f' <progress value="{fraction:.3f}"></progress>'
        lines.append(
            f'<li class="{escape(kind)}" data-number="{number}">'
            f'<span class="kind">{escape(name)}</span><span>{escape(text)}{bar}</span></li>\n'
        )
    return number, mark_safe("".join(lines))
