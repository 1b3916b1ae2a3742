"""Lifts the tables out of a PDF's columns, and follows them over page breaks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from engine.sources.readers.hyphens import Joiner
from engine.sources.readers.pdf.lines import line_of
from engine.sources.readers.pdf.values import Column, Line, Table
from engine.sources.readers.pdf.word_tables import Found, further_rows, word_tables
from engine.sources.tables import aligned
from engine.sources.tables.aligned import Chunk
from engine.sources.tables.captions import CONTINUED, PAGE_MARK
from engine.sources.tables.cells import are_periods, is_amount, is_figure
from engine.sources.tables.grid import GridRow

_LINE_HEIGHT = 1.15  # type sizes
_MOST_AROUND = 6  # lines
_LONGEST_GROUP = 50  # characters


def lift_tables(columns: Sequence[Column], joiner: Joiner) -> None:
    """Puts one line in place of each table, and gives a table the rest of it as its `sequel`."""
    before: Column | None = None
    for column in columns:
        if column.is_aside or not before or before.page < column.page - 1:
            column.lines = _with_tables(column.lines, None, joiner)
        else:
            _lift_after(before, column, joiner)
        before = before if column.is_aside else column


def _lift_after(before: Column, column: Column, joiner: Joiner) -> None:
    ending = list(takewhile(lambda line: not line.table, reversed(before.lines)))[::-1]
    last = before.lines[-len(ending) - 1] if len(ending) < len(before.lines) else None
    # The name of a group may be left behind by its rows. Notes are in smaller type.
    names = list(takewhile(_names_group, ending[:2]))
    rest = [line for line in ending[len(names) :] if last and line.size > 0.9 * last.size]
    earlier = last.table if last and _are_furniture(rest, []) else None
    if not earlier and before.page < column.page:
        _take_headers(before, column)
    column.lines = _with_tables(column.lines, earlier, joiner)
    if earlier and earlier.sequel:
        indent = earlier.sequel.rows[0].indent if earlier.sequel.rows else 0
        empty = [""] * len(earlier.columns)
        earlier.rows += [
            GridRow([line.text, *empty], indent=indent and line.left) for line in names
        ]
        before.lines = [line for line in before.lines if line not in names]


def _names_group(line: Line) -> bool:
    return line.text.endswith((":", "：")) and len(line.text) < _LONGEST_GROUP and not line.level


def _are_furniture(lines: Sequence[Line], caption: Sequence[Line]) -> bool:
    """Whether they are only what a page break brings, such as a repeated title."""
    said = " ".join(line.text for line in caption).lower()
    return len(lines) <= _MOST_AROUND and all(
        not line.table
        and (
            PAGE_MARK.fullmatch(line.text)
            or CONTINUED.search(line.text)
            or line.text.lower() in said
            or line.text.lower().startswith(("see accompanying", "the accompanying"))
        )
        for line in lines
    )


def _with_tables(lines: list[Line], earlier: Table | None, joiner: Joiner) -> list[Line]:
    lifted: list[Line] = []
    for (may_be_rows, is_code), group in groupby(
        lines, lambda one: (_may_be_row(one), one.is_code)
    ):
        run, floor = list(group), 0
        found: list[Found] = []
        if is_code:  # a statement may be typed in Courier
            found = [one for one in _of_figures(run, None) if are_periods(one.table.rows[0].cells)]
        elif may_be_rows and any(len(line.chunks) > 1 for line in run):
            run = _parted_at_tabs(run)
            is_first = earlier and _are_furniture(lifted, earlier.above)
            found = _found(run, earlier if is_first else None, joiner)
        for start, end, table in found:
            lifted += [*run[floor:start], _standing_for(table, run[start:end])]
            floor = end
        lifted += run[floor:]
    for index, line in enumerate(lifted):
        if line.table:
            line.table.above = lifted[max(index - _MOST_AROUND, 0) : index]
            if earlier and _are_furniture(lifted[:index], earlier.above):
                _carry_on(earlier, line.table)
    return lifted


def _standing_for(table: Table, lines: list[Line]) -> Line:
    span = Chunk(min(line.left for line in lines), max(line.right for line in lines))
    return Line([], [span], lines[0].baseline, lines[-1].size, table=table)


def _parted_at_tabs(lines: list[Line]) -> list[Line]:
    """A full cell leaves little more than a space, but the next starts where those above it do."""
    starts = Counter(round(chunk.left) for line in lines for chunk in line.chunks[1:])
    if starts:
        pairs = (pair for line in lines for pair in pairwise(line.words))
        narrow = (b for a, b in pairs if 0.4 < (b.left - a.right) / b.size < 0.8)
        starts.update(round(word.left) for word in narrow if round(word.left) in starts)
    tabs = {start for start, count in starts.items() if count > 1}
    return [line_of(line.words, tabs) for line in lines] if tabs else lines


def _may_be_row(line: Line) -> bool:
    return not (line.table or line.level or line.is_navigation or line.is_code)


def _found(lines: list[Line], earlier: Table | None, joiner: Joiner) -> list[Found]:
    """Where two ways of reading want the same lines, the surer has them."""
    figures, words = list(_of_figures(lines, earlier)), list(word_tables(lines, joiner))
    wordy = [one for one in words if _is_wordy(one.table.rows[1:]) or _goes_further(one, figures)]
    rest = _rest(lines, earlier, joiner) if earlier else []
    is_rest_surer = earlier and earlier.is_by_gutters
    chosen: list[Found] = []
    for one in [*(rest if is_rest_surer else ()), *wordy, *figures, *rest, *words]:
        if all(one.end <= other.start or other.end <= one.start for other in chosen):
            chosen.append(one)
    return sorted(chosen, key=lambda one: one.start)


def _rest(lines: list[Line], earlier: Table, joiner: Joiner) -> list[Found]:
    """Bold type at the top shows that other headers follow, unless they are the same ones."""
    start = len(list(takewhile(lambda line: _are_furniture([line], earlier.above), lines)))
    found = further_rows(lines, start, earlier, joiner) if start < len(lines) else None
    if not found or (lines[start].is_bold and len(lines[start].chunks) > 1):
        return []
    return [found] if earlier.is_by_gutters or earlier.is_ruled else []


def _goes_further(table: Found, figures: list[Found]) -> bool:
    """Whether it has rows that the one table of figures within it leaves out."""
    within = [one for one in figures if one.start < table.end and table.start < one.end]
    return len(within) == 1 and within[0].start == table.start and within[0].end + 1 < table.end


def _is_wordy(rows: Sequence[GridRow]) -> bool:
    """Whether figures are too few to find its rows by, or come only after a row of words."""
    valued = [row.cells[1:] for row in rows if row.cells[0] and any(row.cells[1:])]
    counted = [any(map(is_amount, cells)) for cells in valued]
    texts = [cell for cells in valued for cell in cells if cell]
    words = sum(not is_figure(text) and not any(map(str.isdigit, text)) for text in texts)
    return 3 * sum(counted) < 2 * len(counted) or 2 * words > len(texts) + 1


def _aligned(lines: Sequence[Line]) -> list[aligned.Line]:
    return [aligned.Line(line.chunks, line.baseline, _LINE_HEIGHT * line.size) for line in lines]


def _of_figures(lines: list[Line], earlier: Table | None) -> Iterator[Found]:
    for piece in aligned.aligned_tables(_aligned(lines)):
        rows, columns = [GridRow(piece.headers, is_header=True), *piece.rows], piece.columns
        if not piece.headers:
            if not earlier or not _are_furniture(lines[: piece.start], earlier.above):
                continue
            columns = earlier.columns
            rows = aligned.carried_on(piece, columns, slack=0.6 * lines[piece.start].size)
        if rows:
            yield Found(piece.start, piece.end, Table(rows, columns, lines[piece.start].left))


def _carry_on(earlier: Table, table: Table) -> None:
    """Makes it the sequel, if it repeats the headers, or has none and the same columns."""
    if len(table.columns) != len(earlier.columns):
        return
    heads = [row.cells[1:] for row in earlier.heads]
    repeated = len(list(takewhile(lambda row: row.cells[1:] in heads, table.rows)))
    pairs = zip(table.columns, earlier.columns, strict=True)
    is_like = all(abs((a.right - a.left) - (b.right - b.left)) < 4 for a, b in pairs)
    is_headless = not table.rows[0].is_header or (table.has_guessed_headers and is_like)
    if repeated or (is_headless and (is_like or not table.is_ruled)):
        table.heads, table.above = earlier.heads, earlier.above
        table.rows = [row._replace(is_header=False) for row in table.rows[repeated:]]
        earlier.sequel, table.is_sequel = table, True


def _take_headers(before: Column, column: Column) -> None:
    """A page break may part a table from its headers, which then move down to it."""
    left = list(takewhile(_may_be_row, reversed(before.lines[-_MOST_AROUND:])))[::-1]
    own = list(takewhile(_may_be_row, column.lines))
    if not left or not own or len(left[-1].chunks) < 2:
        return
    if (first := next(aligned.aligned_tables(_aligned(own)), None)) is None or first.headers:
        return
    shift = own[0].baseline - 1.5 * own[0].size - left[-1].baseline
    moved = [line._replace(top=line.top + shift) for line in _aligned(left)]
    for whole in aligned.aligned_tables([*moved, *_aligned(own)]):
        if whole.headers and whole.start < len(left) and whole.end == len(left) + first.end:
            for line in left[whole.start :]:
                line.baseline += shift
            column.lines[:0] = left[whole.start :]
            del before.lines[whole.start - len(left) :]
