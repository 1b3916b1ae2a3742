"""The steps from a PDF's pages to its paragraphs, in reading order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.sources.readers.hyphens import Joiner
from engine.sources.readers.pdf.columns import columns_of
from engine.sources.readers.pdf.line_numbers import without_line_numbers
from engine.sources.readers.pdf.margins import Margins, is_same
from engine.sources.readers.pdf.pages import Page
from engine.sources.readers.pdf.paragraphs import is_spread
from engine.sources.readers.pdf.ruled_tables import with_ruled_tables
from engine.sources.readers.pdf.values import Box, Column, Line, Word
from engine.sources.tables.aligned import Chunk

_MARGIN_NOTE = 16  # lines
_LONG_WORD = re.compile("[a-z]{7}")
_SPACE = 0.28  # type sizes
_SYLLABLE = 1.5


def body_size(pages: Sequence[Page]) -> float:
    """The size of most of the text, though long footnotes may outweigh the body a little."""
    sizes: Counter[float] = Counter()
    for word in (word for page in pages for word in page.sheets[0].words if not word.is_leader):
        sizes[round(word.size * 2) / 2] += len(word.text)
    most = max(sizes.values(), default=0)
    common = sizes.most_common(1)[0][0] if sizes else 10
    return max(
        (s for s, count in sizes.items() if count > 0.6 * most and s < 1.4 * common), default=10
    )


def joiner_for(pages: Sequence[Page]) -> Joiner:
    lines: list[list[Word]] = []
    for words in (page.sheets[0].words for page in pages):
        for before, word in zip(words[:1] + words, words, strict=False):
            is_below = word.left < before.left or word.baseline > before.baseline + word.size
            if is_below or word is before:
                lines.append([word])
            elif word.follows_space:
                lines[-1].append(word)
            else:  # a browser may draw each letter by itself
                last = lines[-1][-1]
                lines[-1][-1] = replace(last, text=last.text + word.text, right=word.right)
    texts = (" ".join(word.text for word in line) for line in lines)
    return Joiner("\n".join(texts), sum(_is_unbroken(lines, n) for n in range(1, len(lines))))


def _is_unbroken(lines: list[list[Word]], index: int) -> bool:
    """Whether it starts with a long word, whose first syllable had room on the line above."""
    above, word = lines[index - 1], lines[index][0]
    if len(above) < 4 or not _LONG_WORD.match(word.text) or not above[-1].text[-1].isalpha():
        return False
    near = lines[max(index - 5, 0) : index + 4]
    edge = max((one[-1].right for one in near if abs(one[0].left - word.left) < 1), default=0)
    # A justified line has its room in its spaces.
    spaces = (b.left - a.right for a, b in pairwise(above))
    room = edge - above[-1].right + sum(space - _SPACE * word.size for space in spaces)
    return _SYLLABLE * word.size < room < word.right - word.left + word.size


def columns_in(pages: Sequence[Page], body: float, joiner: Joiner) -> list[Column]:
    """Without running lines and line numbers, and with ruled tables lifted out."""
    lines = {page.number: with_ruled_tables(page.sheets[0], joiner) for page in pages}
    margins = Margins(lines, {page.number: page.sheets[0].height for page in pages}, body)
    columns = [one for page in pages for one in _columns(page, margins, body, joiner)]
    _drop_running_asides(columns)
    lines_left = [line for column in columns for line in column.lines]
    typed = sum(len(line.text) for line in lines_left if line.is_monospaced)
    if typed < 0.7 * sum(len(line.text) for line in lines_left):  # or it is a typescript
        for line in lines_left:
            line.is_code = line.is_monospaced and not line.level
    return [column for column in columns if column.lines or column.recognised]


def _columns(page: Page, margins: Margins, body: float, joiner: Joiner) -> Iterator[Column]:
    top, lines, foot = margins.parted(page.number)
    yield Column(page.number, top, is_aside=True)
    yield Column(page.number, [], recognised=page.recognised)
    parts = list(columns_of(without_line_numbers(lines)))
    pictures = list(page.pictures)
    for part in parts:
        _close_justified(part)
        is_aside = _is_in_margin(part, parts)
        while pictures and not is_aside and (at := _first_below(part, pictures[0].box)) is not None:
            yield Column(page.number, part[:at])
            yield Column(page.number, [], recognised=pictures.pop(0).paragraphs)
            part = part[at:]
        yield Column(page.number, part, is_aside=is_aside)
    yield from (Column(page.number, [], recognised=one.paragraphs) for one in pictures)
    for sheet in page.sheets[1:]:
        for part in columns_of(with_ruled_tables(sheet, joiner)):
            yield Column(page.number, part, is_aside=True)
    yield Column(page.number, foot, is_aside=True)


def _first_below(lines: list[Line], box: Box) -> int | None:
    below = (
        index
        for index, line in enumerate(lines)
        if line.baseline > box.bottom and line.left < box.right
    )
    return next(below, None)


def _close_justified(lines: list[Line]) -> None:
    """In a narrow column, a sentence's words may be set as far apart as a table's cells."""
    for upper, lower in pairwise(lines):
        is_flush = abs(lower.left - upper.left) + abs(lower.right - upper.right) < 0.4 * upper.size
        is_next = lower.baseline - upper.baseline < 1.6 * upper.size and lower.text[:1].islower()
        for line, other in ((upper, lower), (lower, upper)) if is_flush and is_next else ():
            is_prose = other.text.count(" ") > 1 and not is_spread(other)
            if is_prose and line.text.count(" ") == 1 and not re.search(r"\d", line.text):
                line.chunks = [Chunk(line.left, line.right, line.text)]


def _is_in_margin(lines: list[Line], parts: list[list[Line]]) -> bool:
    """Whether it is a few short lines beside a much wider column."""

    def width(own: list[Line]) -> float:
        return max(line.right for line in own) - min(line.left for line in own)

    return len(lines) <= _MARGIN_NOTE and any(
        width(part) > 3 * width(lines)
        and part[0].baseline - 30 < lines[0].baseline < part[-1].baseline
        and len(part) > len(lines)
        for part in parts
    )


def _drop_running_asides(columns: list[Column]) -> None:
    """Such as a watermark, or a journal's name up the edge of each page."""
    asides: dict[int, list[Line]] = defaultdict(list)
    short = [one for one in columns if one.is_aside and len(one.lines) <= _MARGIN_NOTE]
    for column in short:
        asides[column.page] += [line for line in column.lines if not line.table]
    for column in short:
        near = [(step, other) for step in (-2, -1, 1, 2) for other in asides[column.page + step]]
        column.lines = [
            line
            for line in column.lines
            if not any(
                abs(line.baseline - o.baseline) < 3 and is_same(line, o, step) for step, o in near
            )
        ]
