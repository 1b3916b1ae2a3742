"""The text of an OpenDocument paragraph, as it is shown with tracked changes accepted."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from engine.sources.readers.odf_styles import Settings, Styles, settings_of
from engine.sources.readers.office import local_name
from engine.sources.readers.office_runs import Run
from engine.sources.readers.symbol_fonts import in_unicode

DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"

_SPACES = {"line-break": "\n", "s": " ", "tab": "\t"}
_MOST_SPACES = 100
_NOT_SHOWN = {"annotation", "number", "ruby-text", "script", "event-listeners", "placeholder"}
_SHIFT = re.compile(r"(?P<up>super|0*[1-9])|(?P<down>sub|-0*[1-9])|")

Inset = Callable[[Any], str]
"""Gives the text that stands in a line for a footnote or a drawing."""


class Text:
    def __init__(self, styles: Styles, content: Any) -> None:
        self._styles = styles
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
        yield from self._shown(holder.text, style)
        for element in holder:
            name, own = local_name(element), settings_of(element)
            if name == "change-start":
                self._open_deletions |= self._deletions & {own.get("change-id", "")}
            elif name == "change-end":
                self._open_deletions.discard(own.get("change-id", ""))
            elif name in _NOT_SHOWN or is_hidden(own):
                pass
            elif name in _SPACES or name == "note" or element.tag.startswith(DRAWING):
                if self._is_shown(style):
                    yield Run(self._standing_for(element, inset)), style
            elif name == "fieldmark":
                yield Run(_field_value(element)), style
            else:
                yield from self._runs(element, style | self._styles.of(element, "text"), inset)
            yield from self._shown(element.tail, style)

    def _standing_for(self, element: Any, inset: Inset) -> str:
        name, own = local_name(element), settings_of(element)
        if name in _SPACES:
            return _SPACES[name] * min(int(own.get("c", 1)), _MOST_SPACES)
        return f" {self.control_value(element)} " if name == "control" else inset(element)

    def _is_shown(self, style: Settings) -> bool:
        lines = [style.get(f"text-line-through-{part}") for part in ("style", "type")]
        is_struck = any(lines) and "none" not in lines
        return not (is_struck or is_hidden(style) or self._open_deletions)

    def _shown(self, text: str | None, style: Settings) -> Iterator[tuple[Run, Settings]]:
        if text and self._is_shown(style):
            moved = _SHIFT.match(style.get("text-position", ""))
            shift = {"up": 1, "down": -1}.get(moved.lastgroup or "", 0) if moved else 0
            text = in_unicode(re.sub(r"[ \t\r\n]+", " ", text), style.get("font-family", ""))
            yield Run(text, shift), style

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
