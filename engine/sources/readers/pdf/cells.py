"""What tables with and without rules have in common."""

from collections.abc import Sequence
from functools import reduce

from engine.sources.readers.pdf.hyphens import Joiner
from engine.sources.readers.pdf.values import Line
from engine.sources.tables.cells import is_amount


def cell_text(lines: Sequence[Line], joiner: Joiner) -> str:
    texts = [line.text for line in lines]
    is_wrapped_figure = len(texts) == 2 and "," in texts[0] and is_amount("".join(texts))
    if is_wrapped_figure and not any(text.count(".") and "," in text for text in texts[1:]):
        return "".join(texts)
    return reduce(joiner.joined, texts) if texts else ""


def names_columns(
    first: Sequence[Sequence[Line]], below: Sequence[Sequence[Line]], is_announced: bool = False
) -> bool:
    """Whether a table's first row of cells is one of headers, and no label with its value."""
    texts = [" ".join(line.text for line in cell) for cell in first]
    bold = [all(line.is_bold for line in cell) for cell in first]
    if _is_shaded(first) and not _is_shaded(below[: len(first)]):
        return True
    if all(bold) and not all(line.is_bold for cell in below for line in cell):
        return True
    if (
        any(all(is_amount(line.text) for line in cell) for cell in first[1:])
        or texts[0].endswith((":", "："))
        or (bold[0] and not bold[1:2] == [True])
    ):
        return False
    has_figures = sum(is_amount(line.text) for cell in below for line in cell) > 1
    return len(first) > 2 or has_figures or is_announced


def _is_shaded(cells: Sequence[Sequence[Line]]) -> bool:
    return all(word.is_shaded for cell in cells for line in cell for word in line.words)
