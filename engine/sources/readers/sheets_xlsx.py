"""Excel's workbooks since 2007. They are read as a stream, since one sheet may be very large."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from xlrd.formatting import excel_default_palette_b8

from engine.sources.readers.colours import WHITE, from_rgb
from engine.sources.readers.office import RELATION_ID, Package, is_on, local_name
from engine.sources.readers.office_runs import SHIFTS
from engine.sources.readers.sheet_cells import WHOLE_SHEET, Box, Font, Sheet, box_at, inked, place
from engine.sources.tables.number_formats import built_in, colour_in, shown

_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")

Text = list[tuple[str, Font | None]]
"""A run without a font has that of its cell."""


class _Style(NamedTuple):
    font: Font = Font()
    number_format: str = "General"
    indent: float = 0
    fill: str = ""


class _Palette:
    def __init__(self, styles: Any, theme: Any) -> None:
        usual = [from_rgb(one) for one in excel_default_palette_b8]
        own = [f"#{one.get('rgb', '')[-6:]}" for one in styles.iterfind(".//{*}rgbColor")]
        self._colours = {("indexed", str(n)): one for n, one in enumerate(own or usual[:8] + usual)}
        for number, name in enumerate(_THEME):
            for one in theme.iterfind(f"*/{{*}}clrScheme/{{*}}{name}/*"):
                self._colours["theme", str(number)] = f"#{one.get('lastClr') or one.get('val')}"

    def colour(self, element: Any) -> str:
        if element is None or is_on(element.get("auto")):
            return ""
        named = (self._colours.get(setting) for setting in element.items())
        colour = next(filter(None, named), element.get("rgb") and f"#{element.get('rgb')[-6:]}")
        tint = round(float(element.get("tint", 0)), 2)
        return f"{colour} tinted by {tint}" if colour and tint else colour or ""

    def fill(self, element: Any) -> str:
        if element.find("{*}gradientFill") is not None:
            return ""
        pattern = _setting(element, "patternFill", "patternType") or "none"
        if pattern == "solid":
            return self.colour(element.find("*/{*}fgColor"))
        return WHITE if pattern == "none" else ""


def xlsx_sheets(package: Package) -> Iterator[Sheet]:
    name = package.related("", "officeDocument")[0]
    root, relations = package.tree(name), package.relations(name)
    book = _Book(package, name, root)
    for listed in root.findall("{*}sheets")[0]:
        sheet = Sheet(listed.get("name", ""), listed.get("state", "visible") != "visible")
        part = relations.get(listed.get(RELATION_ID))
        if part and part.kind == "worksheet" and not sheet.is_hidden:
            book.fill(sheet, part.target)
        yield sheet


class _Book:
    def __init__(self, package: Package, name: str, root: Any) -> None:
        self._package = package
        styles = package.related_tree(name, "styles")
        self._palette = _Palette(styles, package.related_tree(name, "theme"))
        self._styles = dict(enumerate(_styles(styles, self._palette)))
        self._strings = [
            _text(string, self._palette)
            for part in package.related(name, "sharedStrings")
            for string in package.stream(part, "si")
        ]
        self._from_1904 = is_on(_setting(root, "workbookPr", "date1904"))
        # Scripts leave the sums to Excel, and some store 0 for each meanwhile.
        self._is_from_script = is_on(_setting(root, "calcPr", "fullCalcOnLoad"))

    def fill(self, sheet: Sheet, part: str) -> None:
        row = -1
        tags = ("col", "row", "mergeCell", "conditionalFormatting")
        for element in self._package.stream(part, *tags):
            name = local_name(element)
            if name == "row":
                row = int(float(element.get("r", row + 2))) - 1
                self._add_row(sheet, row, element)
            elif name == "mergeCell":
                sheet.merged.append(box_at(element.attrib["ref"]))
            elif name == "conditionalFormatting":
                ranges = element.get("sqref") or element.findtext("{*}sqref", "")
                sheet.recoloured += map(box_at, ranges.split())
            elif name == "col" and _is_hidden(element, "width"):
                first, last = (int(element.get(end)) - 1 for end in ("min", "max"))
                sheet.hidden_columns.update(range(max(first, 0), min(last, WHOLE_SHEET.right) + 1))
        sheet.recoloured += self._styled_ranges(part)
        sheet.comments = len(self._package.related_tree(part, "comments").findall("*/{*}comment"))
        drawing = self._package.related_tree(part, "drawing")
        sheet.charts = len(drawing.findall(".//{*}chart"))
        for line in drawing.iterfind(".//{*}txBody/{*}p"):
            sheet.boxes.append("".join(run.text or "" for run in line.iter("{*}t")))

    def _styled_ranges(self, part: str) -> Iterator[Box]:
        package = self._package
        if package.related(part, "image"):  # the sheet's background; other pictures are in drawings
            yield WHOLE_SHEET
        for table in map(package.tree, package.related(part, "table")):
            if _setting(table, "tableStyleInfo", "name") or table.get("headerRowDxfId"):
                yield box_at(table.get("ref", ""))
        for pivot in map(package.tree, package.related(part, "pivotTable")):
            yield box_at(_setting(pivot, "location", "ref"))

    def _add_row(self, sheet: Sheet, row: int, element: Any) -> None:
        if _is_hidden(element, "ht"):
            sheet.hidden_rows.add(row)
        column = -1
        for cell in element:
            column = place(address)[1] if (address := cell.get("r")) else column + 1
            if not len(cell):
                continue
            held = {local_name(child): child.text for child in cell}
            stored, kind = held.get("v") or "", cell.get("t", "n")
            is_unset = stored == "0" and self._is_from_script
            if (is_unset or not (stored or kind == "str")) and "f" in held:
                sheet.uncalculated.append((row, column))
                continue
            style = self._styles.get(int(cell.get("s") or 0), _Style())
            text = self._shown(cell, kind, stored, style.number_format)
            runs = [(run, font or style.font) for run, font in text]
            colour = colour_in(style.number_format, float(stored) if stored and kind == "n" else "")
            sheet.add(row, column, inked(runs, colour), style.indent, style.fill)

    def _shown(self, cell: Any, kind: str, stored: str, number_format: str) -> Text:
        if kind == "inlineStr" or (stored and kind == "s"):
            runs = (
                self._strings[int(stored)]
                if kind == "s"
                else _text(cell.find("{*}is"), self._palette)
            )
            if len(runs) == 1:
                return [(shown(runs[0][0], number_format), runs[0][1])]
            return runs
        value: object = _unescaped(stored)
        if stored and kind == "n":
            value = float(stored)
        elif stored and kind == "b":
            value = is_on(stored)
        elif kind == "d" and "-" in stored:
            value = datetime.fromisoformat(stored).replace(tzinfo=None)
        return [(shown(value, number_format, self._from_1904), None)]


def _setting(element: Any, child: str, name: str, default: str = "") -> str:
    found = element.find(f"{{*}}{child}")
    return "" if found is None else str(found.get(name, default))


def _is_hidden(element: Any, size: str) -> bool:
    return is_on(element.get("hidden")) or float(element.get(size) or 1) == 0


def _styles(root: Any, palette: _Palette) -> Iterator[_Style]:
    fonts = dict(enumerate(_font(one, palette) for one in root.iterfind("{*}fonts//{*}font")))
    fills = dict(enumerate(map(palette.fill, root.iterfind("{*}fills//{*}fill"))))
    own = {one.get("numFmtId"): one.get("formatCode") for one in root.iterfind("{*}numFmts/*")}
    for style in root.iterfind("{*}cellXfs/{*}xf"):
        key = style.get("numFmtId", "0")
        yield _Style(
            fonts.get(int(style.get("fontId", 0)), Font()),
            own.get(key) or built_in(int(key)),
            float(_setting(style, "alignment", "indent") or 0),
            fills.get(int(style.get("fillId", 0)), ""),
        )


def _font(element: Any, palette: _Palette) -> Font:
    return Font(
        _setting(element, "name", "val") or _setting(element, "rFont", "val"),
        is_on(_setting(element, "b", "val", "1")),
        is_on(_setting(element, "strike", "val", "1")),
        SHIFTS.get(_setting(element, "vertAlign", "val"), 0),
        palette.colour(element.find("{*}color")),
    )


def _text(string: Any, palette: _Palette) -> Text:
    """Without the phonetic readings that Japanese Excel stores beside it."""
    text: Text = []
    for run in () if string is None else (string, *string.iterfind("{*}r")):
        if written := run.findtext("{*}t"):
            font = run.find("{*}rPr")
            text.append((_unescaped(written), None if font is None else _font(font, palette)))
    return text


def _unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text)
