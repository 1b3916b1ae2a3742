"""The numbers that Word puts before paragraphs. The file holds only the rules for counting."""

import re
from typing import Any, NamedTuple

from engine.sources.readers.numerals import numeral, tick
from engine.sources.readers.office import is_on
from engine.sources.readers.word_styles import (
    Format,
    Styles,
    W,
    indent_of,
    number,
    own_format,
    value,
)

_LEVELS = 9
_PLACE = re.compile(r"%([1-9])")


class Item(NamedTuple):
    depth: int
    label: str
    """Such as "7.2". Empty for a bullet."""
    indent: int


class Numbering:
    def __init__(self, root: Any, styles: Styles) -> None:
        self._styles = styles
        self._lists = {one.get(f"{W}numId"): one for one in root.iterfind(f"{W}num")}
        self._rules = {
            one.get(f"{W}abstractNumId"): one for one in root.iterfind(f"{W}abstractNum")
        }
        self._counts: dict[Any, dict[int, int]] = {}
        """By level. Lists that share their rules count on from each other."""
        self._begun: set[tuple[Any, int]] = set()

    def count(self, paragraph: Format) -> Item | None:
        """Counts the next paragraph, if it is in a list."""
        listed = self._lists.get(paragraph.get("numId"))
        rules = None if listed is None else self._rules_of(listed)
        if rules is None:
            return None
        levels = _by_depth(rules, f"{W}lvl") | _by_depth(listed, f"{W}lvlOverride/{W}lvl")
        style = paragraph.get("pStyle")
        styled = next((n for n, level in levels.items() if value(level, "pStyle") == style), 0)
        depth = number(paragraph.get("ilvl"), styled)
        if depth not in levels:
            return None
        starts = {n: number(value(level, "start")) for n, level in levels.items()}
        counts = self._counts.setdefault(rules, {})
        for n, override in _by_depth(listed, f"{W}lvlOverride[{W}startOverride]").items():
            starts[n] = number(value(override, "startOverride"))
            if n <= depth and (listed, n) not in self._begun:
                self._begun.add((listed, n))
                counts.pop(n, None)
        _advance(counts, depth, starts, levels)
        indent = indent_of(own_format(levels[depth].find(f"{W}pPr")))
        return Item(depth, _label(levels, depth, starts | counts), indent)

    def _rules_of(self, listed: Any) -> Any:
        rules = self._rules.get(value(listed, "abstractNumId"))
        if rules is not None and (style := value(rules, "numStyleLink")):
            listed = self._lists.get(self._styles.of_style(style).get("numId"), listed)
        return self._rules.get(value(listed, "abstractNumId"))


def _by_depth(element: Any, path: str) -> dict[int, Any]:
    return {number(one.get(f"{W}ilvl")): one for one in element.findall(path)[:_LEVELS]}


def _advance(
    counts: dict[int, int], depth: int, starts: dict[int, int], levels: dict[int, Any]
) -> None:
    counts[depth] = counts[depth] + 1 if depth in counts else starts[depth]
    for other, level in levels.items():
        if other < depth:  # a list that opens with 1.1 goes on with 2
            counts.setdefault(other, starts[other])
        elif depth < min(other, number(value(level, "lvlRestart"), other)):
            counts.pop(other, None)


def _label(levels: dict[int, Any], depth: int, counts: dict[int, int]) -> str:
    own = levels[depth]
    pattern = value(own, "lvlText")[:100]
    if _style(own) == "bullet":
        return tick(pattern, own_format(own.find(f"{W}rPr")).get("rFonts.ascii", ""))

    def written(place: re.Match[str]) -> str:
        level = int(place[1]) - 1
        if level not in levels:
            return ""
        is_legal = is_on(value(own, "isLgl")) and _style(levels[level]) != "decimalZero"
        return numeral(counts[level], "decimal" if is_legal else _style(levels[level]))

    return _PLACE.sub(written, pattern).strip()


def _style(level: Any) -> str:
    return value(level, "numFmt", "decimal")
