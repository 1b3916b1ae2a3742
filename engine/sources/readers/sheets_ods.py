"""OpenDocument spreadsheets, which store each value's text as it was shown."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from engine.sources.readers.odf_styles import (
    Settings,
    Styles,
    is_bold,
    is_struck,
    settings_of,
    shift_of,
    space_of,
)
from engine.sources.readers.office import Package, local_name, refuse_encrypted
from engine.sources.readers.sheet_cells import Box, Font, Sheet, refuse_over
from engine.sources.tables.number_formats import with_sign_and_scale

_ROWS, _COLUMNS = 1_048_576, 16_384
_DATE_IN_DIGITS = re.compile(r"\d+(?:[-./]\d+){2}")


def ods_sheets(package: Package) -> Iterator[Sheet]:
    refuse_encrypted(package)
    reader = _Reader()
    if "styles.xml" in package:
        reader.styles.add(package.stream("styles.xml", "font-face", "style"))
    tags = ("font-face", "style", "table-column", "table-row", "shapes", "table")
    for element in package.stream("content.xml", *tags):
        match local_name(element):
            case "font-face" | "style":
                reader.styles.add([element])
            case "table-column":
                reader.add_column(settings_of(element))
            case "table-row":
                reader.add_row(element)
            case "shapes":
                reader.add_boxes(element)
            case "table":
                yield reader.finished(settings_of(element))


def _repeats(settings: Settings, name: str) -> int:
    return max(int(settings.get(f"number-{name}", 1)), 1)


class _Reader:
    def __init__(self) -> None:
        self.styles = Styles()
        self._sheet, self._row = Sheet(""), 0
        self._column_styles: list[str] = []

    def finished(self, table: Settings) -> Sheet:
        sheet = self._sheet
        sheet.name = table.get("name", "")
        sheet.is_hidden = (
            self.styles.named(table.get("style-name", ""), "table").get("display") == "false"
        )
        self._sheet, self._row, self._column_styles = Sheet(""), 0, []
        return sheet

    def add_column(self, column: Settings) -> None:
        start = len(self._column_styles)
        numbers = range(start, min(start + _repeats(column, "columns-repeated"), _COLUMNS))
        self._column_styles += [column.get("default-cell-style-name", "")] * len(numbers)
        if column.get("visibility", "visible") != "visible":
            self._sheet.hidden_columns.update(numbers)

    def add_row(self, element: Any) -> None:
        row = settings_of(element)
        rows = range(self._row, min(self._row + _repeats(row, "rows-repeated"), _ROWS))
        self._row, column = rows.stop, 0
        if row.get("visibility", "visible") != "visible":
            self._sheet.hidden_rows.update(rows)
        for cell in element:
            own = settings_of(cell)
            columns = range(column, column := column + _repeats(own, "columns-repeated"))
            if local_name(cell) == "table-cell" and (
                len(cell) or own.keys() & {"value-type", "formula"}
            ):
                by_column = "".join(self._column_styles[columns.start : columns.start + 1])
                name = own.get("style-name") or row.get("default-cell-style-name") or by_column
                self._add_cell(cell, own, self.styles.named(name, "table-cell"), rows, columns)

    def _add_cell(
        self, cell: Any, own: Settings, style: Settings, rows: range, columns: range
    ) -> None:
        sheet, runs = self._sheet, self._shown(cell, own, style)
        sheet.comments += cell.find("{*}annotation") is not None
        self.add_boxes(cell)
        if not runs and "formula" in own and "value-type" not in own:
            sheet.uncalculated.append((rows.start, columns.start))
        if not any(text.strip() for text, _ in runs):
            return
        refuse_over(sheet.cells + len(rows) * len(columns))
        down, across = (_repeats(own, f"{side}-spanned") - 1 for side in ("rows", "columns"))
        indent = float(re.sub(r"[^\d.]", "", style.get("margin-left", "")) or 0)
        for row, column in product(rows, columns):
            sheet.add(row, column, runs, indent)
            if down or across:
                sheet.merged.append(Box(row, column, row + down, column + across))

    def add_boxes(self, holder: Any) -> None:
        for shape in holder:
            if local_name(shape) not in ("annotation", "p"):
                self._sheet.charts += len(shape.findall("{*}object"))
                self._sheet.boxes += ["".join(line.itertext()) for line in shape.iter("{*}p")]

    def _shown(self, cell: Any, own: Settings, style: Settings) -> list[tuple[str, Font]]:
        runs: list[tuple[str, Font]] = []
        for line in cell.iterfind("{*}p"):
            runs += [("\n", Font())] * bool(runs) + list(self._runs(line, style))
        if own.get("value-type", "string") == "string" and runs:
            return runs
        stored = (own.get(f"{kind}value") for kind in ("", "date-", "time-", "boolean-", "string-"))
        text = "".join(text for text, _ in runs) if runs else next(filter(None, stored), "")
        if "value" in own:
            text = with_sign_and_scale(text, float(own["value"]))
        elif "date-value" in own:
            text = _unambiguous(text, own["date-value"][:10])
        return [(text, _font(style))] if text else []

    def _runs(self, element: Any, style: Settings) -> Iterator[tuple[str, Font]]:
        font = _font(style)
        yield element.text or "", font
        for child in element:
            if space := space_of(child):
                yield space, font
            else:
                yield from self._runs(child, style | self.styles.of(child, "text"))
            yield child.tail or "", font


def _unambiguous(text: str, day: str) -> str:
    """01/02/25 is in the order of its writer's country, and Feb-25 would read as a day."""
    text = _DATE_IN_DIGITS.sub(day, text, 1)
    year = day[:4]
    return text if year in text else re.sub(rf"(?<=\D){re.escape(year[2:])}$", year, text)


def _font(style: Settings) -> Font:
    return Font(style.get("font-family", ""), is_bold(style), is_struck(style), shift_of(style))
