"""Checks rows of claims against the evidence that comes with them, for the command and the API."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, JsonValue, ValidationError, field_validator

from engine.evidence.checking import check
from engine.evidence.documents.document import tidy
from engine.evidence.sentences import one_line
from engine.evidence.terms import coverage, words
from engine.ports import Case, Judge
from engine.values import Assessment, Passage, Provenance, Stance, Verdict

MAX_CLAIM_CHARACTERS = 2000
MAX_EVIDENCE_CHARACTERS = 2_000_000

_ROWS_AT_ONCE = 16


class Text(BaseModel):
    id: JsonValue = None
    title: str | None = None
    text: str


class Row(BaseModel):
    id: JsonValue
    claim: str = Field(max_length=MAX_CLAIM_CHARACTERS)
    evidence: list[Text]

    @field_validator("claim")
    @classmethod
    def _says_something(cls, claim: str) -> str:
        if not words(claim):
            raise ValueError("it is empty")
        return one_line(tidy(claim))

    @field_validator("evidence")
    @classmethod
    def _fits(cls, evidence: list[Text]) -> list[Text]:
        if sum(len(one.text) for one in evidence) > MAX_EVIDENCE_CHARACTERS:
            raise ValueError(f"it is over the limit of {MAX_EVIDENCE_CHARACTERS:,} characters")
        return evidence

    @property
    def case(self) -> Case:
        passages = (Passage(n, e.title or "", 0, e.text) for n, e in enumerate(self.evidence))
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


def _each_its_own(source: int) -> Provenance:
    return Provenance(f"#{source}")


def _result(row: Row, assessment: Assessment) -> dict[str, Any]:
    """Others script against this shape: add to it, but never rename or reshape."""
    stance = Stance.CONTRADICTS if assessment.verdict is Verdict.DISPUTED else Stance.SUPPORTS
    quotes = [quote.text for quote in assessment.quotes(stance)]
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
                "quote": e.quote.text,
                "stance": e.stance.value,
            }
            for e in assessment.evidence
        ],
    }
