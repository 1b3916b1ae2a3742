"""Which cells may be worked with together: those of one company, and of one of its statements."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from engine.evidence.tables.rows import Cell
from engine.figures.amounts import amount_of, could_be_same
from engine.figures.periods import period_named
from engine.figures.ratios import REVENUE, is_line, line_of
from engine.text.terms import coverage, terms

_OF_ANY_REPORT = re.compile(
    r"\.\w{2,4}$|10-?[KQ]\b|\d+|_|\b(?:and|annual|ar|accounts|co|company|consolidated|copy|corp(?:oration)?"
    r"|data|draft|earnings|final|financials?|first|fiscal|for|form|fourth|full|fy|group|h|half"
    r"|holdings|inc|income|interim|investor|letter|limited|ltd|of|plc|presentation|press|q"
    r"|quarter(?:ly)?|release|reports?|results|second|shareholders?|statements?|summary|the|third"
    r"|to|v|year)(?![a-z])|半?年度报告|第?[一二三四]季度报告|年报|股份|有限公司|集团|年",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"\b(?:consolidated|group|total)\b|合并|集团|[合总]计", re.IGNORECASE)
_NO_SEGMENT = re.compile(r"\b(?:statements?|operations|P ?& ?L|sheet ?\d)\b|利润表|损益", re.I)
_TOTAL = re.compile(r"^total\b|[总合]", re.IGNORECASE)


def place_of(cell: Cell) -> tuple[str, str]:
    """The same for one line and period, although a company may reword the line."""
    return line_of(cell) or cell.measure.casefold(), period_named(cell.period)


def owners(cells: Sequence[Cell]) -> dict[Cell, str]:
    """Whose figures each is, going by its document's title. One company's reports share a name."""
    names = {cell: _name_in(cell.row.quote.title) for cell in cells}
    known = {terms(name): name for name in sorted(names.values()) if terms(name)}
    only = next(iter(known.values())) if len(known) == 1 else ""
    return {cell: known.get(terms(name), only) for cell, name in names.items()}


def segments(cells: Iterable[Cell], asked: str = "") -> dict[Cell, str]:
    """The cells worth using, each with the segment that it is for, or "" for the whole.

    Where a document gives one line of its statement several times, the consolidated or else the
    largest statement counts, and any other only if it is asked about.
    """
    kept: dict[Cell, str] = {}
    documents: dict[tuple[int, str], list[Cell]] = {}
    for cell in sorted(cells, key=lambda cell: cell.row.quote.start):
        if line_of(cell):
            documents.setdefault((cell.row.quote.source, subject_of(cell)), []).append(cell)
        else:
            kept[cell] = ""
    for own in documents.values():
        kept |= _statements(own, asked)
    return kept


def subject_of(cell: Cell) -> str:
    """What its own row says that a line is of, as under "Year, Company, Revenue"."""
    return ", ".join(cell.names[:-1]) if line_of(cell) else ""


def segment_of(cell: Cell) -> str:
    """The name of its group, sheet or section, unless that could be any statement's."""
    section = "" if _WHOLE.search(cell.row.caption) else cell.row.quote.heading
    names = (cell.row.group.rstrip(":："), section.rpartition(" › ")[2])
    name = next((name for name in names if name and not is_line(name)), "")
    is_plain = _WHOLE.search(name) or _NO_SEGMENT.search(name) or name == cell.period
    return "" if is_plain else name


def _statements(cells: Sequence[Cell], asked: str) -> dict[Cell, str]:
    groups: dict[tuple[object, str], list[Cell]] = {}
    for cell in cells:
        groups.setdefault((_table_of(cell), cell.row.group), []).append(cell)
    main, *others = sorted(map(_once_each, groups.values()), key=_standing, reverse=True)
    # The groups of its own table are weighed one by one, and any other table as a whole.
    parts = [part for part in others if _table_of(part[0]) == _table_of(main[0])]
    tables: dict[object, list[Cell]] = {}
    for cell in (cell for part in others if part not in parts for cell in part):
        tables.setdefault(_table_of(cell), []).append(cell)
    together, apart = list(main), []
    for part in (*parts, *tables.values()):
        if _clashes([*together, *part]):
            apart += part
        else:
            together += part
    wanted = [c for c in apart if coverage(segment_of(c), asked) == 1]
    kept = dict.fromkeys(together, segment_of(main[0]) if apart else "")
    return kept | {cell: segment_of(cell) for cell in wanted}


def _table_of(cell: Cell) -> object:
    return cell.row.quote.heading, cell.row.caption, cell.row.headers


def _once_each(group: Sequence[Cell]) -> list[Cell]:
    """ "Total revenues" stands for "Net sales" above it."""
    totals_first = sorted(group, key=lambda cell: not _TOTAL.search(cell.names[-1]))
    chosen = {place_of(cell): cell for cell in reversed(totals_first)}.values()
    return [cell for cell in group if cell in chosen]


def _standing(group: Sequence[Cell]) -> tuple[bool, bool, Decimal]:
    row = group[0].row
    amounts = (amount_of(cell.figure) for cell in group if line_of(cell) == REVENUE)
    revenue = max((amount.value for amount in amounts if amount), default=Decimal(0))
    is_whole = _WHOLE.search(f"{row.group} {row.caption} {row.quote.heading}")
    return bool(revenue), bool(is_whole), revenue


def _clashes(cells: Sequence[Cell]) -> bool:
    first: dict[object, str] = {}
    return not all(
        could_be_same(first.setdefault(place_of(cell), cell.figure), cell.figure) for cell in cells
    )


def _name_in(title: str) -> str:
    bare = _OF_ANY_REPORT.sub(" ", _OF_ANY_REPORT.sub(" ", title))
    return " ".join(re.findall(r"[^\W_]+", bare))
