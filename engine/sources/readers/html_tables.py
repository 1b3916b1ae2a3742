"""The cells of an HTML table, with merged ones expanded."""

import re
from copy import deepcopy

from lxml import etree

from engine.sources.marks import with_footnotes
from engine.sources.readers.html_roles import PART
from engine.sources.readers.html_tree import BLOCKS, own_rows, raw_text, rewrite, span_of, words
from engine.sources.tables.cells import is_amount
from engine.sources.tables.grid import GridRow, Spanned

_MOST_CELLS = 1_000_000
_WIDEST = 200  # columns
_LONGEST_LINE = 200  # characters
_LAYOUT = ("pre", "h1", "h2", "h3", "form")
_OUTSIDE_CELLS = etree.XPath(
    "(. | thead | tbody | tfoot | tr | */tr)/node()[normalize-space()][not(self::caption"
    " or self::thead or self::tbody or self::tfoot or self::tr or self::td or self::th)]"
)
_NOT_BOLD = etree.XPath(
    ".//text()[normalize-space()][not(ancestor::b or ancestor::strong"
    " or ancestor::*[contains(@style, 'bold') or contains(@style, 'weight:700')])]"
)
_INDENT = re.compile(
    r"(?:(?:padding|margin)-left:|text-indent:|padding: *(?:[^\s;]+ +){3}) *(-?\d*\.?\d+)(em|in)?"
)
_POINTS = {"em": 10, "in": 72}


def html_rows(table: etree._Element) -> list[GridRow]:
    """Empty for a table that only lays a page out, or that lists one thing's properties."""
    if _is_layout(table) or _OUTSIDE_CELLS(table) or _lists_properties(table):
        return []
    rows: list[GridRow] = []
    hanging: dict[int, tuple[int, str]] = {}  # by column: the row where a cell ends, and its text
    size = 0
    for number, row in enumerate(sorted(own_rows(table), key=_is_in_footer)):
        own = list(row.iterchildren("td", "th"))
        cells = {column: text for column, (end, text) in hanging.items() if number < end}
        column = 0
        for cell in own:
            while column in cells:
                column += 1
            text, end = with_footnotes(words(cell)), number + span_of(cell, "rowspan")
            for step in range(span_of(cell, "colspan")):
                cells[column] = Spanned(text) if step else text
                hanging[column] = end, cells[column]
                column += 1
        texts = [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]
        if (size := size + len(texts)) > _MOST_CELLS or len(texts) > _WIDEST:
            return []
        is_first = not any(len(above.texts) > 1 for above in rows[-3:]) and number < 4
        is_bold = is_first and not any(map(is_amount, texts)) and not _NOT_BOLD(row)
        rows.append(GridRow(texts, is_bold or _is_header(row), _indent(own[0]) if own else 0))
    return rows


def _has_headers(table: etree._Element) -> bool:
    return any(len(row.findall("th")) > 1 for row in own_rows(table)[:1])


def _is_layout(table: etree._Element) -> bool:
    if table.get("role") == "presentation":
        return True
    # E-mails lay out columns with <th> too, each around a table.
    if _has_headers(table) and own_rows(table)[0].find(".//table") is None:
        return False
    return any(True for _ in table.iterdescendants("table", *_LAYOUT))


def tables_apart(table: etree._Element) -> list[tuple[str, etree._Element]]:
    """Takes those with headers out of the cells of a table of data, each with its row's name."""
    inner = [one for one in table.iterdescendants("table") if _has_headers(one)]
    if not inner or _is_layout(table) or _OUTSIDE_CELLS(table) or _lists_properties(table):
        return []
    own = [
        (one, next(one.iterancestors("tr"), table))
        for one in inner
        if next(one.iterancestors("table")) is table
    ]
    apart = [deepcopy(one) for one, _ in own]
    for one, _ in own:
        rewrite(one)
    return [(words(row[0]), one) for (_, row), one in zip(own, apart, strict=True)]


def is_one_line(cell: etree._Element) -> bool:
    """Whether it holds one short paragraph and nothing else."""
    if len(cell) != 1 or cell[0].tag not in ("p", "div") or cell[0].get(PART):
        return False
    return len(raw_text(cell)) <= _LONGEST_LINE and not any(
        one.tag in BLOCKS for one in cell[0].iterdescendants()
    )


def _lists_properties(table: etree._Element) -> bool:
    rows = ([cell.tag for cell in row.iterchildren("td", "th")] for row in own_rows(table))
    return all(tags == ["th", "td"] for tags in rows if len(tags) > 1)


def _is_in_footer(row: etree._Element) -> bool:
    return any(True for _ in row.iterancestors("tfoot"))


def _is_header(row: etree._Element) -> bool:
    parent = row.getparent()
    if parent is not None and parent.tag == "thead":
        return True
    has_data = any(raw_text(cell).strip() for cell in row.iterchildren("td"))
    return row.find("th") is not None and not has_data


def _indent(cell: etree._Element) -> float:
    """In points, roughly."""
    styles = ";".join(element.get("style", "") for element in cell.iter()).lower()
    words = raw_text(cell).lstrip(" \t\n")
    spaces = len(words) - len(words.lstrip())
    return 3 * spaces + sum(float(n) * _POINTS.get(unit, 1) for n, unit in _INDENT.findall(styles))
