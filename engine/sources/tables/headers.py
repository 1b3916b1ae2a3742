"""Which rows at the top of a table are titles and metadata, and which are headers."""

import re
from itertools import pairwise, takewhile
from operator import eq
from statistics import median

from engine.sources.tables.cells import (
    NO_VALUE,
    PERIOD,
    UNITS,
    are_periods,
    is_amount,
    is_figure,
)
from engine.sources.tables.grid_rows import GridRow, Spanned, is_own
from engine.text.periods import MONTH
from engine.text.units import is_unit

_MOST_HEADER_ROWS = 4
_MOST_METADATA_ROWS = 30
_SAMPLE = 20  # rows
_LONGEST_NAME = 60  # characters
_LONGEST_LABEL = 15  # bytes, which is five Chinese characters
_FEWEST_PAIRS = 3
_COLONS = (":", "：")
_STATES = re.compile(r"[^\d:：]{2,30}(?:: |：)\S")
_DATE = re.compile(r"\d[-./年]\d\d?[-./月]\d")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_TIME = re.compile(rf"{_DATE.pattern}|{PERIOD.pattern}|\d:\d\d|\d[月日]|^(?:{MONTH})\b", re.I)
# Where the form of two lines is the same, only their words tell which is about the table.
_ORIGIN = re.compile(
    r"\w (?:by|on|at|for|from)$|^(?:author|source|title|report|owner)$"
    r"|(?:[人者]|来源|标题|单位|部门)$",
    re.I,
)
_UNIT_NOTE = re.compile(r"[(（\[]\D*[)）\]]|[$€£¥%]")


def title_count(rows: list[GridRow]) -> int:
    count = _metadata_count(rows[: _MOST_METADATA_ROWS + _SAMPLE])
    return count + len(list(takewhile(lambda row: not row.texts or _is_title(row), rows[count:])))


def _metadata_count(rows: list[GridRow]) -> int:
    """Lines such as "Prepared by | Ann" stand above the headers, and are no part of the table."""
    places = [n for n, row in enumerate(rows) if len(row.texts) > 1]
    records = [rows[n] for n in places]
    for count, row in enumerate(records[:-1][:_MOST_METADATA_ROWS]):
        above, body = records[:count], records[count + 1 :]
        if above and not any(map(is_amount, row.cells)) and not _is_setting(row):
            is_parted = any(not one.texts for one in rows[places[count - 1] : places[count]])
            if _starts_table(row, above, body, is_parted):
                return places[count - 1] + 1
        if not row.cells[0]:
            break
    return 0


def _is_setting(row: GridRow) -> bool:
    """Such as "Date: | 1 May | By: | Ann", or a line that a comma has cut in two."""
    is_cut = len(row.texts) == 2 and bool(_STATES.match(row.texts[0]))
    return is_cut or all(text.endswith(_COLONS) for text in row.texts[::2])


def _starts_table(row: GridRow, above: list[GridRow], body: list[GridRow], is_parted: bool) -> bool:
    """Whether `row` has the headers, and not the first row of `above`."""
    width = max(len(one.texts) for one in (row, *body))
    if all(map(_is_setting, above)):
        return width > 2 or row.is_header or _has_figures(body)
    if above[0].is_header and not row.is_header:
        return False
    if width > 2:
        return _is_wider(row, above, body, is_parted)
    if row.is_header:
        return not any(one.is_header for one in above)
    # In two columns, only the figures below tell headers from a setting.
    values = [one.texts[1] for one in (*above, row)]
    is_named = len(set(values)) == len(values) and not any(map(NO_VALUE.fullmatch, values))
    is_first = all(is_amount(one.texts[1]) for one in body) and not any(map(is_amount, values))
    is_unlike = not _are_alike(above[0]) or all(_ORIGIN.search(one.texts[0]) for one in above)
    if is_named and _are_alike(row) and _starts_series(row, above, body):
        return True
    return is_named and is_first and (is_parted or (_are_alike(row) and is_unlike))


