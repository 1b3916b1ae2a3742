"""Sentence boundaries, as offsets, so that quotes can be cut and never retyped."""

import re
from itertools import pairwise

import sentencex

Span = tuple[int, int]

PARAGRAPH = re.compile(r"\S[^\n]*+(?:\n(?![ \t]*\n)[^\n]*+)*+")
LIST_MARK = re.compile(r"(?:[-*+•]|\d{1,2}[.)])\s")
ROW = re.compile(r"^\|.*\|$", re.MULTILINE)

# Ends that sentencex does not see: before a list item, and after a sentence in brackets.
_OTHER_END = re.compile(rf"\n(?=[ \t]*(?:{LIST_MARK.pattern}|\|\s))|\w{{2}}\.\) (?=[A-Z])")


def sentence_spans(text: str) -> list[Span]:
    starts = {0, len(text)}
    found = (one["start_index"] for one in sentencex.get_sentence_boundaries("en", text))
    # Manuals use an ellipsis for the middle of a command.
    starts.update(start for start in found if not text.endswith(" ... ", 0, start))
    starts.update(end.end() for end in _OTHER_END.finditer(text))
    for row in ROW.finditer(text):
        starts.difference_update(range(*row.span()))
        starts.update(row.span())
    spans = (trimmed(text, start, end) for start, end in pairwise(sorted(starts)))
    return [(start, end) for start, end in spans if start < end]


def line_spans(text: str) -> list[Span]:
    return [found.span() for found in re.finditer(r"\S(?:.*\S)?", text)]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return start + len(part) - len(part.lstrip()), start + len(part.rstrip())


def one_line(text: str) -> str:
    return " ".join(text.split())
