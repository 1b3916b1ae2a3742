"""Takes the notes from the foot of each column, and puts them where their marks are."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from statistics import median_high

from engine.sources import marks
from engine.sources.readers.hyphens import Joiner
from engine.sources.readers.pdf.lines import line_of
from engine.sources.readers.pdf.paragraphs import is_ended
from engine.sources.readers.pdf.values import Column, Line, Word

_SIGNS = "[*∗†‡§¶]{1,3}|[①-⑳]|[⁰¹²³⁴-⁹]{1,3}"
_NOTE = re.compile(rf"(?:\^\(?\[?(\w{{1,3}})\]?\)?|(\d{{1,3}})[.)]?(?= \D)|({_SIGNS})) ?(?=\S)")
_ENDS_IN_SIGN = re.compile(rf"(.*?)({_SIGNS})([.,;:)。，]*)")
_BASE_OF_POWER = re.compile(r"(?:^|[^\w.,$€£¥])(?:2|10|[kcdmµ]?m|ft|[A-Za-z])$")
_SMALLER = 0.94
_MOST_IN_BODY_TYPE = 6  # lines of notes
_FAR = 4  # type sizes


@dataclass
class _Note:
    mark: str
    text: str
    lines: list[Line]


def place_footnotes(columns: Sequence[Column], body: float, joiner: Joiner) -> list[Column]:
    """A note whose mark is in a table, or nowhere, stays on its page, aside from the body."""
    placed: list[Column] = []
    pages = [(page, list(own)) for page, own in groupby(columns, key=lambda column: column.page)]
    notes: dict[int, list[_Note]] = {}
    last: _Note | None = None
    for page, own in pages:
        notes[page] = []
        last = last if notes.get(page - 1) else None
        raised = {
            _plain(word.text)
            for one in own
            for line in one.lines
            for word in line.words[1:]
            if word.shift > 0
        }
        for column in (column for column in own if not column.is_aside):
            notes[page] += _take_notes(column, body, raised, last, joiner)
            last = notes[page][-1] if notes[page] else last
    for page, own in pages:
        left = [note for note in notes[page] if not _attach(note, own)]
        placed += [*own, *(Column(page, note.lines, is_aside=True) for note in left)]
    return placed


def _plain(mark: str) -> str:
    return unicodedata.normalize("NFKC", mark).replace("∗", "*").strip("()[],")


def _take_notes(
    column: Column, body: float, raised: set[str], last: _Note | None, joiner: Joiner
) -> list[_Note]:
    """`last` is the note before them, which may go on here."""
    lines = column.lines
    if not lines:
        return []
    usual = max(body, median_high(line.size for line in lines))
    small = takewhile(lambda line: line.size < _SMALLER * usual and line.words, reversed(lines))
    small_start = len(lines) - len(list(small))
    first = _first_note(lines, small_start, raised)
    start = _start_of_rest(lines, small_start, first) if last and _is_cut(last) else first
    is_list = not start and not any(_mark(line) in raised for line in lines)
    if is_list or any(line.table for line in lines[start:]):
        return []
    notes: list[_Note] = []
    for index, line in enumerate(lines[start:], start):
        mark = _NOTE.match(line.text)
        if index >= first and mark and (not notes or _follows(line, notes[-1], raised)):
            notes.append(_Note(_mark(line), line.text[mark.end() :], [line]))
        elif notes and line.baseline - lines[index - 1].baseline > _FAR * line.size:
            del lines[start:index]  # what stands far below a note is a footer
            return notes
        elif note := notes[-1] if notes else last:
            note.text = joiner.joined(note.text, line.text)
            note.lines.append(line)
    del lines[start:]
    return notes


def _first_note(lines: list[Line], small_start: int, raised: set[str]) -> int:
    """Its place, or the number of lines if there is none."""
    for index in range(min(small_start, max(len(lines) - _MOST_IN_BODY_TYPE, 1)), len(lines)):
        line, above = lines[index], lines[index - 1]
        if line.level or line.is_navigation or line.is_code or not _mark(line):
            continue
        if index >= small_start:  # a line of small print may start with a figure too
            is_note = index == small_start or _is_gap(lines, index) or not line.text[0].isdecimal()
        elif line.words[0].shift > 0:
            is_note = _mark(line) in raised and _is_gap(lines, index)
        else:
            is_far = line.baseline - above.baseline > _FAR * line.size and not line.is_bold
            is_cut = (
                above.text[-1:].islower() and is_ended(lines[-1]) and line.size < 1.05 * above.size
            )
            is_note = is_far and (_mark(line) in raised or is_cut)
        if is_note:
            return index
    return len(lines)


def _is_cut(note: _Note) -> bool:
    return not note.text.endswith((".", "。", ")", "”"))


def _start_of_rest(lines: list[Line], small_start: int, first: int) -> int:
    """Where the small type above the first note starts, if it carries on an earlier one."""
    above = range(first - 1, max(small_start, 1) - 1, -1)
    start = next((index for index in above if _is_gap(lines, index)), first)
    return (
        start if first < len(lines) or (start < first and lines[start].text[0].islower()) else first
    )


def _mark(line: Line) -> str:
    found = _NOTE.match(line.text)
    return _plain(found[found.lastindex or 0]) if found else ""


def _is_gap(lines: list[Line], index: int) -> bool:
    return lines[index].baseline - lines[index - 1].baseline > 1.6 * lines[index].size


def _follows(line: Line, note: _Note, raised: set[str]) -> bool:
    """A note's own line may start with a figure too."""
    mark = _mark(line)
    if not line.text[0].isdecimal():
        return True
    return (note.mark.isdecimal() and int(mark) == int(note.mark) + 1) or (
        mark in raised and note.text.endswith(".")
    )


