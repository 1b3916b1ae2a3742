"""The paragraphs, lists, tables and drawings of an OpenDocument file, in their order."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from engine.sources.document import Paragraph
from engine.sources.marks import footnote, raised
from engine.sources.readers.mathml import formula
from engine.sources.readers.odf_charts import write_values
from engine.sources.readers.odf_headings import Headings
from engine.sources.readers.odf_lists import Counter
from engine.sources.readers.odf_styles import Settings, Styles, is_bold, settings_of
from engine.sources.readers.odf_tables import own_parts, rows_of
from engine.sources.readers.odf_text import DRAWING, Text, has_backdrop, is_hidden
from engine.sources.readers.office import Package, local_name
from engine.sources.readers.office_runs import apart, in_one_line, joined
from engine.sources.tables.captions import Part
from engine.sources.tables.cells import is_amount
from engine.sources.tables.grid import Grid, GridRow, plain_rows
from engine.sources.tables.headers import names_columns
from engine.values import TextKind

_NOT_SHOWN = {"annotation", "forms", "notes", "tracked-changes"}
_CODE_STYLE = re.compile(r"Preformatted|Source Code|(?:^|\|)Code\|")


class Body:
    def __init__(self, package: Package, shared: Any, content: Any) -> None:
        self.styles = Styles()
        for root in (shared, content):
            self.styles.add(root.iterfind("{*}font-face-decls/*"))
        # The automatic styles in styles.xml are for headers.
        self.styles.add([*shared.findall("{*}styles/*"), *content.findall("{*}automatic-styles/*")])
        self.unread: set[str] = set()
        self._package, self.text = (
            package,
            Text(self.styles, content, has_backdrop(shared, content)),
        )
        self._numbers = Counter()
        self._counters: dict[tuple[str, str], Counter] = {}
        """The latest of each list's id, and of each style."""
        self._cell_notes: list[str] | None = None
        """Those of the row that is being read, if any is."""
        self.headings = Headings(self.styles)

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
                yield Paragraph(in_one_line(self.text.control_value(element)))
            case _:
                yield from self.parts(element)

    def _paragraph(self, element: Any, label: str = "", in_list: bool = False) -> Iterator[Part]:
        """Text boxes that are anchored in it follow it."""
        following: list[Part] = []
        runs = self.text.runs(element, lambda inset: self._inset(inset, following))
        text = joined(run for run, _ in runs)
        if _CODE_STYLE.search(self.styles.of(element, "paragraph")["names"]) and not label:
            yield Paragraph(text.rstrip(), kind=TextKind.CODE)
        elif text := in_one_line(text):
            paragraph = Paragraph(f"{label} {text}".strip(), in_list=in_list)
            self.headings.note(paragraph, element, label, runs)
            yield paragraph
        yield from following

    def _inset(self, element: Any, following: list[Part]) -> str:
        if local_name(element) == "note":
            note = self._line(element.find("{*}note-body"))
            if self._cell_notes is not None:
                mark = raised(element.findtext("{*}note-citation") or "*")
                self._cell_notes.append(f"{mark} {note}")
                return mark
            return footnote(note)
        if (math := self._formula(element)) is not None:
            return apart(formula(math))
        following += self.parts_of(element)
        return ""

    def _line(self, holder: Any) -> str:
        lines = []
        for part in self.parts(() if holder is None else holder):
            rows = [one.text.replace(" | ", ", ") for one in getattr(part, "plain", ())]
            lines.append("; ".join(rows) if isinstance(part, Grid) else part.text)
        return in_one_line("\n".join(lines))

    def _heading_number(self, heading: Any) -> str:
        own, style = settings_of(heading), self.styles.of(heading, "paragraph")
        if own.get("is-list-header") == "true" or style.get("list-style-name") == "":
            return ""
        level = int(own.get("outline-level", 1))
        return self._numbers.label(self.styles.outline, level, own.get("start-value"))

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
        labels = [cell for row in own_parts(table, "table-row") for cell in row[::2][:2]]
        has_headers = names_columns(rows, has_labels=self._is_bold(labels))
        return Grid(rows, plain_rows(rows), caption, has_headers)

    def _heads_columns(self, table: Any, element: Any, row: GridRow) -> bool:
        if len(row.texts) < 2 or any(map(is_amount, row.cells)):
            return False
        return self._is_bold([element]) or settings_of(table).get("use-first-row-styles") == "true"

    def _is_bold(self, holders: list[Any]) -> bool:
        lines = (line for holder in holders for line in holder.iter("{*}p"))
        runs = (one for line in lines for one in self.text.runs(line, lambda _: ""))
        return all(is_bold(look) for run, look in runs if run.text.strip())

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
            write_values(root, table)
            yield from (Paragraph(title), self._grid(table, title))
        else:
            self.unread.add("embedded object")
