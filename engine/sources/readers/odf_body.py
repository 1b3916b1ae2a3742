"""The paragraphs, lists, tables and drawings of an OpenDocument file, in their order."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from engine.sources.document import Paragraph
from engine.sources.marks import footnote, raised
from engine.sources.readers.mathml import formula
from engine.sources.readers.odf_lists import Counter
from engine.sources.readers.odf_styles import Settings, Styles, points, settings_of
from engine.sources.readers.odf_tables import own_parts, rows_of
from engine.sources.readers.odf_text import DRAWING, Text, is_hidden
from engine.sources.readers.office import Package, local_name
from engine.sources.readers.office_runs import Run, in_one_line, joined
from engine.sources.tables.captions import Part
from engine.sources.tables.cells import is_amount
from engine.sources.tables.grid import Grid, GridRow, plain_rows
from engine.values import TextKind

_NOT_SHOWN = {"annotation", "forms", "notes", "tracked-changes"}
_CODE_STYLE = re.compile(r"Preformatted|Source Code|(?:^|\|)Code\|")
_HEADING_STYLE = re.compile(r"(?:^|\|)(?:Title|Heading ([1-9]))\|")
_LABEL = re.compile(r"note|warning|caution|important|tip|注意|警告|提示", re.IGNORECASE)
_LOOKS_LIKE_HEADING = re.compile(r"(?=.*[^\W\d]).{2,80}(?<![.,:;!。，：；])")
_HEADING_SIZES = (18, 13)  # points, for the two levels above one that is only bold
_LOWEST_LEVEL = 9


class Body:
    def __init__(self, package: Package, shared: Any, content: Any) -> None:
        self.styles = Styles(shared, content)
        self.unread: set[str] = set()
        self._package, self._text = package, Text(self.styles, content)
        self._outline = Counter()
        self._counters: dict[tuple[str, str], Counter] = {}
        """The latest of each list's id, and of each style."""
        self._cell_notes: list[str] | None = None
        """Those of the row that is being read, if any is."""
        self._has_headings = content.find(".//{*}h") is not None

    def parts(self, holder: Any) -> Iterator[Part]:
        for element in holder:
            yield from self.parts_of(element)

    def parts_of(self, element: Any) -> Iterator[Part]:
        name, own = local_name(element), settings_of(element)
        if name in _NOT_SHOWN or is_hidden(own):
            return
        match name:
            case "p":
                yield from self._paragraph(element)
            case "h":
                yield from self._paragraph(element, self._heading_number(element))
            case "list":
                yield from self._list(element, self._list_style(element), self._counter(own), 1)
            case "numbered-paragraph":
                counter = self._counters.setdefault(("id", own.get("list-id", "")), Counter())
                style = self._list_style(element)
                yield from self._item(element, style, counter, int(own.get("level", 1)))
            case "table":
                yield from self._table(element)
            case "index-body":
                lines = (one for one in self.parts(element) if isinstance(one, Paragraph))
                yield from (Paragraph(one.text, kind=TextKind.NAVIGATION) for one in lines)
            case "object" | "object-ole":
                yield from self._object(element)
            case "control":
                yield Paragraph(in_one_line(self._text.control_value(element)))
            case _:
                yield from self.parts(element)

    def _paragraph(self, element: Any, label: str = "", in_list: bool = False) -> Iterator[Part]:
        """Text boxes that are anchored in it follow it, as do the footnotes of a heading."""
        following: list[Part] = []
        runs = self._text.runs(element, lambda inset: self._inset(inset, element, following))
        text = joined(run for run, _ in runs)
        if _CODE_STYLE.search(self.styles.of(element, "paragraph")["names"]) and not label:
            yield Paragraph(text.rstrip(), kind=TextKind.CODE)
        elif text := in_one_line(text):
            level = self._level(element, text, runs)
            yield Paragraph(f"{label} {text}".strip(), level, in_list and not level)
        yield from following

    def _inset(self, element: Any, paragraph: Any, following: list[Part]) -> str:
        if local_name(element) == "note":
            note = self._line(element.find("{*}note-body"))
            if self._cell_notes is not None:
                mark = raised(element.findtext("{*}note-citation") or "*")
                self._cell_notes.append(f"{mark} {note}")
                return mark
            if local_name(paragraph) != "h":
                return footnote(note)
            following.append(Paragraph(footnote(note)))
        elif (math := self._formula(element)) is not None:
            return formula(math)
        else:
            following += self.parts_of(element)
        return ""

    def _line(self, holder: Any) -> str:
        lines = []
        for part in self.parts(() if holder is None else holder):
            rows = [one.text.replace(" | ", ", ") for one in getattr(part, "plain", ())]
            lines.append("; ".join(rows) if isinstance(part, Grid) else part.text)
        return in_one_line("\n".join(lines))

    def _level(self, element: Any, text: str, runs: list[tuple[Run, Settings]]) -> int:
        style = self.styles.of(element, "paragraph")
        if local_name(element) == "h":
            return min(int(settings_of(element).get("outline-level", 1)), _LOWEST_LEVEL) or 1
        if local_name(element.getparent()) not in ("text", "section"):
            return 0
        if styled := _HEADING_STYLE.search(style["names"]):
            return int(styled[1] or 1)
        if not _LOOKS_LIKE_HEADING.fullmatch(text) or _LABEL.fullmatch(text):
            return 0
        looks = [look for run, look in runs if run.text.strip()]
        size = min(points(look.get("font-size", "")) for look in looks)
        above = sum(size >= least for least in _HEADING_SIZES)
        is_heading = all(map(_is_bold, looks)) and (above or not self._has_headings)
        return _LOWEST_LEVEL - above if is_heading else 0

    def _heading_number(self, heading: Any) -> str:
        own, style = settings_of(heading), self.styles.of(heading, "paragraph")
        if own.get("is-list-header") == "true" or style.get("list-style-name") == "":
            return ""
        level = int(own.get("outline-level", 1))
        return self._outline.label(self.styles.outline, level, own.get("start-value"))

    def _list_style(self, element: Any) -> Any:
        """Where a list names none, its paragraphs' style does."""
        first = next(element.iter("{*}p", "{*}h"), element)
        name = settings_of(element).get("style-name")
        name = name or self.styles.of(first, "paragraph").get("list-style-name", "")
        return self.styles.lists.get(name, self.styles.outline if name == "Outline" else None)

    def _counter(self, own: Settings) -> Counter:
        style = ("style", own.get("style-name", ""))
        carried = self._counters.get(style) if own.get("continue-numbering") == "true" else None
        counter = self._counters.get(("id", own.get("continue-list", "?"))) or carried or Counter()
        self._counters[style] = self._counters["id", own.get("id", "")] = counter
        return counter

    def _list(self, element: Any, style: Any, counter: Counter, level: int) -> Iterator[Part]:
        for item in element:
            override = settings_of(item).get("style-override", "")
            yield from self._item(item, self.styles.lists.get(override, style), counter, level)

    def _item(self, item: Any, style: Any, counter: Counter, level: int) -> Iterator[Part]:
        is_numbered = local_name(item) != "list-header"
        for element in item.iterchildren("{*}p", "{*}h", "{*}list"):
            if local_name(element) == "list":
                own = self.styles.lists.get(settings_of(element).get("style-name", ""), style)
                yield from self._list(element, own, counter, level + 1)
            else:
                start = settings_of(item).get("start-value")
                label = counter.label(style, level, start) if is_numbered else ""
                yield from self._paragraph(element, label, in_list=True)
            is_numbered = False

    def _table(self, table: Any) -> Iterator[Part]:
        if is_hidden(self.styles.of(table, "table")):
            return
        cells = [row.findall("{*}table-cell") for row in own_parts(table, "table-row")]
        is_page_layout = len(cells) == 1 and table.find(".//{*}h") is not None
        if is_page_layout or max(map(len, cells), default=0) < 2:  # it only frames its text
            yield from (part for row in cells for cell in row for part in self.parts(cell))
        else:
            yield self._grid(table)

    def _grid(self, table: Any, caption: str = "") -> Grid:
        outer, notes = self._cell_notes, list[str]()
        self._cell_notes = notes if outer is None else outer
        rows: list[GridRow] = []
        for element, row in rows_of(table, self._line):
            is_first = not any(len(one.texts) > 1 for one in rows[:3]) and len(rows) < 3
            is_header = row.is_header or (is_first and self._heads_columns(table, element, row))
            rows.append(row._replace(is_header=is_header, note=" ".join(notes)))
            notes.clear()
        self._cell_notes = outer
        is_wide = any(len(row.texts) > 2 and not row.texts[0].endswith(":") for row in rows[:1])
        return Grid(rows, plain_rows(rows), caption, is_wide)

    def _heads_columns(self, table: Any, element: Any, row: GridRow) -> bool:
        if len(row.texts) < 2 or any(map(is_amount, row.cells)):
            return False
        runs = (one for p in element.iter("{*}p") for one in self._text.runs(p, lambda _: ""))
        is_bold = all(_is_bold(look) for run, look in runs if run.text.strip())
        return is_bold or settings_of(table).get("use-first-row-styles") == "true"

    def _embedded(self, element: Any) -> Any:
        """An object lies in a folder of the archive, or else in the element itself."""
        name = posixpath.normpath(
            posixpath.join(settings_of(element).get("href", "?"), "content.xml")
        )
        return self._package.tree(name) if name in self._package else element

    def _formula(self, frame: Any) -> Any:
        objects = map(self._embedded, frame.iterfind(f"{DRAWING}object"))
        return next((math for one in objects for math in one.iter("{*}math")), None)

    def _object(self, element: Any) -> Iterator[Part]:
        root = self._embedded(element)
        if (math := next(root.iter("{*}math"), None)) is not None:
            yield Paragraph(formula(math))
        elif (table := root.find(".//{*}chart/{*}table")) is not None:
            titles = map(self._line, root.iterfind(".//{*}chart//{*}title"))
            title = "; ".join(dict.fromkeys(titles))
            for missing in [one for one in table.iter("{*}p") if one.text == "NaN"]:
                missing.text = ""
            yield from (Paragraph(title), self._grid(table, title))
        else:
            self.unread.add("embedded object")


def _is_bold(style: Settings) -> bool:
    return style.get("font-weight") in ("bold", "600", "700", "800", "900")
