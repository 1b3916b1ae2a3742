"""The well-known ratios, and the lines of a statement that each is made of."""

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from engine.evidence.tables.notes import FOOTNOTE_MARK
from engine.evidence.tables.rows import Cell
from engine.values import Question

_TABLE = tomllib.loads(Path(__file__).with_name("ratios.toml").read_text("utf-8"))
REVENUE = "revenue"
_FOOTNOTE = re.compile(rf"(?: ?(?:{FOOTNOTE_MARK}|\(\d\d\)|[:：]))+$")


@dataclass(frozen=True)
class Ratio:
    name: dict[str, str]
    asked: str
    part: str
    whole: str
    less: str = ""

    @property
    def lines(self) -> list[str]:
        return [line for line in (self.whole, self.less, self.part) if line]


def ratios_asked(question: str) -> list[Ratio]:
    ratios = [Ratio(**row) for row in _TABLE["ratios"]]
    if re.search(_TABLE["all"]["asked"], question, re.IGNORECASE):
        return ratios
    return [ratio for ratio in ratios if re.search(ratio.asked, question, re.IGNORECASE)]


def figures_asked(question: Question) -> str:
    """A task that asks for one of the goal's ratios reads the statement for all of them."""
    return f"{question.topic} {question.goal}" if ratios_asked(question.topic) else question.topic


def lines_asked(question: str) -> dict[str, str]:
    """With the search that finds each."""
    lines = (line for ratio in ratios_asked(question) for line in ratio.lines)
    return {line: _TABLE["lines"][line]["search"] for line in lines}


def line_of(cell: Cell) -> str:
    """Empty for a cell that is none of them."""
    if not (cell.period and cell.names) or cell.figure.endswith("%") or cell.is_per_unit:
        return ""
    return _line_named(cell.names[-1])


def is_line(name: str) -> bool:
    return bool(_line_named(name))


@lru_cache(maxsize=1000)
def _line_named(name: str) -> str:
    label, lines = _FOOTNOTE.sub("", name), _TABLE["lines"].items()
    return next((name for name, line in lines if re.fullmatch(line["labels"], label, re.I)), "")