def _starts_series(row: GridRow, above: list[GridRow], body: list[GridRow]) -> bool:
    """Whether dates, times or even steps label the figures below it, and nothing down to it."""
    labels = [one.texts[0] for one in body]
    numbers = [float(label) for label in takewhile(_NUMBER.fullmatch, labels)]
    steps = {round(after - before, 6) for before, after in pairwise(numbers)}
    is_even = len(numbers) > 2 and len(steps) == 1
    is_series = is_even or all(map(_TIME.search, labels[:-1] or labels))  # a total may end it
    earlier = [one.texts[0] for one in (*above, row)]
    is_start = not any(_TIME.search(label) or is_figure(label) for label in earlier)
    are_units = _names_figures(row, body) or all(len(text.encode()) < 4 for text in row.texts)
    return is_series and is_start and _has_figures(body) and not are_units


def _are_alike(row: GridRow) -> bool:
    """Two headers are written alike, unlike "Source | our office" or "Date | 1.5.2025"."""
    name, value = row.texts[:2]
    is_cased = name[0].isalpha() and value[0].isalpha()
    return not (_DATE.search(value) or (is_cased and name[0].islower() != value[0].islower()))


def _is_wider(row: GridRow, above: list[GridRow], body: list[GridRow], is_parted: bool) -> bool:
    count = len(row.texts) + (not row.cells[0])
    # The upper one of two rows of headers has few cells too, but with gaps or merged.
    is_narrow = all(
        len(one.texts) < count and not any(map(is_own, one.cells[len(one.texts) :]))
        for one in above
    )
    is_upper = row.cells[0] in ("", above[-1].cells[0]) or isinstance(above[-1].cells[-1], Spanned)
    widths = [len(one.texts) for one in body]
    is_whole = count >= max(widths) and median(widths) > len(above[0].texts) and not is_upper
    are_pairs = all(len(one.texts) == 2 for one in above)
    return is_narrow and (is_parted or is_whole) and (are_pairs or _has_figures(body))


def _is_title(row: GridRow) -> bool:
    label, texts = row.cells[0], row.texts
    is_noted = len(texts) == 2 and len(row.cells) > 2 and not row.is_header
    is_setting = is_noted and (label.endswith((":", "：")) or is_units(GridRow(texts[1:])))
    return bool(label and (len(texts) == 1 or is_setting)) or is_units(row)


def is_units(row: GridRow) -> bool:
    """A note for the whole table, unlike "$m" over one of its columns."""
    return len(row.texts) == 1 and len(row.texts[0]) > 5 and bool(UNITS.search(row.texts[0]))


def header_count(rows: list[GridRow], starts_with_headers: bool) -> int:
    count = len(list(takewhile(lambda row: row.is_header and not _is_group(row), rows)))
    if not 0 < count < len(rows):
        if len(rows) < 2 or not _heads(rows[0], rows[1:], starts_with_headers):
            return 0
        count = 1
    has_figures = _has_figures(rows[_MOST_HEADER_ROWS - 1 :] or rows[-1:])
    while count < min(_MOST_HEADER_ROWS, len(rows)) and (
        (has_figures and _goes_on(rows[count - 1], rows[count]))
        or (count + 1 < len(rows) and _divides(rows[:count], rows[count], rows[count + 1 :]))
        or (count == 1 and _names_figures(rows[1], rows[2:_SAMPLE]))
    ):
        count += 1
    return count


def names_columns(rows: list[GridRow], has_labels: bool = False) -> bool:
    """Whether a table of words starts with headers, although nothing marks them.

    The other reading is a list of one thing's properties. `has_labels` is whether their names are
    set apart.
    """
    first, *body = [row for row in rows if len(row.texts) > 1] or [GridRow([])]
    is_short = all(len(text) <= _LONGEST_NAME and not text.endswith(".") for text in first.texts)
    if not body or not is_short or has_labels or is_form(first) or any(map(is_amount, first.cells)):
        return False
    if 2 * sum(any(map(is_amount, row.cells[1:])) for row in body) > len(body):
        return False  # its figures tell
    # One thing's properties are of mixed kinds, and the values of a column are of one.
    is_mixed = len({bool(re.search(r"\d", row.texts[-1])) for row in body}) > 1
    if max(len(first.texts), len(body[0].texts)) > 2:
        return not (is_mixed and _are_pairs([first, *body]))
    is_name = all(len(text.split()) <= 3 and not re.search(r"\d", text) for text in first.texts)
    return is_name and not is_mixed and len(body) >= _FEWEST_PAIRS


