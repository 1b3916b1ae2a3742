"""Finds the tables of a PDF, and follows them over page breaks."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from engine.sources.document import Paragraph
from engine.sources.readers.pdf_lines import Layout, without_leaders
from engine.sources.tables.aligned import Aligned, Line, aligned_tables, carried_on
from engine.sources.tables.captions import CONTINUED, PAGE_MARK, Part, captioned
from engine.sources.tables.cells import UNITS
from engine.sources.tables.grid import Grid, GridRow

PLACE = re.compile("\ue010(\\d+)\ue011")
"""Stands in a page's text for the rows of the table with this number."""

_FIGURE_IN_ROW = re.compile(r"(?<!\w)\d[\d,.]*+[)%]*+(?=\s*$| [-−–—($€£¥]*[\d—])", re.MULTILINE)
_MARGIN = 0.075  # of a page's height
_MOST_AROUND = 6  # lines


@dataclass
class _Table:
    first: Aligned
    above: list[Part]
    below: list[Part] = field(default_factory=list)
    rows: list[GridRow] = field(default_factory=list)
    pieces: dict[int, Aligned] = field(default_factory=dict)
    """By page."""


def may_hold_table(text: str) -> bool:
    """Asking where each word stands takes far longer than reading a page."""
    return len(_FIGURE_IN_ROW.findall(text)) > 1


def lift_tables(layouts: Mapping[int, Layout]) -> tuple[dict[int, str], list[list[Paragraph]]]:
    """The text of each page that has tables, with a `PLACE` for each, and their rows there."""
    lifted: list[list[Paragraph]] = []
    places: dict[int, dict[int, Aligned]] = {}
    for table in _tables(layouts):
        grid = Grid([GridRow(table.first.headers, is_header=True), *table.rows])
        paragraphs = captioned(grid, [*table.above, grid, *table.below], len(table.above))
        for page, piece in table.pieces.items() if paragraphs else ():
            places.setdefault(page, {})[len(lifted)] = piece
            lifted.append([paragraph for paragraph in paragraphs if paragraph.page == page])
    return {page: _with_places(layouts[page], own) for page, own in places.items()}, lifted


def _tables(layouts: Mapping[int, Layout]) -> list[_Table]:
    tables: list[_Table] = []
    running = Counter(shape for layout in layouts.values() for shape in _edge_shapes(layout))
    for page, layout in layouts.items():
        floor = 0
        for piece in aligned_tables(layout.lines):
            rows: list[GridRow] = []
            if tables and not floor and (before := tables[-1].pieces.get(page - 1)):
                ending = layouts[page - 1].lines[before.end :]
                if _are_furniture(ending, layouts[page - 1], running) and (
                    _are_furniture(layout.lines[: piece.start], layout, running, tables[-1].above)
                ):
                    rows = _further_rows(piece, tables[-1], layout.lines[piece.start].height)
            is_at_top = not floor and _are_furniture(layout.lines[: piece.start], layout, running)
            above = _paragraphs(layout.lines[floor : piece.start], layout, running)
            if not rows and is_at_top and page - 1 in layouts:
                piece, earlier = _begun_before(piece, layout, layouts[page - 1], running)
                above = above or earlier
            if not rows and piece.headers:
                if floor and tables:  # what lies between two tables may be either's
                    above.insert(0, Grid([]))
                    tables[-1].below = [*above[1:], Grid([])]
                tables.append(_Table(piece, above))
                rows = piece.rows
            if rows:
                tables[-1].rows += [row._replace(page=page) for row in rows]
                tables[-1].pieces[page] = piece
                tables[-1].below = _paragraphs(layout.lines[piece.end :][:4], layout, running)
                floor = piece.end
    return tables


def _further_rows(piece: Aligned, table: _Table, height: float) -> list[GridRow]:
    if piece.headers:
        return piece.rows if piece.headers[1:] == table.first.headers[1:] else []
    return carried_on(piece, table.first, slack=height / 2)


