"""Takes the notes from the foot of each column, and puts them where their marks are."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from engine.sources import marks
from engine.sources.readers.pdf.hyphens import Joiner
from engine.sources.readers.pdf.lines import line_of
from engine.sources.readers.pdf.values import Column, Line, Word

_SIGNS = "[*∗†‡§¶]{1,3}|[①-⑳]|[⁰¹²³⁴-⁹]{1,3}"
_NOTE = re.compile(rf"(?:\^\(?\[?(\w{{1,3}})\]?\)?|(\d{{1,3}})[.)]?(?= \D)|({_SIGNS})) ?(?=\S)")
_ENDS_IN_SIGN = re.compile(rf"(.*?)({_SIGNS})([.,;:)。，]*)")
_BASE_OF_POWER = re.compile(r"(?:^|[^\w.,$€£¥])(?:10|[kcdmµ]?m|ft|[A-Za-z])$")
_SMALLER = 0.94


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
    lines = column.lines
    usual = max(body, sorted(line.size for line in lines)[len(lines) // 2]) if lines else body
    small = list(takewhile(lambda line: line.size < _SMALLER * usual and line.words, lines[::-1]))
    first = next(
        (
            n
            for n in range(len(lines) - len(small), len(lines))
            if _starts_note(lines[n], raised, True)
        ),
        None,
    )
    if first is None:  # then only a raised mark that the page has twice shows a note
        ending = range(max(len(lines) - 6, 1), len(lines))
        found = (n for n in ending if _starts_note(lines[n], raised, False) and _is_gap(lines, n))
        first = next(found, len(lines))
    start = first
    if last and not last.text.endswith((".", "。", ")", "”")):
        rest = range(first - 1, max(len(lines) - len(small), 1) - 1, -1)
        start = next((n for n in rest if _is_gap(lines, n)), first)
        start = (
            start
            if start < first and (first < len(lines) or lines[start].text[0].islower())
            else first
        )
    is_list = not start and not any(_mark(line) in raised for line in lines)
    if is_list or any(line.table for line in lines[start:]):
        return []
    notes: list[_Note] = []
    for index, line in enumerate(lines[start:], start):
        found_mark = _NOTE.match(line.text)
        if index >= first and found_mark and (not notes or _follows(line, notes[-1], raised)):
            notes.append(_Note(_mark(line), line.text[found_mark.end() :], [line]))
        elif note := notes[-1] if notes else last:
            note.text = joiner.joined(note.text, line.text)
            note.lines.append(line)
    del lines[start:]
    return notes


def _mark(line: Line) -> str:
    found = _NOTE.match(line.text)
    return _plain(found[found.lastindex or 0]) if found else ""


def _starts_note(line: Line, raised: set[str], is_small: bool) -> bool:
    if line.level or line.is_navigation or line.is_code or not _mark(line):
        return False
    return is_small or (line.words[0].shift > 0 and _mark(line) in raised)


def _is_gap(lines: list[Line], index: int) -> bool:
    return lines[index].baseline - lines[index - 1].baseline > 1.6 * lines[index].size


def _follows(line: Line, note: _Note, raised: set[str]) -> bool:
    """A note's own line may start with a figure too."""
    mark = _mark(line)
    if not line.text[0].isdecimal():
        return True
    return (
        note.mark.isdecimal()
        and int(mark) == int(note.mark) + 1
        or (mark in raised and note.text.endswith("."))
    )


def _attach(note: _Note, columns: list[Column]) -> bool:
    found = [
        (column, index, place)
        for column in columns
        for index, line in enumerate(column.lines)
        if not line.is_code
        for place in _places(line, note.mark)
    ]
    # The 2 of 40 m² is no mark, if anything else can be.
    sure = [one for one in found if not _is_power(one[0].lines[one[1]].words, one[2])]
    in_table = _keep_with_tables(note, columns)
    for column, index, place in sure or (
        [] if in_table else found[:1] if len(found) == 1 and not _is_unit(found[0]) else []
    ):
        column.lines[index] = _with_note(column.lines[index], place, note)
        in_table = True
    return in_table


def _is_unit(found: tuple[Column, int, int]) -> bool:
    return found[0].lines[found[1]].words[found[2] - 1].text.endswith("m")


def _places(line: Line, mark: str) -> Iterator[int]:
    for place, word in enumerate(line.words):
        if word.shift > 0:
            if place and mark in map(_plain, word.text.split(",")):
                yield place
        elif (sign := _ENDS_IN_SIGN.fullmatch(word.text)) and _plain(sign[2]) == mark:
            if sign[1] or (place and not word.follows_space):
                yield place


def _is_power(words: list[Word], place: int) -> bool:
    word = words[place]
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
    host = next(one for one in line.words[place::-1] + line.words if not one.shift and one.text)
    host.note += marks.footnote(note.text)
    if not word.text:  # the gap that the mark leaves is no space
        host.right = max(host.right, word.right)
    new = line_of(line.words)
    return replace(line, chunks=new.chunks, text=new.text)


def _keep_with_tables(note: _Note, columns: list[Column]) -> bool:
    sign = re.escape(note.mark)
    mark = re.compile(rf"\^\(?(?:\w+,)*{sign}\b" if note.mark.isalnum() else rf"[^*]{sign}$")
    for table in (line.table for column in columns for line in column.lines if line.table):
        if any(mark.search(cell) for row in table.rows for cell in row.cells):
            table.notes.append(f"{'^' * note.mark.isalnum()}{note.mark} {note.text}")
            return True
    return False
