"""Finds tables typed with bars, tabs or spaces."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from unicodedata import east_asian_width

from engine.sources.tables.aligned import Chunk, Line, aligned_tables
from engine.sources.tables.cells import is_amount
from engine.sources.tables.grid import Grid, GridRow
from engine.text.sentences import one_line

Found = tuple[int, int, Grid]
"""A table's first line, and the one after its last."""

_RULE = re.compile(r"[-=_+|:─━ \t]+")
_WIDEST = 400  # characters
_BAR = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*|__|\*)(?=\S)(.+?)(?<=\S)\1(?![\w*])")
_SPACING = re.compile(r"&nbsp;|&e[mn]sp;|<br */?>")
_CHUNK = re.compile(r"\S+(?: \S+)*")
_LEADER = re.compile(r"(?: ?\.){4,}")
_FIGURES_APART = re.compile(r"(?<=\S)(?:  |\t|\.{4})[ \t]*[-−($€£¥]*\d")


def typed_tables(lines: Sequence[str]) -> list[Found]:
    found = [*_runs(lines, _has_bars, barred_grid), *_runs(lines, _has_tabs, _tabbed_grid)]
    taken = {number for start, end, _ in found for number in range(start, end)}
    rest = ["" if number in taken else line for number, line in enumerate(lines)]
    apart: list[Found] = []
    for table in sorted([*found, *_spaced(rest)], key=lambda table: table[0]):
        if not apart or table[0] >= apart[-1][1]:
            apart.append(table)
    return apart


def barred_grid(lines: Sequence[str]) -> Grid:
    lines = [line.strip() for line in lines]
    rule = next((n for n, line in enumerate(lines) if n and _is_rule(line)), 0)
    rows = [
        _barred_row(line, is_header=n < rule <= 3)
        for n, line in enumerate(lines)
        if not _is_rule(line)
    ]
    is_fenced = all(line.startswith(("|", "+")) for line in lines)
    width = max((len(row.cells) for row in rows), default=0)
    if rows and len(rows[0].cells) < width and not is_fenced and lines[0].startswith("|"):
        rows[0] = rows[0]._replace(cells=["", *rows[0].cells])
    is_even = all(len(row.cells) == width or len(row.texts) < 2 for row in rows)
    return Grid(rows if is_even or rule else [], starts_with_headers=is_fenced)


def _barred_row(line: str, is_header: bool) -> GridRow:
    written = _BAR.split(line.removeprefix("|").removesuffix("|"))
    cells = (_EMPHASIS.sub(r"\2", _SPACING.sub(" ", cell)).replace("\\|", "|") for cell in written)
    return GridRow([*map(one_line, cells)], is_header, indent=written[0].count("sp;"))


def _tabbed_grid(lines: Sequence[str]) -> Grid:
    rows = [
        GridRow([*map(one_line, line.split("\t"))], indent=len(line) - len(line.lstrip(" ")))
        for line in lines
    ]
    widths = {len(row.cells) for row in rows[1:] if len(row.texts) > 1}
    # Copying a table often loses the empty cell in its corner.
    if widths == {len(rows[0].cells) + 1} and rows[0].cells[0][-4:].isdigit():
        rows[0] = rows[0]._replace(cells=["", *rows[0].cells])
    # Uneven rows have tabs for padding, which tell nothing of columns.
    return Grid(rows if max(widths, default=0) <= len(rows[0].cells) else [])


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line) and line.strip("|:+ \t"))


def _has_bars(line: str) -> bool:
    return "|" in line or line.lstrip().startswith(("+--", "+=="))


def _has_tabs(line: str) -> bool:
    return "\t" in line.strip() or (line.startswith("\t") and line.strip()[-4:].isdigit())


def _runs(
    lines: Sequence[str], is_row: Callable[[str], bool], read: Callable[[Sequence[str]], Grid]
) -> Iterator[Found]:
    marks = [is_row(line) for line in lines]
    for n in range(1, len(lines) - 1):
        if not marks[n] and marks[n - 1] and marks[n + 1] and 0 < len(lines[n].strip()) < 60:
            marks[n] = any(map(is_amount, re.split(r" *[|\t] *", lines[n + 1])))  # a group's name
    for is_table, run in groupby(range(len(lines)), marks.__getitem__):
        if is_table and len(numbers := list(run)) > 1:
            start, end = numbers[0], numbers[-1] + 1
            if (grid := read(lines[start:end])).rows:
                yield start, end, grid


def _spaced(written: Sequence[str]) -> Iterator[Found]:
    if not any(map(_FIGURES_APART.search, written)):
        return
    numbers: list[int] = []
    lines: list[Line] = []
    rules = 0
    for number, text in enumerate(written):
        if _is_rule(text):
            rules += 1
        elif chunks := _chunks(text):
            numbers.append(number)
            lines.append(Line(chunks, top=number - rules))
    for table in aligned_tables(lines, may_be_ragged=True):
        if table.headers:
            rows = [GridRow(table.headers, is_header=True), *table.rows]
            yield numbers[table.start], numbers[table.end - 1] + 1, Grid(rows)


def _chunks(line: str) -> list[Chunk]:
    line = _LEADER.sub(lambda dots: " " * len(dots[0]), line.expandtabs())
    if len(line) > _WIDEST:
        return [Chunk(0, len(line), line)] if line.strip() else []
    return [
        Chunk(_width(line[: found.start()]), _width(line[: found.end()]), found[0])
        for found in _CHUNK.finditer(line)
    ]


def _width(text: str) -> int:
    wide = 0 if text.isascii() else sum(east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide
