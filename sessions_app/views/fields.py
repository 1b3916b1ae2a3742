"""Form fields that several pages share."""

from collections.abc import Iterable

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from sessions_app.words import word


def worded(options: Iterable[object]) -> list[tuple[str, str]]:
    return [(str(option), capfirst(word(option))) for option in options]


def or_default(options: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [("", _("Default")), *options]


def text_area(rows: int, initial: str = "") -> forms.CharField:
    return forms.CharField(required=False, initial=initial, widget=forms.Textarea({"rows": rows}))
