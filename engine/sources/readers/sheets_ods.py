"""OpenDocument spreadsheets, which store each value's text as it was shown."""

import re
from collections.abc import Iterator
from typing import Any

from engine.sources.readers.colours import WHITE
from engine.sources.readers.odf_styles import (
    Settings,
    Styles,
    colour_of,
    is_bold,
    is_struck,
    settings_of,
    shift_of,
    space_of,
)
from engine.sources.readers.office import Package, local_name, refuse_encrypted
from engine.sources.readers.sheet_cells import (
    WHOLE_SHEET,
    Box,
    Font,
    Sheet,
    box_at,
    inked,
    refuse_over,
)
from engine.sources.tables.number_formats import is_met, with_sign_and_scale

_ROWS, _COLUMNS = WHOLE_SHEET.bottom + 1, WHOLE_SHEET.right + 1
_FORMATS = tuple(f"{kind}-style" for kind in ("number", "currency", "percentage", "date", "text"))
_SHEET_NAME = re.compile(r"(?:'[^']*'|[^\s:.'])*\.")
_DATE_IN_DIGITS = re.compile(r"\d+(?:[-./]\d+){2}")


def ods_sheets(package: Package) -> Iterator[Sheet]:
    refuse_encrypted(package)
    reader = _Reader()
    styles = ("font-face", "style", *_FORMATS)
    for element in package.stream("styles.xml", *styles) if "styles.xml" in package else ():
        reader.add_style(element)
    tags = ("table-column", "table-row", "shapes", "conditional-format", "table")
    for element in package.stream("content.xml", *styles, *tags):
        match local_name(element):
            case "table-column":
                reader.add_column(settings_of(element))
            case "table-row":
                reader.add_row(element)
            case "shapes":
                reader.add_boxes(element)
            case "conditional-format":
                reader.add_condition(settings_of(element))
            case "table":
                yield reader.finished(settings_of(element))
            case _:
                reader.add_style(element)


def _repeats(settings: Settings, name: str) -> int:
    return max(int(settings.get(f"number-{name}", 1)), 1)


class _Reader:
    def __init__(self) -> None:
        self.styles = Styles()
        self._sheet, self._row = Sheet(""), 0
        self._column_styles: list[str] = []
        self._formats: dict[str, list[Settings]] = {}

    def add_style(self, element: Any) -> None:
        self.styles.add([element])
        if local_name(element) in _FORMATS:
            self._formats[settings_of(element).get("name", "")] = [*map(settings_of, element)]

    def _format_colour(self, style: Settings, value: float) -> str:
        """A number format hands a value on to the first other one whose condition it meets."""
        parts = self._formats.get(style.get("data-style-name", ""), [])
        for part in parts:
            if is_met(part.get("condition", "").removeprefix("value()"), value):
                parts = self._formats.get(part.get("apply-style-name", ""), [])
                break
        return next((part["color"] for part in parts if "color" in part), "")

    def add_condition(self, condition: Settings) -> None:
        ranges = _SHEET_NAME.sub("", condition.get("target-range-address", ""))
        self._sheet.recoloured += map(box_at, ranges.split())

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
                name = own.get("style-name") or row.get("default-cell-style-name")
                # Equal cells are stored once, although each column may give its own a style.
                for number in columns[:_COLUMNS]:
                    by_column = "".join(self._column_styles[number : number + 1]) or "Default"
                    style = self.styles.named(name or by_column, "table-cell")
                    if not self._add_cell(cell, own, style, rows, number):
                        break

    def _add_cell(
        self, cell: Any, own: Settings, style: Settings, rows: range, column: int
    ) -> bool:
        """Whether it has text."""
        sheet, runs = self._sheet, self._shown(cell, own, style)
        sheet.comments += cell.find("{*}annotation") is not None
        self.add_boxes(cell)
        if not runs and "formula" in own and "value-type" not in own:
            sheet.uncalculated.append((rows.start, column))
        if not any(text.strip() for text, _ in runs):
            return False
        refuse_over(sheet.cells + len(rows))
        down, across = (_repeats(own, f"{side}-spanned") - 1 for side in ("rows", "columns"))
        indent = float(re.sub(r"[^\d.]", "", style.get("margin-left", "")) or 0)
        if "value" in own or "date-value" in own:
            runs = inked(runs, self._format_colour(style, float(own.get("value", 1))))
        for row in rows:
            sheet.add(row, column, runs, indent, _fill(cell, style))
            if down or across:
                sheet.merged.append(Box(row, column, row + down, column + across))
        return True

    def add_boxes(self, holder: Any) -> None:
        for shape in holder:
            if local_name(shape) not in ("annotation", "p"):
                if settings_of(shape).get("table-background") == "true":
                    self._sheet.recoloured.append(WHOLE_SHEET)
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


def _fill(cell: Any, style: Settings) -> str:
    """Unknown where a condition or a link changes the colours."""
    if "is-conditional" in style or cell.find(".//{*}a") is not None:
        return ""
    return style.get("background-color", WHITE).replace("transparent", WHITE)


def _font(style: Settings) -> Font:
    name = style.get("font-family", "")
    return Font(name, is_bold(style), is_struck(style), shift_of(style), colour_of(style))
