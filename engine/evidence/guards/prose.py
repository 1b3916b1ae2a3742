"""Checks in code for changes that a judge reads past."""

import re
from collections.abc import Callable, Iterable

from engine.evidence.guards import translation
from engine.evidence.guards.dating import misdated, reversed_range
from engine.language import is_chinese
from engine.text import numbers, units
from engine.text.names import MONTHS, absent_names, swapped_name
from engine.text.polarity import LOSS, NEGATION, direction, is_negated, opposed
from engine.text.sentences import sentences
from engine.text.terms import coverage, keywords

_LINK = re.compile(r"(?:https?://|www\.|\b10\.\d{4,}/)[^\s)\]>,]*[\w/]")
_HEDGE = re.compile(
    r"\b(?:(?:could(?! not)|may)(?! only| (?:\w+ ){1,2}up to)|might|perhaps|possibly)\b"
    r"|可能(?!性)|也许|或许"
)
# "May not" also forbids, so what forbids or allows is as good as a doubt.
_ANY_DOUBT = re.compile(
    r"\b(?:able|allow\w*|can|cannot|could|likely|may|might|must not|perhaps|permit\w*|possibl[ey]"
    r"|potential(?:ly)?|sometimes)\b|可[能以]|能够|也许|或许|有时|有望|容易",
    re.IGNORECASE,
)
_HEARSAY = re.compile(
    r"\b(?:alleg(?:ed|edly|es)|claim(?:ed|s) (?:that|to|its?|the)|purportedly|rumou?red"
    r"|(?:company|management|manufacturer|vendor) (?:believes|expects|says))\b|声称|宣称|据称|传闻",
    re.IGNORECASE,
)
ATTRIBUTION = re.compile(
    r"\b(?:according to|alleg\w+|believe[sd]|claim(?:ed|s) (?:that|to|its?|the)|expects"
    r"|forecasts|purported\w*|reportedly|rumou?r\w*|said|says?|state[sd] that)\b"
    r"|[声宣据]称|表示[，：]|认为|预计|据说|据报道|传闻",
    re.IGNORECASE,
)
_DATED_MONTH = re.compile(rf"(?<=[\w,] )({'|'.join(MONTHS)})\b(?! [A-Z])")
_MONTH_IN_DIGITS = re.compile(r"(?<=\d{4}[-/])\d\d?|\d\d?(?= ?月)")
_JOINT = re.compile(r" (?:after|although|and|as|because|but|while) |, ")
_CLAUSE_END = re.compile(r"[;；，]|, (?:and|but|while) ")
_NEARLY_THE_SAME = 0.8
_RELATED = 0.3


def objection(statement: str, evidence: str, quoted: str = "") -> str:
    """Why the evidence cannot confirm the statement, whatever a judge thinks. Empty if it can.

    `quoted` is the evidence without its titles and headings, if it has any.
    """
    if is_chinese(statement) != is_chinese(quoted or evidence):
        return _across_languages(statement, evidence, quoted or evidence)
    return _first(_GUARDS, statement, evidence)


def absence(statement: str, evidence: str) -> str:
    """The objections that need no sentences: a link, number, month or name that is not there."""
    if is_chinese(statement) != is_chinese(evidence):
        statement, evidence = translation.comparable(statement, evidence)
    return _first((_link, _number, _month, _name), statement, evidence)


def invention(statement: str, known: str) -> bool:
    """Whether it holds a link, figure or name that comes from nowhere."""
    # "Under 70,000" is true of a known 30,000, but as a threshold it is made up.
    number = _number(statement, known, may_round=False)
    return bool(_link(statement, known) or number or absent_names(statement, known))


def _first(guards: Iterable[Callable[[str, str], str]], statement: str, evidence: str) -> str:
    return next(filter(None, (guard(statement, evidence) for guard in guards)), "")


def _across_languages(statement: str, evidence: str, quoted: str) -> str:
    clauses = translation.closest_clauses(statement, quoted)
    return (
        _first((_link, _number, _unit), *translation.comparable(statement, evidence))
        or _first((misdated, reversed_range), statement, evidence)
        or translation.mistranslated(statement, evidence, quoted)
        or _dropped_doubt(statement, clauses)
    )


def _dropped_doubt(statement: str, clauses: list[str]) -> str:
    hedges = [hedge[0] for clause in clauses if (hedge := _HEDGE.search(clause))]
    if hedges and len(hedges) == len(clauses) and not _ANY_DOUBT.search(statement):
        return f"the source only says “{hedges[0]}”"
    return _passed_on(statement, clauses)


def _link(statement: str, evidence: str) -> str:
    invented = [link for link in _LINK.findall(statement) if link not in evidence]
    return f"the source does not give {invented[0]}" if invented else ""


