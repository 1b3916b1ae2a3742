"""The cells of an HTML table, with merged ones expanded."""

import re

from lxml import etree

from engine.sources.marks import with_footnotes
from engine.sources.readers.html_tree import raw_text, words
from engine.sources.tables.cells import is_amount
from engine.sources.tables.grid import GridRow, Spanned

_MOST_CELLS = 1_000_000
_WIDEST = 200  # columns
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
    for number, row in enumerate(sorted(table.iter("tr"), key=_is_in_footer)):
        own = list(row.iterchildren("td", "th"))
        cells = {column: text for column, (end, text) in hanging.items() if number < end}
        column = 0
        for cell in own:
            while column in cells:
                column += 1
            text, end = with_footnotes(words(cell)), number + _span(cell, "rowspan")
            for step in range(_span(cell, "colspan")):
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


def _is_layout(table: etree._Element) -> bool:
    if table.get("role") == "presentation" or table.find(".//table") is not None:
        return True
    first = table.find(".//tr")
    has_headers = first is not None and len(first.findall("th")) > 1
    return not has_headers and any(True for _ in table.iterdescendants(*_LAYOUT))


def _lists_properties(table: etree._Element) -> bool:
    rows = ([cell.tag for cell in row.iterchildren("td", "th")] for row in table.iter("tr"))
    return all(tags == ["th", "td"] for tags in rows if len(tags) > 1)


def _is_in_footer(row: etree._Element) -> bool:
    return any(True for _ in row.iterancestors("tfoot"))


def _is_header(row: etree._Element) -> bool:
    parent = row.getparent()
    if parent is not None and parent.tag == "thead":
        return True
    has_data = any(raw_text(cell).strip() for cell in row.iterchildren("td"))
    return row.find("th") is not None and not has_data


def _span(cell: etree._Element, name: str) -> int:
    written = cell.get(name, "").strip()[:4]
    return max(int(written), 1) if written.isdecimal() else 1


def _indent(cell: etree._Element) -> float:
    """In points, roughly."""
    styles = ";".join(element.get("style", "") for element in cell.iter()).lower()
    words = raw_text(cell).lstrip(" \t\n")
    spaces = len(words) - len(words.lstrip())
    return 3 * spaces + sum(float(n) * _POINTS.get(unit, 1) for n, unit in _INDENT.findall(styles))
