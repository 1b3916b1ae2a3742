"""Whether two statements are about the same subject, version and period.

Entailment models call any two sentences of one shape a contradiction: "Kafka keeps messages for a
week" and "RabbitMQ keeps messages for a day", or one year's sales and the next's.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from engine.evidence.guards.cells import sources
from engine.evidence.tables.lookup import lookups
from engine.evidence.tables.rows import is_table
from engine.evidence.tables.wording import sentence_of
from engine.language import is_chinese
from engine.text import numbers
from engine.text.names import MONTHS, absent_names, names
from engine.text.polarity import direction, is_negated, opposed
from engine.text.terms import coverage, keywords, terms
from engine.values import Passage

_YEAR = re.compile(
    r"(?<![\d.,$€£¥])(?:1[6-9]|20)\d\d(?![\d%]|[.,]\d| (?:bytes|[KMG]i?B|ms|pages|rows)\b)"
    r"|(?<=FY)\d\d\b"
)
_PART_OF_YEAR = re.compile(
    rf"\b(?:[QH][1-4]|(?:first|second|third|fourth) (?:quarter|half)|{'|'.join(MONTHS)})\b"
    r"|第?[一二三四]季度|[上下]半年|\d{1,2}月"
)
_QUARTERS = {"first": "1", "second": "2", "third": "3", "fourth": "4"}
_VERSION = re.compile(
    r"(?:\b(?:[Vv]ersions?|[Rr]elease|[Ee]dition) |\bv|版本 ?)(\d+(?:\.\d+)*)|(\d+(?:\.\d+)*) ?版"
    r"|\b(?!About|After|Almost|Around|At|By|For|From|In|Nearly|On|Only|Over|Some|The|Under)"
    r"[a-z]?[A-Z][A-Za-z]+[ -](\d{1,3}(?:\.\d+)*)(?![\d%]|[.,]\d)"
)
_BYGONE = re.compile(
    r"\b(?:formerly|historically|no longer true|originally|previously(?! called| known| named)"
    r"|used to be|(?:earlier|legacy|older|previous) (?:releases|versions))\b|以前|此前|旧版|曾经",
    re.IGNORECASE,
)
_SUBJECT_ENDS = re.compile(
    r"\b(?:are|can|cannot|could|did|do|does|had|has|have|is|may|might|must|should|was|were|will)\b"
)
_OPENING_PHRASE = re.compile(r"^(?:As of|At|By|For|From|In|On|Since)\b[^,]{0,30}, ")
# What happens only once, so that two dates for it disagree.
_EVENT = re.compile(
    r"\b(?:acquired|added|began|born|built|died|ended|established|founded|introduced|invented"
    r"|launched|opened|published|release date|released|removed|signed|started)\b"
    r"|成立|创立|出生|去世|发布|建成"
)
_SUBJECT_WORDS = 3
_SAME_EVENT = 0.8


class _Marks(NamedTuple):
    years: frozenset[str]
    parts: frozenset[str]
    versions: frozenset[str]


def same_scope(statement: str, quote: Passage) -> bool:
    """Whether the quote is in a position to contradict the statement."""
    if is_table(quote):
        return _has_other_value(statement, quote)
    if _dates_one_event(statement, quote.text):
        return _has_subject(statement, quote.in_context)
    apart = _apart(_marks(statement), _marks(quote.text, quote.place))
    return not apart and _has_subject(statement, quote.in_context)


def comparable(statement: str, supporting: Passage, opposing: Passage) -> bool:
    """Whether two sources disagree, which takes more: the claim may have lost its context."""
    # Within one section, an author is setting out cases or examples.
    same_section = (supporting.source, supporting.heading) == (opposing.source, opposing.heading)
    if supporting.overlaps(opposing) or (same_section and supporting.heading):
        return False
    if is_table(opposing) and not _has_other_value(statement, opposing):
        return False
    supporting, opposing = _as_prose(statement, supporting), _as_prose(statement, opposing)
    if not _has_subject(opposing.text, f"{statement} {supporting.in_context}"):
        return False
    if _dates_one_event(statement, opposing.text):
        return True
    ours = _marks(statement, supporting.text, supporting.place)
    # "Before version 3, ..." does not contradict a sentence about today.
    bygone = bool(_BYGONE.search(supporting.text)) != bool(_BYGONE.search(opposing.text))
    one_version = bool(_marks(opposing.text).versions) and not ours.versions
    return not (bygone or one_version or _apart(ours, _marks(opposing.text, opposing.place)))


def dropped_marks(claim: str, sentence: str) -> bool:
    """Whether the claim lacks a period or version to which its source's sentence is tied."""
    pairs = zip(_marks(claim), _marks(sentence), strict=True)
    return any(theirs and not ours for ours, theirs in pairs)


