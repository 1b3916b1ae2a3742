"""The formatting of a Word paragraph or run, with all that it inherits from styles."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from engine.sources.readers.office import is_on, local_name

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

Format = Mapping[str, str]
"""By Word's own names: {"b": "1", "sz": "24", "rFonts.ascii": "Symbol", "numId": "3"}."""

_LONGEST_CHAIN = 30  # styles may be based on each other in a circle
_WHOLE_NUMBER = re.compile(r"-?\d{1,9}")


class Styles:
    def __init__(self, root: Any) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in root.iterfind(f"{W}style")}
        self._defaults = own_format(root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr"))
        normal = (
            key
            for key, style in self._styles.items()
            if style.get(f"{W}type") == "paragraph" and is_on(style.get(f"{W}default"))
        )
        self._normal = next(normal, "")
        self._resolved: dict[str, Format] = {}

    def names(self, key: str) -> list[str]:
        """In lower case: that of the style, and then of each that it is based on."""
        return [value(style, "name").lower() for style in self._chain(key)] or [key.lower()]

    def of_paragraph(self, paragraph: Any) -> Format:
        own = own_format(paragraph.find(f"{W}pPr"))
        return {**self._defaults, **self.of_style(own.get("pStyle", self._normal)), **own}

    def of_run(self, properties: Any, paragraph: Format) -> Format:
        if properties is None:
            return paragraph
        own = own_format(properties)
        return {**paragraph, **self.of_style(own.get("rStyle", "")), **own}

    def of_style(self, key: str) -> Format:
        if key not in self._resolved:
            inherited: dict[str, str] = {}
            for style in reversed(self._chain(key)):
                inherited |= own_format(style.find(f"{W}pPr")) | own_format(style.find(f"{W}rPr"))
            self._resolved[key] = inherited
        return self._resolved[key]

    def sets_first_row_apart(self, table: Any) -> bool:
        """Whether the table's style draws a row of headers, and the table has that switched on."""
        look = own_format(table.find(f"{W}tblPr"))
        # Word 2007 has only the bits.
        is_wanted = look.get("tblLook.firstRow") or str(int(look.get("tblLook", "20"), 16) & 0x20)
        return is_on(is_wanted) and any(
            style.find(f"{W}tblStylePr[@{W}type='firstRow']") is not None
            for style in self._chain(look.get("tblStyle", ""))
        )

    def is_shaded(self, table: Any) -> bool:
        """Whether it, any cell of it or its style has a colour."""
        holders = [table, *self._chain(value(table, "tblPr/tblStyle"))]
        return any(is_filled(own_format([one])) for part in holders for one in part.iter(f"{W}shd"))

    def _chain(self, key: str) -> list[Any]:
        return list(islice(self._based_on(key), _LONGEST_CHAIN))

    def _based_on(self, key: str) -> Iterator[Any]:
        while key and key in self._styles:
            yield self._styles[key]
            key = value(self._styles[key], "basedOn")


def own_format(properties: Any) -> dict[str, str]:
    found: dict[str, str] = {}
    for one in () if properties is None else properties:
        name = local_name(one)
        if name == "numPr":
            found |= own_format(one)
        elif name in ("rFonts", "ind", "shd", "tblLook"):
            found |= {f"{name}.{key.rpartition('}')[2]}": text for key, text in one.items()}
        if f"{W}val" in one.attrib or not one.attrib:
            found[name] = one.get(f"{W}val", "1")
    # A font of the theme replaces an inherited one.
    return found | {"rFonts.ascii": ""} if "rFonts.asciiTheme" in found else found


def value(element: Any, path: str, default: str = "") -> str:
    """The `w:val` at a path such as "tcPr/gridSpan". An element without one is a switch."""
    found = element.find(W + path.replace("/", f"/{W}"))
    return default if found is None else str(found.get(f"{W}val", "1"))


def is_filled(format: Format) -> bool:
    is_coloured = format.get("shd.fill", "auto").lower() not in ("auto", "ffffff")
    return is_coloured or format.get("shd", "nil") not in ("nil", "clear")


def indent_of(format: Format) -> int:
    return number(format.get("ind.left") or format.get("ind.start"))


def number(text: str | None, default: int = 0) -> int:
    found = _WHOLE_NUMBER.match(text or "")
    return int(found[0]) if found else default
