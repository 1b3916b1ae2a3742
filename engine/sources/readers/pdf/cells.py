"""What tables with and without rules have in common."""

from collections.abc import Callable, Sequence
from functools import reduce

from engine.sources.readers.hyphens import Joiner
from engine.sources.readers.pdf.values import Line
from engine.sources.tables.cells import is_amount

Cells = Sequence[Sequence[Line]]


def cell_text(lines: Sequence[Line], joiner: Joiner) -> str:
    texts = [line.text for line in lines]
    is_wrapped_figure = len(texts) == 2 and "," in texts[0] and is_amount("".join(texts))
    if is_wrapped_figure and not any(text.count(".") and "," in text for text in texts[1:]):
        return "".join(texts)
    return reduce(joiner.joined, texts) if texts else ""


def names_columns(first: Cells, below: Cells, is_announced: bool = False) -> bool:
    """Whether a table's first row is one of headers, and no label with its value."""
    marks = [mark for mark in (_is_bold, _is_shaded, is_above_rule) if _all(first, mark)]
    marks = [
        mark for mark in marks if not any(_all([cell], mark) for cell in below[1 : len(first)])
    ]
    if _is_bold in marks:
        return True
    is_label = first[0][-1].text.endswith((":", "：")) or (
        _all(first[:1], _is_bold) and not _all(first[1:2], _is_bold)
    )
    if is_label or any(all(is_amount(line.text) for line in cell) for cell in first[1:]):
        return False
    has_figures = sum(is_amount(line.text) for cell in below for line in cell) > 1
    return len(first) > 2 or has_figures or is_announced or bool(marks)


def is_above_rule(line: Line) -> bool:
    return all(word.is_above_rule for word in line.words)


def _is_bold(line: Line) -> bool:
    return line.is_bold


def _is_shaded(line: Line) -> bool:
    return all(word.is_shaded for word in line.words)


def _all(cells: Cells, mark: Callable[[Line], bool]) -> bool:
    return all(mark(cell[-1]) for cell in cells)