def _has_other_value(statement: str, rows: Passage) -> bool:
    """Whether they have the cell that it names, for its period, and not with its figure."""
    return any(
        not all(cell.is_missing for cell in table.named)
        and not (table.figures and all(sources(table).values()))
        for table in lookups(statement, [rows])
    )


def _as_prose(statement: str, quote: Passage) -> Passage:
    """A row's period is that of its column, whatever year its document is from."""
    cells = [cell for table in lookups(statement, [quote]) for cell in table.named]
    if not cells:
        return quote
    return replace(quote, text=" ".join(map(sentence_of, cells)), lead=cells[0].row.caption)


def _marks(*texts: str) -> _Marks:
    """Each kind from the first text that has any: a sentence's own year outranks its title's."""
    found = [
        (
            frozenset(year[-2:] for year in _YEAR.findall(text)),
            frozenset(map(_part, _PART_OF_YEAR.findall(text))),
            frozenset("".join(v) for v in _VERSION.findall(_PART_OF_YEAR.sub("", text))),
        )
        for text in texts
    ]
    return _Marks(*(next(filter(None, kind), frozenset()) for kind in zip(*found, strict=True)))


def _part(spelled: str) -> str:
    ordinal, _, unit = spelled.partition(" ")
    return f"{unit[0].upper()}{_QUARTERS[ordinal]}" if unit else spelled.removeprefix("第")


def _apart(one: _Marks, other: _Marks) -> bool:
    # Version 3 takes in 3.1.
    related = any(
        f"{a}.".startswith(f"{b}.") or f"{b}.".startswith(f"{a}.")
        for a in one.versions
        for b in other.versions
    )
    other_version = one.versions and other.versions and not related
    part_and_whole = one.years and other.years and bool(one.parts) != bool(other.parts)
    return bool(other_version or part_and_whole) or any(
        not (ours <= theirs or theirs <= ours)
        for ours, theirs in ((one.years, other.years), (one.parts, other.parts))
    )


def _dates_one_event(statement: str, text: str) -> bool:
    """In "founded in 1995" the year is what is claimed, and not the period of something else."""
    ours, theirs = (without_marks(t) for t in (statement, text))
    return (
        ours != statement
        and not numbers.stated(ours)
        and is_negated(ours) == is_negated(theirs)
        and coverage(_EVENT.sub("", ours), theirs) >= _SAME_EVENT
        and _is_one_event(ours, theirs)
    )


def _is_one_event(one: str, other: str) -> bool:
    ours, theirs = (set(_EVENT.findall(t.replace("established", "founded"))) for t in (one, other))
    return not ours.isdisjoint(theirs)


def without_marks(text: str) -> str:
    text = re.sub(rf"\b\d\d? (?={'|'.join(MONTHS)})|(?<=[a-z]) \d\d?(?= ?, \d{{4}})", " ", text)
    text = _PART_OF_YEAR.sub(" ", _YEAR.sub(" ", text))
    return _VERSION.sub(lambda found: re.sub(r"[\d.]", "", found[0]), text)


def _has_subject(statement: str, context: str) -> bool:
    if is_chinese(statement) != is_chinese(context):
        return not absent_names(statement, context) or not is_chinese(statement)
    opening = _SUBJECT_ENDS.split(_OPENING_PHRASE.sub("", without_marks(statement).strip()))[0]
    subject = [word for word in keywords(opening) if not word.isdigit()]
    if is_chinese(statement):
        return coverage(" ".join(subject[:2]), context) == 1
    subject = [word for word in subject if not direction(word)][:_SUBJECT_WORDS]
    named = [name for name in names(f"a {opening}") if terms(name) & terms(" ".join(subject))]
    if opposed(opening, context) and _SUBJECT_ENDS.search(statement):
        return False  # the maximum and the minimum are two things
    if any(coverage(name, context) < 1 for name in named):
        return False
    return not subject or coverage(" ".join(subject), context) > 0.5
