"""Joins runs, the stretches of one formatting that Word files and spreadsheets cut text into."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from engine.sources.marks import lowered, raised
from engine.text.characters import tidy
from engine.text.sentences import one_line

SHIFTS = {"superscript": 1, "subscript": -1}

_BETWEEN_FIGURES = re.compile(r"(?<=\d) *[\n\t]\s*(?=\d)")
_EDGE = "\u2063"  # Unicode's invisible separator
_EDGE_IN_FIGURE = re.compile(rf"(?<=\d){_EDGE}+(?=\d)")
_LONGEST_SHIFTED = 40  # characters; more is small print, and no exponent or mark


class Run(NamedTuple):
    text: str
    shift: int = 0
    """1 if it is raised, and -1 if it is lowered."""


def apart(formula: str) -> str:
    """For `joined`, which then keeps a 2 before the formula 3/4 from making 23/4."""
    return f"{_EDGE}{formula}{_EDGE}" if formula else ""


def joined(runs: Iterable[Run]) -> str:
    """Editing cuts runs anywhere, even between an exponent's sign and its digits."""
    text, was_marked = "", False
    for shift, group in groupby((run for run in runs if run.text), lambda run: run.shift):
        part = _EDGE_IN_FIGURE.sub(" ", "".join(run.text for run in group))
        written = part = tidy(part.replace(_EDGE, ""))
        if shift and len(part) <= _LONGEST_SHIFTED:
            written = raised(part) if shift > 0 else lowered(part, text)
        text += " " * (was_marked and text[-1:].isdigit() and written[:1].isdigit()) + written
        was_marked = written != part
    return text


def in_one_line(text: str) -> str:
    """With only a space between them, 120 above 340 would read as 120 340."""
    return one_line(_BETWEEN_FIGURES.sub("; ", text))
