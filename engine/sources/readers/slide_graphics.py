"""The tables, charts and SmartArt of PowerPoint."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from engine.sources.document import Paragraph
from engine.sources.readers.office import is_on
from engine.sources.readers.slide_text import paragraphs_in, text_in
from engine.sources.tables.captions import Part
from engine.sources.tables.grid import Grid, GridRow, Spanned, plain_rows
from engine.sources.tables.headers import names_columns
from engine.sources.tables.number_formats import shown
from engine.text.characters import tidy
from engine.text.sentences import one_line


def table(element: Any) -> Grid:
    has_headers = any(is_on(one.get("firstRow")) for one in element.iterfind("{*}tblPr"))
    rows: list[GridRow] = []
    for row in element.iterfind("{*}tr"):
        cells: list[str] = []
        for place, cell in enumerate(row.iterfind("{*}tc")):
            if is_on(cell.get("hMerge")) and cells:
                cells.append(Spanned(cells[-1]))
            elif is_on(cell.get("vMerge")) and rows:
                cells += rows[-1].cells[place : place + 1]
            else:
                cells.append(" ".join(map(text_in, cell.iterfind("{*}txBody"))))
        is_bold = all(_is_bold(run) for run in row.iter("{*}r"))
        rows.append(GridRow(cells, is_header=not rows and (has_headers or is_bold)))
    return Grid(rows, plain_rows(rows), starts_with_headers=names_columns(rows))


def _is_bold(run: Any) -> bool:
    return any(is_on(one.get("b")) for one in run.iterfind("{*}rPr"))


def chart(root: Any) -> list[Part]:
    """Its titles, and a table of the values that the file keeps for drawing it."""
    titles = [_title(one) for one in (*root.findall("*/{*}title"), *root.findall("*/*/*/{*}title"))]
    caption = "; ".join(filter(None, dict.fromkeys(titles)))
    series = list(root.iter("{*}ser"))
    names = [" ".join(_points(one, "tx").values()) or "Value" for one in series]
    columns = [_by_category(one) for one in series]
    categories = dict.fromkeys(category for column in columns for category in column)
    rows = [GridRow([key[1], *(one.get(key, "") for one in columns)]) for key in categories]
    if not rows:
        return []
    rows.insert(0, GridRow(["", *names], is_header=True))
    return [Paragraph(caption), Grid(rows, plain_rows(rows), caption)]


def _title(title: Any) -> str:
    return " ".join([*map(text_in, title.iter("{*}rich")), *_points(title, "tx").values()])


def _by_category(series: Any) -> dict[tuple[int, str], str]:
    labels = _points(series, "cat") or _points(series, "xVal")
    _format_as_labelled(series)
    values = _points(series, "val") or _points(series, "yVal")
    return {(n, labels.get(n, str(n + 1))): value for n, value in values.items()}


def _format_as_labelled(series: Any) -> None:
    """The labels of the values may have a format of their own, such as 38% for 0.38."""
    for labels in [*series.findall("{*}dLbls"), *series.getparent().findall("{*}dLbls")][:1]:
        own = labels.find("{*}numFmt")
        is_shown = any(is_on(one.get("val")) for one in labels.iterfind("{*}showVal"))
        # Beside a pie's shares, the format is theirs.
        has_shares = any(is_on(one.get("val")) for one in labels.iterfind("{*}showPercent"))
        if own is not None and is_shown and not has_shares and not is_on(own.get("sourceLinked")):
            for point in series.iterfind("{*}val//{*}pt"):
                point.set("formatCode", own.get("formatCode", "General"))


def _points(holder: Any, name: str) -> dict[int, str]:
    """By their places. Of labels in several levels, the outer ones come first."""
    source = holder.find(f"{{*}}{name}")
    if source is None:
        return {}
    if (text := source.findtext("{*}v")) is not None:
        return {0: text}
    own, *outer = [_level(level) for level in source.iter("{*}lvl")] or [_level(source)]
    for level in outer:
        starts = {n: max((start for start in level if start <= n), default=-1) for n in own}
        own = {n: f"{level.get(starts[n], '')} {text}".strip() for n, text in own.items()}
    return own


def _level(source: Any) -> dict[int, str]:
    code = source.findtext(".//{*}formatCode")
    return {
        int(point.get("idx")): _shown(point.findtext("{*}v", ""), point.get("formatCode", code))
        for point in source.iter("{*}pt")
    }


def _shown(value: str, code: str | None) -> str:
    """Only numbers have a format."""
    with suppress(ValueError):
        if code:
            return shown(float(value), code)
    return one_line(tidy(value))


def diagram(root: Any) -> list[Part]:
    """Each of SmartArt's texts, followed by those below it."""
    points = {point.get("modelId"): point for point in root.iterfind("{*}ptLst/{*}pt")}
    children: dict[str, list[str]] = defaultdict(list)
    for link in sorted(root.iterfind("{*}cxnLst/*"), key=lambda one: int(one.get("srcOrd", 0))):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")].append(link.get("destId"))
    pending, parts = list(reversed(points)), list[Part]()
    while pending:
        if (point := points.pop(pending.pop(), None)) is not None:
            parts += [one for body in point.iterfind("{*}t") for one in paragraphs_in(body)]
            pending += reversed(children[point.get("modelId")])
    return parts
