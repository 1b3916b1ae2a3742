"""Puts a judge's quotes before the guards for their kind: prose, a table's rows, or code."""

from collections.abc import Sequence
from dataclasses import replace

from engine.evidence.guards.cells import backed, dated, misread
from engine.evidence.guards.code import invented
from engine.evidence.guards.prose import absence, objection
from engine.evidence.judges.quotes import enclosing
from engine.evidence.judges.rows import in_words
from engine.evidence.tables.lookup import lookups
from engine.evidence.tables.rows import is_table
from engine.ports import Case
from engine.source_code import is_code
from engine.values import Passage


def objection_to(case: Case, quotes: Sequence[Passage]) -> str:
    """Why these quotes cannot confirm the statement, whatever a judge thinks."""
    if any(map(is_table, quotes)):
        return _to_rows(case, quotes)
    if any(is_code(quote.title) for quote in quotes):
        return _to_code(case, quotes)
    return _to_prose(case.statement, quotes)


def _to_prose(statement: str, quotes: Sequence[Passage]) -> str:
    quoted = "\n\n".join(quote.text for quote in quotes)
    return objection(statement, " ".join(quote.in_context for quote in quotes), quoted)


def _to_rows(case: Case, quotes: Sequence[Passage]) -> str:
    tables = list(lookups(case.statement, case.passages))
    if not tables:
        return "the quoted rows hold no values"
    worded = [in_words(case.statement, quote) for quote in quotes]
    about = [q.in_context if not is_table(q) else f"{q.title} {q.heading}" for q in quotes]
    about += [quote.lead for quote in worded]
    if reason := misread(tables, quotes, " ".join(about)):
        return reason
    rest = tables[0].statement
    for start, end in backed(tables, quotes) | dated(tables, quotes):
        rest = f"{rest[:start]}{' ' * (end - start)}{rest[end:]}"
    if not all(map(is_table, quotes)):
        return _to_prose(rest, worded)
    headed = [replace(w, lead=q.lead) for q, w in zip(quotes, worded, strict=True)]
    return absence(rest, " ".join(f"{q.place}. {q.lead} {q.text}" for q in headed))


def _to_code(case: Case, quotes: Sequence[Passage]) -> str:
    wholes = list(dict.fromkeys(enclosing(quote, case.passages) for quote in quotes))
    text = "\n".join([*(whole.text for whole in wholes), *(whole.title for whole in wholes)])
    return invented(case.statement, replace(wholes[0], text=text))
