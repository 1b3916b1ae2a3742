"""Puts words into lines, whatever order they were drawn in, with raised and lowered ones marked."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from engine.sources import marks
from engine.sources.readers.hyphens import UNSPACED
from engine.sources.readers.pdf.letters import ACCENTS
from engine.sources.readers.pdf.values import Line, Word
from engine.sources.tables.aligned import Chunk
from engine.sources.tables.cells import is_amount
from engine.text.characters import tidy

_RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff]")
_LOOSE_ACCENT = re.compile(r"([¨´ˆ˜ˇ˚¸])([A-Za-zı])")
_AREA_OR_VOLUME = re.compile(r"(?<![A-Za-z])(?:[kcdm]?m|ft)[23]$")
# Shares of the type size.
_GAP = 0.8  # wider than a space even in Courier
_OVERLAP = 0.35  # more than the overhang of an italic letter
_SMALLER = 0.88
_LONGEST_MARK = 24  # characters


def lines_of(words: Iterable[Word]) -> list[Line]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        first = rows[-1][0] if rows else None
        if first and word.baseline - first.baseline < 0.22 * min(word.size, first.size):
            rows[-1].append(word)
        else:
            rows.append([word])
    rows = [sorted(row, key=_left) for row in rows]
    for index in range(len(rows)):
        for other in (index + 1, index - 1, index + 2, index - 2):
            if 0 <= other < len(rows) and rows[index] and rows[other]:
                _move_marks(rows[index], rows[other])
    return [line_of(row) for row in _levelled(rows) if not all(word.is_leader for word in row)]


def line_of(words: list[Word], tabs: Container[int] = ()) -> Line:
    """At one of the `tabs`, a smaller gap is enough to part two cells."""
    words = _untangled(list(_once(sorted(words, key=_left))))
    for is_dot, group in groupby(words, key=lambda word: word.text in (".", "·")):
        for dot in dots if is_dot and len(dots := list(group)) > 3 else ():
            dot.is_leader = True
    main = _main(_real(words))
    _find_shifts(_real(words), main)
    words = _with_whole_marks(words)
    real = _real(words)
    chunks = [Chunk(run[0].left, run[-1].right, _text(run)) for run in _runs(real, main.size, tabs)]
    texts = [chunk.text for chunk in chunks]
    text = " ".join(texts[::-1] if is_right_to_left("".join(texts)) else texts)
    lettered = [word for word in real if any(map(str.isalpha, word.text))] or real
    is_bold = all(word.is_bold for word in lettered if not word.shift)
    is_monospaced = all(word.is_monospaced for word in lettered)
    return Line(words, chunks, main.baseline, main.size, text, is_bold, is_monospaced, main.level)


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and 2 * len(_RIGHT_TO_LEFT.findall(text)) > sum(
        map(str.isalpha, text)
    )


def _left(word: Word) -> float:
    return word.left


def _real(words: list[Word]) -> list[Word]:
    return [word for word in words if word.text and not word.is_leader] or words


def _main(words: Sequence[Word]) -> Word:
    """A word in the type that the line is set in. A short figure may have a longer mark."""
    half = sum(len(word.text) for word in words) / 3
    for word in sorted(words, key=lambda word: -word.size):
        if (half := half - len(word.text)) <= 0:
            return word
    return words[0]


def _move_marks(row: list[Word], other: list[Word]) -> None:
    """Moves to `other` what is raised or lowered from it."""
    if abs(row[0].baseline - other[0].baseline) > 1.5 * max(row[0].size, other[0].size):
        return
    for run in list(_runs(row, 0.6 * row[0].size)):
        if sum(len(word.text) for word in run) <= _LONGEST_MARK and any(
            _is_mark_of(run, host, len(row) <= len(other)) for host in other
        ):
            row[:] = [word for word in row if not any(word is one for one in run)]
            other += run
            other.sort(key=_left)


def _is_mark_of(run: list[Word], host: Word, may_be_as_large: bool) -> bool:
    rise = (host.baseline - run[0].baseline) / host.size
    after, before = (run[0].left - host.right) / host.size, (host.left - run[-1].right) / host.size
    if not -0.55 < rise < 0.7:
        return False
    if 0.4 * host.size < max(word.size for word in run) < _SMALLER * host.size:
        return -0.3 < after < 0.5 or (-0.3 < before < 1 and rise > 0)
    is_alike = run[0].size < 1.02 * host.size and len(run) == 1 and len(run[0].text) < 4
    return may_be_as_large and is_alike and abs(after) < 0.15 and rise > 0


def _levelled(rows: list[list[Word]]) -> list[list[Word]]:
    """Joins rows that are nearly level and do not overlap, as a label and its typed answer."""
    joined: list[list[Word]] = []
    for row in filter(None, rows):
        if joined:
            above, own = _main(joined[-1]), _main(row)
            is_level = own.baseline - above.baseline < 0.45 * min(above.size, own.size)
            if is_level and not any(_overlap(one, other) for one in row for other in joined[-1]):
                joined[-1] += row
                continue
        joined.append(row)
    return joined


def _overlap(one: Word, other: Word) -> bool:
    shared = min(one.right, other.right) - max(one.left, other.left)
    return shared > 0.5 * one.size and not (
        one.is_leader or other.is_leader or one.text == other.text
    )


def _once(words: list[Word]) -> Iterator[Word]:
    """Bold type and shadows are made by drawing a word again, slightly moved."""
    last = None
    for word in words:
        is_again = (
            last
            and word.text == last.text
            and word.left - last.left < 0.4 * (last.right - last.left)
        )
        if not is_again:
            yield (last := word)


def _untangled(words: list[Word]) -> list[Word]:
    """A long cell may be printed over the next ones. Its words then stay together."""
    if not any(_is_overprinted(*pair) for pair in pairwise(words)):
        return words
    strands: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.drawn):
        gap = (word.left - strands[-1][-1].right) / word.size if strands else _GAP
        if -_OVERLAP < gap < _GAP:
            strands[-1].append(word)
        else:
            strands.append([word])
    return [word for strand in sorted(strands, key=lambda one: one[0].left) for word in strand]


def _is_overprinted(before: Word, word: Word) -> bool:
    is_alike = abs(word.size - before.size) < 0.5 and abs(word.baseline - before.baseline) < 1
    are_words = min(len(before.text), len(word.text)) > 1 and not (
        before.is_leader or word.is_leader
    )
    return is_alike and are_words and before.right - word.left > _OVERLAP * word.size


def _find_shifts(words: list[Word], main: Word) -> None:
    host = None
    for word, following in zip(words, [*words[1:], main], strict=True):
        if host and word.left - host.right > 3 * host.size:
            host = None
        beside = host or (following if following.size > word.size / _SMALLER else word)
        rise = (beside.baseline - word.baseline) / beside.size
        is_smaller = word.size < _SMALLER * beside.size
        is_touching = abs(word.left - beside.right) < 0.15 * beside.size and len(word.text) < 4
        # Smaller digits are no part of the figure before them, even if they are hardly raised.
        would_fuse = is_touching and word.text.isdecimal() and beside.text[-1:].isdecimal()
        if (is_smaller and rise > (-0.05 if would_fuse else 0.14)) or (
            is_touching and rise > 0.22 and word.size < 1.02 * beside.size
        ):
            word.shift = 1
        else:
            word.shift = -1 if host and is_smaller and rise < -0.05 else 0
        if not word.shift and word.baseline - main.baseline < 0.2 * main.size:
            host = word


def _with_whole_marks(words: list[Word]) -> list[Word]:
    """The 10 of 2^10 may be drawn digit by digit, and its 1 must not pass for a footnote's mark."""
    whole = words[:1]
    for word in words[1:]:
        last = whole[-1]
        if word.shift == last.shift == 1 and word.text and last.text and not _is_spaced(last, word):
            before = "".join(" " * one.follows_space + one.text for one in whole[-3:])
            if not _AREA_OR_VOLUME.search(before):  # which a mark may follow
                whole[-1] = replace(last, text=last.text + word.text, right=word.right)
                continue
        whole.append(word)
    return whole


