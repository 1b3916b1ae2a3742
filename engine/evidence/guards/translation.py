"""Checks in code for a statement in Chinese against evidence in English, or the reverse.

Few words can be compared, so these go by figures, dates, Latin names and the glossary. A name in
Chinese characters, other than a country's, is left to the judge.
"""

import re
from fractions import Fraction

from engine.language import is_chinese
from engine.text import numbers
from engine.text.glossary import PLACES, senses
from engine.text.names import MONTHS, absent_names
from engine.text.numerals import in_digits, in_figures
from engine.text.periods import Period, periods_in
from engine.text.polarity import NEGATION, direction, opposed
from engine.text.sentences import sentences
from engine.text.units import is_unit

_DECADE = re.compile(r"(\d\d) ?世纪 ?(\d0) ?年代")
_LONE_NUMERAL = re.compile(
    r"一(?=[倍番半月])|两(?=番)|十(?=分之)|(?:(?<=分之)|(?<=月)(?=.[日号]))[一二三四五六七八九十]"
)
_SPANS = re.compile(r"\b(an?|\d+) (decade|dozen|fortnight)s?\b")
_SPAN_SIZES = {"decade": (10, " years"), "dozen": (12, ""), "fortnight": (2, " weeks")}
_MULTIPLES = {
    r"\b(?:doubl(?:e[ds]?|ing)|twice)\b|翻了?1?[倍番]|加倍|增[长加]了?1倍": Fraction(2),
    r"\btr[ie][pb]l(?:e[ds]?|ing)\b|增[长加]了?2倍": Fraction(3),
    r"\bquadrupl(?:e[ds]?|ing)\b|翻了?2番": Fraction(4),
    r"(?<!first )(?<!second )\bhal(?:f|ved?)\b(?! an? )|减半|[1过]半|半数": Fraction(1, 2),
}
_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_RATIO = re.compile(
    rf"(?<![\d.])(?P<times>\d+(?:\.\d+)?)(?:倍| times\b|-?fold\b)|(?P<of>[1-9]\d*)分之(?P<some>\d+)"
    rf"|\b(?P<count>a|one|\d)[ -](?P<part>{'|'.join(_PARTS)})s?\b"
)
_RISES = re.compile(r"\bup (?:by )?\W?\d|上调|[增升涨]至|上扬|涨了|扩大")
_FALLS = re.compile(r"\bdown (?:by )?\W?\d|\b(?:cut|slowed)\b|下调|[减降跌]至|跌了|放缓|削减|缩小")
_NO_DENIAL = re.compile(
    r"未来|不[到足久良错止]|不动产|不得不|差不多|不超过|[淹沉埋]没|\bno (?:\w+ )than"
)
_DENIES_SOMEHOW = re.compile(
    r"[不没未无非否禁免缺拒停仅只难]|取消|移除|除外|\b(?:absen\w+|ban\w*|barely|den[iy]\w+|except"
    r"|exclud\w+|fail\w*|few|flat|forbid\w*|free|independent\w*|lack\w*|little|neither|non\w*|nor"
    r"|nobody|nothing|only|pre(?:vent|clud)\w*|prohibit\w*|rarely|re(?:fus|ject|mov)\w+|same|stop\w*"
    r"|yet|(?:dis|un|im|ir)\w{4,}|in\w+(?:ble|ate|ent|ive|id)|\w+less|without)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[;；，]|, | (?:although|and|because|but|while) ")
_LATIN_NAME = re.compile(r"\b(?:[a-z]?[A-Z]\w+(?: [A-Z][a-z]+)*|[A-Za-z]+_\w+)", re.ASCII)
_OPENING = re.compile(r"^[A-Z][a-z]+ (?!\w+ed |has |will )")
# Chinese writes these for what English spells out.
_EVERYDAY = re.compile(r"AI|API|APP|App|C[EFOT]O|CPI|[CG]PU|EPS|GDP|IPO|IT|PC|FY\d*|[QH]\d")
_COMPARES = re.compile(r"\bthan\b|(?<![同环相])比(?![例率重])|[高低]于")


def comparable(statement: str, evidence: str) -> tuple[str, str]:
    """Both with their figures in one spelling, less the statement's months and shared ratios."""
    statement, evidence = _spelled_out(statement), _spelled_out(evidence)
    if _ratios(statement) and _ratios(statement) <= _ratios(evidence):
        statement = _RATIO.sub(" ", re.sub("|".join(_MULTIPLES), " ", statement))
    for (start, end), period in reversed(periods_in(statement).items()):
        if period.part:
            statement = f"{statement[:start]} {period.year or ''} {statement[end:]}"
    return statement, evidence


def mistranslated(statement: str, evidence: str, quoted: str) -> str:
    """`evidence` is what is `quoted`, with its title and heading."""
    statement, evidence, quoted = map(_spelled_out, (statement, evidence, quoted))
    return (
        _date(statement, evidence)
        or _ratio(statement, quoted)
        or _place(statement, evidence)
        or _name(statement, evidence, quoted)
        or _direction(statement, quoted)
        or _negation(statement, quoted)
    )


