"""The text of an OpenDocument paragraph, as it is shown with tracked changes accepted."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from engine.sources.readers.colours import blends
from engine.sources.readers.odf_styles import (
    Settings,
    Styles,
    colour_of,
    is_struck,
    settings_of,
    shift_of,
    space_of,
)
from engine.sources.readers.office import local_name
from engine.sources.readers.office_runs import Run
from engine.sources.readers.symbol_fonts import in_unicode

DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"

_NOT_SHOWN = {"annotation", "number", "ruby-text", "script", "event-listeners", "placeholder"}
_BACKDROPS = ("{*}table-cell", "{*}section", f"{DRAWING}*")
_NO_FILL = ("transparent", "#ffffff")

Inset = Callable[[Any], str]
"""Gives the text that stands in a line for a footnote or a drawing."""


class Text:
    def __init__(self, styles: Styles, content: Any, has_backdrop: bool) -> None:
        self._styles, self._has_backdrop = styles, has_backdrop
        self.white: set[Any] = set()
        """The elements whose text was left out for being white on white."""
        deleted = content.iterfind(".//{*}changed-region[{*}deletion]")
        self._deletions = {settings_of(one).get("id", "") for one in deleted}
        self._open_deletions: set[str] = set()
        self._controls = {
            settings_of(one).get("id"): one
            for form in content.iter("{*}form")
            for one in form.iterdescendants()
        }

    def runs(self, paragraph: Any, inset: Inset) -> list[tuple[Run, Settings]]:
        """Each with its formatting."""
        if any(map(is_hidden, map(settings_of, paragraph.iterfind("{*}hidden-paragraph")))):
            return []
        return list(self._runs(paragraph, self._styles.of(paragraph, "paragraph"), inset))

    def _runs(self, holder: Any, style: Settings, inset: Inset) -> Iterator[tuple[Run, Settings]]:
        yield from self._shown(holder.text, style, holder)
        for element in holder:
            name, own = local_name(element), settings_of(element)
            if name == "change-start":
                self._open_deletions |= self._deletions & {own.get("change-id", "")}
            elif name == "change-end":
                self._open_deletions.discard(own.get("change-id", ""))
            elif name in _NOT_SHOWN or is_hidden(own):
                pass
            elif space_of(element) or name == "note" or element.tag.startswith(DRAWING):
                if self._is_shown(style):
                    yield Run(self._standing_for(element, inset)), style
            elif name == "fieldmark":
                yield Run(_field_value(element)), style
            else:
                yield from self._runs(element, style | self._styles.of(element, "text"), inset)
            yield from self._shown(element.tail, style, holder)

    def _standing_for(self, element: Any, inset: Inset) -> str:
        if local_name(element) == "control":
            return f" {self.control_value(element)} "
        return space_of(element) or inset(element)

    def _is_shown(self, style: Settings) -> bool:
        return not (is_struck(style) or is_hidden(style) or self._open_deletions)

    def _shown(
        self, text: str | None, style: Settings, holder: Any
    ) -> Iterator[tuple[Run, Settings]]:
        if not text or not self._is_shown(style):
            return
        if text.strip() and self._is_white_on_white(style, holder):
            self.white.add(holder)
            text = " "
        text = in_unicode(re.sub(r"[ \t\r\n]+", " ", text), style.get("font-family", ""))
        yield Run(text, shift_of(style)), style

    def _is_white_on_white(self, style: Settings, holder: Any) -> bool:
        if self._has_backdrop or not blends(colour_of(style)):
            return False
        around = [self._styles.of(one, "paragraph") for one in holder.iterancestors("{*}p", "{*}h")]
        is_held = next(holder.iterancestors(*_BACKDROPS), None) is not None
        return not is_held and not any(map(_is_filled, (style, *around)))

    def control_value(self, shape: Any) -> str:
        """What was filled in, which the file keeps apart from the text."""
        control = self._controls.get(settings_of(shape).get("control", ""))
        if control is None:
            return ""
        own = settings_of(control)
        match local_name(control):
            case "checkbox" | "radio":
                is_set = own.get("current-state") == "checked" or _is_selected(own)
                return f"{'☒' if is_set else '☐'} {own.get('label', '')}"
            case "listbox":
                options = map(settings_of, control.iterfind("{*}option"))
                return ", ".join(one.get("label", "") for one in options if _is_selected(one))
            case "button" | "password":
                return ""
        typed = " ".join("".join(line.itertext()) for line in control.iterfind("{*}p"))
        return own.get("current-value") or typed or own.get("value") or own.get("label", "")


def has_backdrop(shared: Any, content: Any) -> bool:
    """Whether a page has a colour, or a drawing may lie behind its text."""
    pages = shared.iter("{*}page-layout-properties", "{*}drawing-page-properties")
    drawings = (
        one for root in (shared, content) for one in root.iterfind("{*}automatic-styles/*/*")
    )
    return any(_is_filled(settings_of(one)) for one in pages) or any(
        settings_of(one).get("run-through") == "background" for one in drawings
    )


def _is_filled(style: Settings) -> bool:
    is_coloured = style.get("background-color", "transparent").lower() not in _NO_FILL
    return is_coloured or style.get("fill", "none") != "none"


def is_hidden(settings: Settings) -> bool:
    """A field's condition was worked out when the file was saved."""
    is_off = settings.get("display") in ("none", "false")
    is_folded = settings.get("visibility") in ("collapse", "filter", "hidden")
    return is_off or is_folded or "true" in map(settings.get, ("is-hidden", "showing-place-holder"))


def _is_selected(control: Settings) -> bool:
    return control.get("current-selected") == "true"


def _field_value(field: Any) -> str:
    """Of a tick box or a list that came from a Word form."""
    pairs = [(one.get("name"), one.get("value", "")) for one in map(settings_of, field)]
    if settings_of(field).get("type", "").endswith("CHECKBOX"):
        return "☒" if ("Checkbox_Checked", "true") in pairs else "☐"
    entries = [value for name, value in pairs if name == "Dropdown_ListEntry"]
    chosen = int(dict(pairs).get("Dropdown_Selected", 0))
    return "".join(entries[chosen : chosen + 1])