def _runs(words: Sequence[Word], size: float, tabs: Container[int] = ()) -> Iterator[list[Word]]:
    """Of words with no wide gap between them."""
    run, is_first = [words[0]], True
    for before, word in pairwise(words):
        gap = (word.left - before.right) / max(size, min(word.size, before.size))
        is_apart = gap > _GAP or (gap > 0.4 and round(word.left) in tabs and not word.is_monospaced)
        if is_apart or (not is_first and len(run) < 4 and _are_two(run, word)):
            yield run
            run, is_first = [], False
        run.append(word)
    yield run


def _are_two(run: list[Word], word: Word) -> bool:
    """Crowded columns leave only a space between "$4,120" and "$3,890", as within "4 120"."""
    if not run[-1].text[-1].isdigit() and run[-1].text[-1] not in ")%":
        return False
    figure = "".join(one.text for one in run)
    is_next = word.text[0] in "$€£¥" or (
        "," in figure and "," in word.text and is_amount(word.text)
    )
    return is_next and _is_spaced(run[-1], word) and is_amount(figure)


def _text(words: list[Word]) -> str:
    spaces = ["", *(" " * _is_spaced(*pair) for pair in pairwise(words))]
    if is_right_to_left("".join(word.text for word in words)):
        return tidy(_from_the_right(words))
    text, is_marked = "", False
    for shift, group in groupby(zip(spaces, words, strict=True), key=lambda pair: pair[1].shift):
        own = "".join(space + word.text + word.note for space, word in group)
        if shift:
            marked = marks.raised(own) if shift > 0 else marks.lowered(own, text)
            own, is_marked = marked, marked[0] in "^_"
        elif is_marked and own[0].isalnum():  # or the mark would seem to go on
            own = f" {own}"
        text += own
    if not text.isascii():
        text = _LOOSE_ACCENT.sub(lambda at: at[2].replace("ı", "i") + ACCENTS[at[1]], text)
    return tidy(text)


