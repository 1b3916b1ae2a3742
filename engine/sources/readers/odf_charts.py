"""The values of an OpenDocument chart, whose table has 0.38 where the chart shows 38%."""

import re
from typing import Any

from engine.sources.readers.odf_styles import Styles, settings_of
from engine.sources.readers.odf_tables import own_parts

_RANGE = re.compile(r"\$([A-Z])\$(\d+)")


def write_values(root: Any, table: Any) -> None:
    """Changes the cells of `table` to what the chart shows."""
    ranges = [
        _RANGE.findall(settings_of(one).get("values-cell-range-address", ""))
        for one in _in_percent(root)
    ]
    for number, row in enumerate(own_parts(table, "table-row"), 1):
        for place, cell in enumerate(row):
            value, line = settings_of(cell).get("value"), cell.find("{*}p")
            if line is not None and line.text == "NaN":
                line.text = ""
            elif line is not None and value and any(_holds(one, place, number) for one in ranges):
                line.text = f"{float(value) * 100:.12g}%"


def _holds(corners: list[tuple[str, str]], place: int, number: int) -> bool:
    if not corners:
        return False
    (left, top), (right, bottom) = corners[0], corners[-1]
    return left <= chr(ord("A") + place) <= right and int(top) <= number <= int(bottom)


def _in_percent(root: Any) -> list[Any]:
    """The series whose own format, or that of their axis, is a percentage."""
    styles = Styles()
    styles.add(root.iterfind("{*}automatic-styles/*"))
    formats = {settings_of(one).get("name") for one in root.iter("{*}percentage-style")}
    # The axis of bars that are stacked to 100% says nothing of their values.
    is_stacked = any(
        styles.of(one, "chart").get("percentage") == "true" for one in root.iter("{*}plot-area")
    )

    def is_percent(element: Any) -> bool:
        return styles.of(element, "chart").get("data-style-name", "") in formats

    axes = {
        settings_of(one).get("name")
        for one in root.iter("{*}axis")
        if is_percent(one) and not is_stacked
    }
    return [
        one
        for one in root.iter("{*}series")
        if is_percent(one) or settings_of(one).get("attached-axis", "primary-y") in axes
    ]