def _number(statement: str, evidence: str, may_round: bool = True) -> str:
    changed = numbers.stated(statement) - numbers.possible(evidence)
    if changed and LOSS.search(statement):
        changed -= {figure[1:] for figure in numbers.possible(evidence) if figure[0] == "-"}
    if changed:
        named = {str(number) for number, month in enumerate(MONTHS, 1) if month in evidence}
        changed -= named & {month.lstrip("0") for month in _MONTH_IN_DIGITS.findall(statement)}
        changed -= units.converted(statement, evidence)
    if changed and may_round:
        changed -= numbers.rounded(statement, evidence)
    return f"the source does not give the number {min(changed)}" if changed else ""


def _unit(statement: str, evidence: str) -> str:
    figure = units.changed_unit(statement, evidence)
    return f"the source gives {figure} in another unit" if figure else ""


def _name(statement: str, evidence: str) -> str:
    if is_chinese(evidence) and not is_chinese(statement):
        return ""  # the source spells its names in another script
    closest = max(sentences(evidence), key=lambda text: coverage(statement, text), default="")
    name = swapped_name(statement, closest, evidence)
    return f"the source does not name {name}" if name else ""


def _month(statement: str, evidence: str) -> str:
    for month in _DATED_MONTH.findall(statement):
        number = MONTHS.index(month) + 1
        in_digits = rf"\d[-/.]0?{number}\b|\b0?{number}[-/.]\d|(?<!\d){number} ?月"
        if not re.search(rf"\b{month[:3]}(?:{month[3:]}|t)?\b|{in_digits}", evidence, re.I):
            return f"the source does not give the month {month}"
    return ""


def _certainty(statement: str, evidence: str) -> str:
    if _ANY_DOUBT.search(statement):
        return ""
    # A "may" that comes after all that the statement says is about something else.
    hedges = [
        hedge[0]
        if (hedge := _HEDGE.search(clause))
        and coverage(statement, clause[: hedge.start()]) < coverage(statement, clause)
        else ""
        for clause in _closest(statement, _clauses(evidence))
    ]
    return f"the source only says “{hedges[0]}”" if hedges and all(hedges) else ""


def _hearsay(statement: str, evidence: str) -> str:
    return _passed_on(statement, _closest(statement, _clauses(evidence)))


def _passed_on(statement: str, clauses: list[str]) -> str:
    passed_on = clauses and all(map(_HEARSAY.search, clauses)) and not ATTRIBUTION.search(statement)
    return "the source only reports that someone says so" if passed_on else ""


def _direction(statement: str, evidence: str) -> str:
    phrases = _phrases(evidence)
    for part in _phrases(statement):
        if (sources := _closest(part, phrases)) and all(_reverses(part, one) for one in sources):
            return "the source gives the opposite direction"
    return ""


def _reverses(one: str, other: str) -> bool:
    # "A is faster than B" is "B is slower than A", which is for the judge to see.
    mirrored = _than(one) != _than(other)
    reversed_ = direction(one) * direction(other) < 0 or opposed(one, other)
    return reversed_ and not mirrored and coverage(one, other) >= _RELATED


def _negation(statement: str, evidence: str) -> str:
    flipped = any(_flips(part, evidence) for part in _clauses(statement))
    return "it differs from the source by a negation" if flipped else ""


_GUARDS: tuple[Callable[[str, str], str], ...] = (
    *(_link, _number, _unit, _month, _direction, _negation),
    *(_certainty, _hearsay, _name, misdated, reversed_range),
)


def _closest(statement: str, texts: list[str]) -> list[str]:
    """Those that the statement is most likely drawn from."""
    shares = {text: coverage(statement, text) for text in texts}
    best = max(shares.values(), default=0)
    return [text for text, share in shares.items() if share == best > 0]


def _phrases(text: str) -> list[str]:
    return [phrase for clause in _clauses(text) for phrase in _JOINT.split(clause)]


def _than(text: str) -> list[str]:
    return keywords(text.partition(" than ")[2])[:1]


def _clauses(text: str) -> list[str]:
    return [clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)]


def _flips(clause: str, evidence: str) -> bool:
    """Only between clauses that are otherwise the same: a paraphrase may well move a "not"."""
    bare = NEGATION.sub("", clause)
    twins = [
        other
        for other in (*_clauses(evidence), *_phrases(evidence))
        if min(coverage(bare, stripped := NEGATION.sub("", other)), coverage(stripped, bare))
        >= _NEARLY_THE_SAME
    ]
    return bool(twins) and all(is_negated(twin) != is_negated(clause) for twin in twins)