def _is_spaced(before: Word, word: Word) -> bool:
    gap = (word.left - before.right) / max(word.size, before.size)
    if UNSPACED.match(word.text) and UNSPACED.match(before.text[-1]):
        return gap > 0.45 and word.follows_space
    if _is_overprinted(before, word) and word.text[0].isalnum():
        return True
    if before.text[-1].isdigit() and word.text[0].isdigit() and not (before.shift or word.shift):
        # Figures that only happen to touch were not drawn as one.
        is_next = 0 < word.drawn - before.drawn <= len(before.text) + 2
        if gap < -0.1 or (not is_next and min(len(before.text), len(word.text)) > 1):
            return True
    if word.shift > 0 >= before.shift or word.text[0] == ")":
        return gap > 0.4
    if not (before.shift or word.shift):  # the space may be one of the smaller type
        gap = (word.left - before.right) / min(word.size, before.size)
    return gap > 0.18 or (word.follows_space and word.drawn > before.drawn and gap > -0.2)


def _from_the_right(words: list[Word]) -> str:
    """Latin words and figures keep their own order within Arabic or Hebrew."""
    ordered: list[Word] = []
    for is_latin, group in groupby(words[::-1], key=_is_left_to_right):
        ordered += list(group)[:: -1 if is_latin else 1]
    gaps = (max(a.left - b.right, b.left - a.right) > 0.12 * a.size for a, b in pairwise(ordered))
    pairs = zip([False, *gaps], ordered, strict=True)
    return "".join(" " * gap + word.text + word.note for gap, word in pairs)


def _is_left_to_right(word: Word) -> bool:
    return any(unicodedata.bidirectional(one) in ("L", "EN", "AN") for one in word.text)