def _attach(note: _Note, columns: list[Column]) -> bool:
    """Whether its mark was found."""
    found = [
        (column, index, place)
        for column in columns
        for index, line in enumerate(column.lines)
        if not line.is_code
        for place in _places(line, note.mark)
    ]
    # The 2 of 40 m² is no mark. Taken for one, it would be lost from the text.
    sure = [(one, n, place) for one, n, place in found if not _is_power(one.lines[n].words, place)]
    for column, index, place in sure:
        column.lines[index] = _with_note(column.lines[index], place, note)
    return _keep_with_table(note, columns) or bool(sure)


def _places(line: Line, mark: str) -> Iterator[int]:
    for place, word in enumerate(line.words):
        if word.shift > 0:
            is_mark = place > 0 and mark in map(_plain, word.text.split(","))
        elif sign := _ENDS_IN_SIGN.fullmatch(word.text):
            is_attached = bool(sign[1]) or (place > 0 and not word.follows_space)
            is_mark = is_attached and _plain(sign[2]) == mark
        else:
            continue
        if is_mark:
            yield place


def _is_power(words: list[Word], place: int) -> bool:
    word = words[place]
    if word.shift and words[place - 1].shift > 0:  # a mark after m²
        return False
    before = words[place - 1].text if word.shift else word.text.rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹.,;:)")
    return bool(_BASE_OF_POWER.search(before))


def _with_note(line: Line, place: int, note: _Note) -> Line:
    word = line.words[place]
    if word.shift > 0:
        word.text = ",".join(
            one for one in word.text.split(",") if one and _plain(one) != note.mark
        )
    else:
        word.text = _ENDS_IN_SIGN.sub(r"\1\3", word.text)
    before = [one for one in line.words[place::-1] + line.words if one.text]
    next(one for one in before if not one.shift).note += marks.footnote(note.text)
    if not word.text:  # the gap that the mark leaves is no space
        before[0].right = max(before[0].right, word.right)
    new = line_of(line.words)
    return replace(line, chunks=new.chunks, text=new.text)


def _keep_with_table(note: _Note, columns: list[Column]) -> bool:
    sign = re.escape(note.mark)
    mark = re.compile(rf"\^\(?(?:\w+,)*{sign}\b" if note.mark.isalnum() else rf"[^*]{sign}$")
    for table in (line.table for column in columns for line in column.lines if line.table):
        if any(mark.search(cell) for row in table.rows for cell in row.cells):
            table.notes.append(f"{'^' * note.mark.isalnum()}{note.mark} {note.text}")
            return True
    return False