def has_divided_headers(rows: list[GridRow]) -> bool:
    """Whether it starts with merged cells over the names of their columns, marked or not."""
    return (
        len(rows) > 2
        and len(rows[0].texts) > 1
        and len({len(row.cells) for row in rows[:3]}) == 1
        and _divides(rows[:1], rows[1], rows[2:])
    )


def _are_pairs(rows: list[GridRow]) -> bool:
    """Such as "Name | Ann | Office | Leeds" on each line of a form."""
    labels = [text for row in rows for text in row.texts[::2]]
    are_names = all(len(text.encode()) <= _LONGEST_LABEL and text.isalpha() for text in labels)
    is_even = not any(len(row.texts) % 2 for row in rows)
    return is_even and are_names and len(set(labels)) == len(labels)


def is_form(row: GridRow) -> bool:
    return any(text.endswith(_COLONS) for text in row.texts)


def _heads(row: GridRow, body: list[GridRow], starts_with_headers: bool) -> bool:
    """Whether a first row that nothing marks is one of headers."""
    if any(map(is_amount, row.cells[1:])):  # such as the grades 1, 2 and 3 over words
        is_over_words = not any(is_amount(cell) for one in body[:_SAMPLE] for cell in one.cells[1:])
        return starts_with_headers and is_over_words and len(row.texts) > 2
    is_listing = all(
        one.cells[0].endswith(_COLONS) and len(one.texts) > 1 for one in (row, body[0])
    )
    return not is_listing and (starts_with_headers or _has_figures(body))


def _divides(heads: list[GridRow], row: GridRow, below: list[GridRow]) -> bool:
    """Whether `row` names the columns under a merged header, as in a table of words."""
    header = heads[-1]
    pairs = zip(header.cells, row.cells, strict=True)
    below_merged = [name for up, name in pairs if up and isinstance(up, Spanned)]
    is_named = all(below_merged) and any(map(is_own, below_merged))
    corner = header.cells[0]
    # The corner may be named one row down. Words that come again in their columns are values.
    is_repeated = any(any(map(eq, row.cells[1:], one.cells[1:])) for one in below[:_SAMPLE])
    names_corner = len(heads) == 1 and not corner and not is_repeated
    is_unlabelled = names_corner or row.cells[0] in ("", corner) or header.cells[1] == corner != ""
    return is_named and is_unlabelled and not any(map(is_amount, row.cells))


def _names_figures(row: GridRow, body: list[GridRow]) -> bool:
    """Whether it has only units over the columns of figures, as a second line of headers does."""
    names = [
        name
        for index, name in enumerate(row.cells)
        if index and any(one.cells[index] for one in body)
        if all(is_figure(one.cells[index]) for one in body if one.cells[index])
    ]
    units = [name for name in names if name.strip("-–—")]  # a count has none
    return bool(units) and all(_UNIT_NOTE.fullmatch(name) or is_unit(name) for name in units)


def _is_group(row: GridRow) -> bool:
    return _is_title(row) and not is_units(row)


def _has_figures(body: list[GridRow]) -> bool:
    valued = [row.cells[1:] for row in body if any(row.cells[1:])]
    return 2 * sum(any(map(is_amount, cells)) for cells in valued) > len(valued)


def _goes_on(header: GridRow, row: GridRow) -> bool:
    """Whether `row` is a further row of headers."""
    label, *names = row.cells
    if is_units(row):
        return True
    if not any(name in row.texts for name in names) or any(map(is_amount, names)):
        return False
    pairs = zip(header.cells[1:], names, strict=True)
    parts = any(name in row.texts and (not up or isinstance(up, Spanned)) for up, name in pairs)
    is_unlabelled = label in ("", header.cells[0]) or bool(UNITS.search(label))
    return is_unlabelled or (parts and (not header.is_header or are_periods(names)))
