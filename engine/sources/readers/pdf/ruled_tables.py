"""Reads the tables whose cells are drawn with rules."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from engine.sources.readers.hyphens import Joiner
from engine.sources.readers.pdf.cells import cell_text, names_columns
from engine.sources.readers.pdf.lines import is_right_to_left, lines_of
from engine.sources.readers.pdf.values import Box, Line, Rule, Sheet, Table, Word
from engine.sources.tables.aligned import Chunk
from engine.sources.tables.cells import is_amount, is_figure
from engine.sources.tables.grid import GridRow, Spanned

_SLACK = 3.0  # points
_MOST_RULES = 400  # each way; a page with more is a drawing
_LONGEST_CELL = 25  # lines; a longer one is a frame around a part of the page


class _Cell(NamedTuple):
    """By the rows and columns that it covers."""

    rows: range
    columns: range
    lines: list[Line]


def with_ruled_tables(sheet: Sheet, joiner: Joiner) -> list[Line]:
    """The sheet's lines, with one that stands for each table."""
    words, tables = sheet.words, []
    for level, upright in _lattices(sheet):
        xs = _edges([r.at for r in upright], min(r.start for r in level), max(r.end for r in level))
        # A header over several columns may show only in where the rules under it begin.
        ys = _edges(
            [*(r.at for r in level), *(r.start for r in upright)],
            min(r.start for r in upright),
            max(r.end for r in upright),
        )
        box = Box(xs[0], ys[0], xs[-1], ys[-1])
        inside = [word for word in words if box.holds(*word.middle)]
        if len(xs) < 3 or len(ys) < 2 or len(inside) < 2:
            continue
        if table := _table(_cells(xs, ys, level, upright, inside), xs, joiner):
            words = [word for word in words if not box.holds(*word.middle)]
            size = inside[0].size
            tables.append(Line([], [Chunk(box.left, box.right)], box.top + size, size, table=table))
    return sorted([*tables, *lines_of(words)], key=lambda line: line.baseline)


def _lattices(sheet: Sheet) -> list[tuple[list[Rule], list[Rule]]]:
    """Sets of level and upright rules that touch one another, the largest first."""
    if max(len(sheet.level_rules), len(sheet.upright_rules)) > _MOST_RULES * 5:
        return []
    level = sheet.level_rules
    groups: list[tuple[set[int], list[Rule]]] = []
    for rule in sheet.upright_rules:
        reach = range(
            bisect_left(level, (rule.start - _SLACK,)), bisect_left(level, (rule.end + _SLACK,))
        )
        touched = {n for n in reach if level[n].start - _SLACK <= rule.at <= level[n].end + _SLACK}
        if touched:
            own = [rule]
            for group in [group for group in groups if group[0] & touched]:
                groups.remove(group)
                touched |= group[0]
                own += group[1]
            groups.append((touched, own))
    found = [([level[n] for n in touched], own) for touched, own in groups]
    found = [one for one in found if max(map(len, one)) <= _MOST_RULES]
    return sorted(found, key=lambda one: -sum(rule.end - rule.start for rule in one[0]))


def _edges(places: list[float], first: float, last: float) -> list[float]:
    """A table may be open at its sides, and a double rule is one."""
    edges: list[float] = []
    for place in sorted([*places, first, last]):
        if not edges or place - edges[-1] > 1.5 * _SLACK:
            edges.append(place)
    return edges


def _borders(rules: list[Rule], edges: list[float], across: list[float]) -> set[tuple[int, int]]:
    """Each edge with the places along it at which it is drawn."""
    middles = [(one + other) / 2 for one, other in pairwise(across)]
    return {
        (max(bisect_right(edges, rule.at) - 1, 0), place)
        for rule in rules
        for place in range(bisect_left(middles, rule.start), bisect_right(middles, rule.end))
    }


def _cells(
    xs: list[float], ys: list[float], level: list[Rule], upright: list[Rule], words: list[Word]
) -> list[_Cell]:
    floors, walls = _borders(level, ys, xs), _borders(upright, xs, ys)
    height, width = len(ys) - 1, len(xs) - 1
    placed: dict[tuple[int, int], list[Word]] = defaultdict(list)
    x = y = 0.0
    for before, word in zip(words[:1] + words, words, strict=False):
        # A word that reaches over a rule may be drawn in pieces.
        is_touching = abs(word.left - before.right) < 0.1 * word.size and not word.follows_space
        if not (is_touching and word.baseline == before.baseline and word.text[0].islower()):
            x, y = word.middle
        placed[min(bisect_right(ys, y), height) - 1, min(bisect_right(xs, x), width) - 1].append(
            word
        )
    cells: list[_Cell] = []
    taken: set[tuple[int, int]] = set()
    for row, column in ((r, c) for r in range(height) for c in range(width)):
        if (row, column) in taken:
            continue
        ends = (c for c in range(column + 1, width) if (c, row) in walls or (row, c) in taken)
        columns = range(column, next(ends, width))
        if _keeps_to_columns([placed[row, c] for c in columns], xs[column + 1 : columns.stop]):
            columns = range(column, column + 1)
        below = (
            r
            for r in range(row + 1, height)
            if any((r, c) in floors for c in columns) or any((c, r) in walls for c in columns[1:])
        )
        rows = range(row, next(below, height))
        own = [(r, c) for r in rows for c in columns]
        taken.update(own)
        cells.append(_Cell(rows, columns, lines_of(word for at in own for word in placed[at])))
    return cells


def _keeps_to_columns(parts: list[list[Word]], edges: list[float]) -> bool:
    """Whether a row without upright rules still has a text of its own in several columns."""
    if sum(map(bool, parts)) < 2:
        return False
    chunks = [
        chunk for line in lines_of(w for part in parts for w in part) for chunk in line.chunks
    ]
    return not any(chunk.left + 1 < edge < chunk.right - 1 for chunk in chunks for edge in edges)


