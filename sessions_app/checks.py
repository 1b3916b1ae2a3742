"""Checks rows of claims against the evidence that comes with them, for the command and the API."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, Field, JsonValue, ValidationError, field_validator

from engine.evidence.tables.rows import is_table
from engine.evidence.verifying.checking import check
from engine.ports import Case, Judge
from engine.source_code import is_code
from engine.sources.passages import cut_passages
from engine.sources.readers.plain import with_tables
from engine.text.characters import tidy
from engine.text.secrets import masked
from engine.text.sentences import ROW, line_spans, one_line
from engine.text.terms import coverage, words
from engine.values import Assessment, Passage, Provenance, Stance, Verdict

MAX_CLAIM_CHARACTERS = 2000
MAX_EVIDENCE_CHARACTERS = 2_000_000

_ROWS_AT_ONCE = 16


class Text(BaseModel):
    id: JsonValue = None
    title: str | None = None
    text: str

    @field_validator("title", "text")
    @classmethod
    def _without_secrets(cls, text: str | None) -> str | None:
        return text and masked(text)

    def passages(self, source: int) -> list[Passage]:
        """Prose stays whole, and only a text with a table is cut up."""
        whole = Passage(source, self.title or "", 0, self.text)
        if is_code(whole.title):
            return [whole]
        document = replace(with_tables(tidy(self.text)), title=whole.title)
        has_rows = any(ROW.search(block.lead) for block in document.blocks)
        return cut_passages(document, source) if has_rows else [whole]

    def as_given(self, quote: Passage) -> str:
        """Rows are judged in their stored form, and printed as they were typed."""
        if not is_table(quote) or quote.text in self.text:
            return quote.text
        rows = [_letters(row) for row in quote.text.split("\n")]
        spans = line_spans(self.text)
        lines = [_letters(self.text[start:end]) for start, end in spans]
        for first in range(len(lines)):
            if lines[first : first + len(rows)] == rows:
                return self.text[spans[first][0] : spans[first + len(rows) - 1][1]]
        return quote.text


class Row(BaseModel):
    id: JsonValue
    claim: str = Field(max_length=MAX_CLAIM_CHARACTERS)
    evidence: list[Text]

    @field_validator("claim")
    @classmethod
    def _says_something(cls, claim: str) -> str:
        if not words(claim):
            raise ValueError("it is empty")
        return one_line(masked(tidy(claim)))

    @field_validator("evidence")
    @classmethod
    def _fits(cls, evidence: list[Text]) -> list[Text]:
        if sum(len(one.text) for one in evidence) > MAX_EVIDENCE_CHARACTERS:
            raise ValueError(f"it is over the limit of {MAX_EVIDENCE_CHARACTERS:,} characters")
        return evidence

    @property
    def case(self) -> Case:
        passages = (p for n, text in enumerate(self.evidence) for p in text.passages(n))
        return Case(self.claim, tuple(passage for passage in passages if passage.text.strip()))


@dataclass(frozen=True)
class Malformed:
    line: int
    problem: str


def parse_lines(text: str) -> Iterator[Row | Malformed]:
    # Not splitlines, which also cuts at the separators that a JSON string may hold as they are.
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield _parse(number, line)


def parse_objects(objects: Iterable[object]) -> Iterator[Row | Malformed]:
    return (_parse(number, json.dumps(one)) for number, one in enumerate(objects, 1))


def _parse(number: int, line: str) -> Row | Malformed:
    try:
        return Row.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        message = first["msg"].removeprefix("Value error, ").replace(" at line 1 ", " at ")
        return Malformed(number, f"{where}: {message}" if where else message)


def check_rows(judge: Judge, rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
    """In order, a few at a time, so that a long file shows results as it goes."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        batch = rows[start : start + _ROWS_AT_ONCE]
        results = check(judge, "check", [row.case for row in batch], _each_its_own)
        yield from map(_result, batch, results)


def _letters(line: str) -> str:
    return "".join(filter(str.isalnum, line))


def _each_its_own(source: int) -> Provenance:
    return Provenance(f"#{source}")


def _result(row: Row, assessment: Assessment) -> dict[str, Any]:
    """Others script against this shape: add to it, but never rename or reshape."""
    stance = Stance.CONTRADICTS if assessment.verdict is Verdict.DISPUTED else Stance.SUPPORTS
    quotes = [row.evidence[quote.source].as_given(quote) for quote in assessment.quotes(stance)]
    return {
        "id": row.id,
        "verdict": assessment.verdict.value,
        "confidence": round(assessment.confidence, 4),
        "quote": max(quotes, key=lambda quote: coverage(row.claim, quote), default=""),
        "calibrated": assessment.calibrated,
        "reason": "its sources disagree" if assessment.conflicts else assessment.reason or None,
        "evidence": [
            {
                "source": row.evidence[e.quote.source].id,
                "quote": row.evidence[e.quote.source].as_given(e.quote),
                "stance": e.stance.value,
            }
            for e in assessment.evidence
        ],
    }
