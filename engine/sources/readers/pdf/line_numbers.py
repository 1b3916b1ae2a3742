"""Drops the numbers in the margin of a manuscript, a bill or a transcript."""

from collections import Counter
from itertools import pairwise

from engine.language import count_words
from engine.sources.readers.pdf.lines import line_of
from engine.sources.readers.pdf.paragraphs import stops_midway
from engine.sources.readers.pdf.values import Line

_LEFT, _RIGHT = 0, -1
_FULL_PAGE = 15  # numbers


def without_line_numbers(lines: list[Line]) -> list[Line]:
    for end in (_LEFT, _RIGHT):
        numbered = _numbered(lines, end)
        lines = [
            kept for line in lines for kept in (_rest(line, end) if line in numbered else [line])
        ]
    return lines


def _rest(line: Line, end: int) -> list[Line]:
    words = line.words[:-1] if end == _RIGHT else line.words[1:]
    return [] if all(word.is_leader for word in words) else [line_of(words)]


def _numbered(lines: list[Line], end: int) -> set[Line]:
    """They count up evenly in a margin of their own, where a table's would have a header."""
    found = [line for line in lines if line.words and _is_count(line.words[end].text)]
    if not found:
        return set()
    outside = _in_margin(found, lines, end)
    if len(outside) == 1 and _is_fifth(outside[0], lines, end):
        return set(outside)
    step = _step(outside, end)
    is_plain = 2 * sum(len(line.chunks) <= 2 for line in outside) > len(outside)
    is_full = len(outside) >= _FULL_PAGE and end == _LEFT
    if step in (5, 10) and len(lines) > 3 * len(outside):
        return set(outside)
    if step == 1 and is_plain and (is_full or _cut_sentences(outside, end)):
        return set(outside)
    is_typed = len(found) > 4 and _step(found, end) == 1 and _cut_sentences(found, end)
    return set(found) if is_typed and all(len(line.chunks) == 1 for line in found) else set()


def _is_fifth(line: Line, lines: list[Line], end: int) -> bool:
    """A short page has only one number, which shows itself by standing within a sentence."""
    place, number = lines.index(line), line.words[end]
    if not place or int(number.text) % 5 or number.shift > 0 or len(line.chunks) != 2:
        return False
    is_count = int(number.text) == place + 1 or number.size < 0.9 * line.size
    above = lines[place - 1]
    return is_count and line.baseline - above.baseline < 2.5 * line.size and stops_midway(above)


def _is_count(text: str) -> bool:
    return text.isdecimal() and len(text) < 6


def _in_margin(found: list[Line], lines: list[Line], end: int) -> list[Line]:
    numbers = {id(line.words[end]) for line in found}
    rest = [word for line in lines for word in line.words if id(word) not in numbers]
    if end == _LEFT:
        edge = min((word.left for word in rest), default=0)
        return [line for line in found if line.words[end].right < edge - 0.3 * line.size]
    edge = max((word.right for word in rest), default=0)
    return [line for line in found if line.words[end].left > edge + 0.3 * line.size]


def _step(lines: list[Line], end: int) -> int:
    """0 unless they count evenly."""
    steps = Counter(int(b.words[end].text) - int(a.words[end].text) for a, b in pairwise(lines))
    return next((step for step, count in steps.items() if count >= 0.8 * (len(lines) - 1)), 0)


def _cut_sentences(lines: list[Line], end: int) -> bool:
    """The numbers of a list stand between its items, and not inside their sentences."""
    texts = [rest.text for line in lines for rest in _rest(line, end)]
    cut = sum(
        count_words(upper) > 4 and upper[-1] not in ".;:。；" and not lower[:1].isupper()
        for upper, lower in pairwise(texts)
    )
    return 4 * cut >= len(texts) > 0