def anchors(text: str) -> frozenset[str]:
    """What a translation of it would have too, among the rest of its words."""
    text = _spelled_out(text)
    parts = {period.part for period in periods_in(text).values() if period.part}
    return senses(numbers.removed(text)) | numbers.stated(text) | parts


def closest_clauses(statement: str, text: str) -> list[str]:
    """All of them, if none shares anything with the statement."""
    ours = anchors(statement)
    shared = {clause: len(ours & anchors(clause)) for clause in _clauses(text)}
    return [clause for clause, count in shared.items() if count == max(shared.values())]


def _clauses(text: str) -> list[str]:
    return [clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)]


def _spelled_out(text: str) -> str:
    def span(found: re.Match[str]) -> str:
        size, unit = _SPAN_SIZES[found[2]]
        return f"{size * (int(found[1]) if found[1].isdigit() else 1)}{unit}"

    text = _LONE_NUMERAL.sub(lambda found: in_digits(found[0], surely=False), in_figures(text))
    text = _DECADE.sub(lambda found: f"{int(found[1]) - 1}{found[2]}年代", text)
    return _SPANS.sub(span, text)


def _ratios(text: str) -> set[Fraction]:
    found = {ratio for words, ratio in _MULTIPLES.items() if re.search(words, text)}
    for one in _RATIO.finditer(re.sub("|".join(_MULTIPLES), " ", text)):
        if one["times"]:
            found.add(Fraction(one["times"]))
        elif one["of"]:
            found.add(Fraction(int(one["some"]), int(one["of"])))
        else:
            count = int(one["count"]) if one["count"].isdigit() else 1
            found.add(Fraction(count, _PARTS[one["part"]]))
    return found


def _ratio(statement: str, quoted: str) -> str:
    ours, theirs = _ratios(statement), _ratios(quoted)
    return "the source gives another proportion" if theirs and ours - theirs else ""


def _date(statement: str, evidence: str) -> str:
    theirs = periods_in(evidence).values()
    for span, period in periods_in(statement).items():
        given = any(_is_date(period, other) for other in theirs)
        if period.part and not given and not re.search(r"\d/\d\d?/\d", evidence):
            return f"the source does not give the date {statement[slice(*span)]}"
    return ""


def _is_date(ours: Period, theirs: Period) -> bool:
    return ours.agrees(theirs) and ours.part == theirs.part and ours.day in (0, theirs.day)


def _place(statement: str, evidence: str) -> str:
    ours, theirs = (senses(text) & PLACES for text in (statement, evidence))
    return "the source names another country" if ours - theirs and theirs - ours else ""


def _name(statement: str, evidence: str, quoted: str) -> str:
    absent = _absent(statement, evidence)
    # Chinese translates most names, so one is missed only where another stands in Latin letters.
    if absent and (is_chinese(statement) or _absent(quoted, statement)):
        return f"the source does not name {absent[0]}"
    return ""


def _absent(text: str, other: str) -> list[str]:
    def is_name(name: str) -> bool:
        is_known = is_unit(name) or name in MONTHS or senses(name) & PLACES
        return not (is_known or _EVERYDAY.fullmatch(name))

    # The first word of an English sentence may be any word.
    text = text if is_chinese(text) else _OPENING.sub("", text)
    return [n for n in filter(is_name, _LATIN_NAME.findall(text)) if absent_names(f"a {n}", other)]


def _heading(text: str) -> int:
    signs = {direction(text), bool(_RISES.search(text)), -bool(_FALLS.search(text))} - {0}
    return signs.pop() if len(signs) == 1 else 0


def _direction(statement: str, quoted: str) -> str:
    for clause in _clauses(statement):
        theirs = closest_clauses(clause, quoted)
        # "A is above B" is "B is below A", which is for the judge to see.
        if theirs and not _COMPARES.search(clause) and all(_reverses(clause, t) for t in theirs):
            return "the source gives the opposite direction"
    return ""


def _reverses(one: str, other: str) -> bool:
    return _heading(one) * _heading(other) < 0 or opposed(one, other)


def _negation(statement: str, quoted: str) -> str:
    """Only where one side has no negative word at all: "is not allowed" may well become 禁止."""
    theirs = closest_clauses(statement, quoted)
    added = _denies(statement) and not _may_deny(quoted)
    dropped = theirs and all(map(_denies, theirs)) and not _may_deny(statement)
    return "it differs from the source by a negation" if added or dropped else ""


def _denies(text: str) -> bool:
    return bool(NEGATION.search(_NO_DENIAL.sub("", text)))


def _may_deny(text: str) -> bool:
    return bool(NEGATION.search(text) or _DENIES_SOMEHOW.search(text))