def _table(cells: list[_Cell], xs: list[float], joiner: Joiner) -> Table | None:
    filled = [cell for cell in cells if cell.lines]
    if len(filled) < max(2, len(cells) / 8) or len({cell.columns.start for cell in filled}) < 2:
        return None
    bands: dict[int, list[_Cell]] = defaultdict(list)
    for cell in filled:
        for row in cell.rows:
            bands[row].append(cell)
    ordered = [bands[row] for row in sorted(bands) if any(c.rows.start == row for c in bands[row])]
    if len(ordered) == 1 and 4 * len(filled) < 3 * len(cells):
        return None
    heads = _heads(ordered)
    rows: list[GridRow] = []
    for index, band in enumerate(ordered):
        parts = (
            [band]
            if index in heads
            else _parted(band, is_whole_body=len(ordered) <= len(heads) + 1)
        )
        if any(len(cell.lines) > _LONGEST_CELL for part in parts for cell in part):
            return None
        rows += (
            _row(part, len(xs) - 1, joiner)._replace(is_header=index in heads) for part in parts
        )
    if is_right_to_left(" ".join(cell for row in rows for cell in row.cells)):
        rows = [row._replace(cells=row.cells[::-1], indent=0) for row in rows]
    is_guessed = not any(line.is_bold for cell in ordered[0] for line in cell.lines)
    return Table(rows, [Chunk(*pair) for pair in pairwise(xs[1:])], xs[0], True, is_guessed)


def _heads(bands: list[list[_Cell]]) -> set[int]:
    """One frame may hold several tables, each with a title across it and columns of its own."""
    heads = set(range(_head_count(bands)))
    for index in range(len(heads) + 1, len(bands) - 2):
        before, title, after = (
            {cell.columns for cell in band} for band in bands[index - 1 : index + 2]
        )
        is_regrouped = (
            any(a != b and a.start in b for a in after for b in before) and len(before) > 1
        )
        if len(title) == 1 and len(next(iter(title))) > 2 and is_regrouped:
            heads.update(range(index + 1, index + _head_count(bands[index:])))
    return heads


def _head_count(bands: list[list[_Cell]]) -> int:
    """A title across the table counts too. Headers go on for as long as a merged cell does."""
    first = next((n for n, band in enumerate(bands) if len(band) > 1), 0)
    below = [cell.lines for band in bands[first + 1 : first + 3] for cell in band]
    if not names_columns([cell.lines for cell in bands[first]], below):
        return 0
    count = first + 1
    while count < min(len(bands) - 1, first + 4):
        upper, own = (
            bands[count - 1],
            [cell for cell in bands[count] if cell not in bands[count - 1]],
        )
        is_under = len(own) < len(bands[count]) or any(
            sum(cell.columns.start in one.columns for cell in own) > 1 for one in upper
        )
        if not is_under or any(is_amount(cell.lines[0].text) for cell in own):
            break
        count += 1
    return count


def _parted(band: list[_Cell], is_whole_body: bool) -> list[list[_Cell]]:
    """Rules may be drawn only around groups of rows, and then each line of figures is a row."""
    own = [cell for cell in band if len(cell.rows) == 1]
    stacks = [cell for cell in own if _is_stack(cell.lines)]
    tallest = max((len(cell.lines) for cell in own), default=0)
    is_even = len(own) > 1 and all(len(cell.lines) == tallest for cell in own)
    if len(stacks) > 1 or (stacks and (is_even or len(stacks[0].lines) > 2)):
        starts = [line for cell in stacks for line in cell.lines]
        starts += [line for line in own[0].lines if line.text.endswith((":", "："))]
    elif is_whole_body and len(own) > 1 and min(len(cell.lines) for cell in own) > 2:
        starts = min((cell.lines for cell in own), key=len)
    else:
        return [band]
    tops: list[float] = []
    for line in sorted(starts, key=lambda line: line.baseline):
        if not tops or line.baseline - tops[-1] > line.size:
            tops.append(line.baseline - 0.4 * line.size)
    parts = ([_part(cell, tops, n) for cell in band] for n in range(len(tops)))
    return [[cell for cell in part if cell.lines] for part in parts]


def _is_stack(lines: list[Line]) -> bool:
    """A long figure may also be wrapped in a narrow cell."""
    texts = [line.text for line in lines]
    is_wrapped = len(texts) == 2 and "," in texts[0] and len(texts[0]) > 8 > 2 * len(texts[1]) - 3
    return len(texts) > 1 and all(map(is_figure, texts)) and not is_wrapped


def _part(cell: _Cell, tops: list[float], index: int) -> _Cell:
    is_level = any(0 < cell.lines[0].baseline - top < 0.7 * cell.lines[0].size for top in tops)
    if len(cell.rows) > 1 or (
        len(cell.lines) == 1 and not (is_level and is_figure(cell.lines[0].text))
    ):
        return cell
    places = [max(bisect_right(tops, line.baseline) - 1, 0) for line in cell.lines]
    for n, line in reversed(list(enumerate(cell.lines[:-1]))):
        # A label's first line may stand above its figures.
        is_between = line.baseline - tops[places[n]] > line.size
        if is_between and cell.lines[n + 1].text[:1].islower():
            places[n] = places[n + 1]
    return cell._replace(
        lines=[one for one, at in zip(cell.lines, places, strict=True) if at == index]
    )


def _row(band: list[_Cell], width: int, joiner: Joiner) -> GridRow:
    texts = [""] * width
    for cell in band:
        text = cell_text(cell.lines, joiner)
        for column in cell.columns:
            texts[column] = text if column == cell.columns.start else Spanned(text)
    return GridRow(texts)