def _shape(line: Line) -> tuple[str, int]:
    return re.sub(r"\b\d{1,3}\b", "#", line.text), round(line.top)


def _edge_shapes(layout: Layout) -> set[tuple[str, int]]:
    return {_shape(line) for line in (*layout.lines[:3], *layout.lines[-3:])}


def _is_in_margin(line: Line, layout: Layout) -> bool:
    return not _MARGIN < line.top / layout.height < 1 - _MARGIN


def _are_furniture(
    lines: Sequence[Line],
    layout: Layout,
    running: Counter[tuple[str, int]],
    caption: Sequence[Part] = (),
) -> bool:
    """Whether they are only what a page break brings: footers, headers and a repeated title."""
    said = " ".join(part.text for part in caption if isinstance(part, Paragraph)).lower()
    return len(lines) <= _MOST_AROUND and all(
        running[_shape(line)] > 1
        or PAGE_MARK.fullmatch(line.text)
        or CONTINUED.search(line.text)
        or line.text.lower() in said
        or (_is_in_margin(line, layout) and _stands_alone(line, layout))
        or (not caption and line.text.lower().startswith(("see accompanying", "the accompanying")))
        for line in lines
    )


def _stands_alone(line: Line, layout: Layout) -> bool:
    others = (other for other in layout.lines if not _is_in_margin(other, layout))
    is_apart = all(abs(other.top - line.top) > 2 * line.height for other in others)
    return is_apart and not UNITS.search(line.text)


def _paragraphs(
    lines: Sequence[Line], layout: Layout, running: Counter[tuple[str, int]]
) -> list[Part]:
    """A line that starts in lower case carries on the one above."""
    texts: list[str] = []
    for line in lines:
        is_running = _is_in_margin(line, layout) and running[_shape(line)] > 1
        if PAGE_MARK.fullmatch(line.text) or (is_running and _stands_alone(line, layout)):
            continue
        if texts and (line.text[0].islower() or len(texts[-1]) > 85) and texts[-1][-1] not in ".:)":
            texts[-1] += f" {line.text}"
        else:
            texts.append(line.text)
    return [Paragraph(text) for text in texts]


def _begun_before(
    piece: Aligned, layout: Layout, before: Layout, running: Counter[tuple[str, int]]
) -> tuple[Aligned, list[Part]]:
    """A page break may part a table from its caption, or from its headers too."""
    others = list(aligned_tables(before.lines))
    left = before.lines[others[-1].end if others else 0 :]
    while left and _is_in_margin(left[-1], before) and _are_furniture(left[-1:], before, running):
        left.pop()
    if left and not piece.headers:
        own = layout.lines[piece.start : piece.end]
        shift = left[-1].top + 1.5 * left[-1].height - own[0].top
        lines = [*left, *(line._replace(top=line.top + shift) for line in own)]
        for whole in aligned_tables(lines):
            is_header = len(left[-1].chunks) > 1 and whole.start < len(left)
            if is_header and whole.headers and whole.end == len(lines):
                piece, left = whole._replace(start=piece.start, end=piece.end), left[: whole.start]
    return piece, [*[Grid([])] * bool(others), *_paragraphs(left, before, running)]


def _with_places(layout: Layout, pieces: Mapping[int, Aligned]) -> str:
    return "\n".join(filter(None, (line.strip() for line in _lines_left(layout, pieces))))


def _lines_left(layout: Layout, pieces: Mapping[int, Aligned]) -> Iterator[str]:
    letters = list(layout.text)
    for number, piece in pieces.items():
        spans = sorted(span for line in layout.spans[piece.start : piece.end] for span in line)
        for start, end in spans:
            letters[start:end] = ["\0"] * (end - start)
        letters[spans[0][0]] = f"\n\ue010{number}\ue011\n"
    for line in "".join(letters).split("\n"):
        yield without_leaders(line.replace("\0", "")) if "\0" in line else line
