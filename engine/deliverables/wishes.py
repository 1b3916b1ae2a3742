"""What a goal or an instruction says, in so many words, about the report that it wants."""

import re
from collections.abc import Iterable

from engine.evidence.numerals import in_digits
from engine.evidence.sentences import LIST_MARK, one_line
from engine.evidence.terms import keywords
from engine.language import HAN_PER_WORD
from engine.plans import FEWEST_WORDS, MAX_TASKS, MOST_WORDS

_WORDS_PER = {
    "word": 1,
    "字": 1 / HAN_PER_WORD,
    "page": 400,
    "页": 400,
    "paragraph": 100,
    "段": 100,
}
# "My 200-page manual" is no wish, and nobody asks for a report of that length.
_LENGTH = re.compile(
    r"(?<![\d.,])(\d[\d,]*)[ -]?(word|字)|(?<![\d.,第])(\d|10)[ -]?(page|页|paragraph|段)", re.I
)
_READER = re.compile(
    r"\b(?:for|to) ((?:my|our|the|an?) (?:[\w-]+ )?(?:C[A-Z]O|VP|beginner|board|boss|client"
    r"|director|executives?|investors?|layperson|manager|newcomer|students?|supervisor))\b"
    r"|(?:给|面向)((?:我们?的?)? ?(?:C[A-Z]O|老板|领导|董事会|客户|经理|初学者|投资人|导师))"
)
_OUTLINE = re.compile(
    r"(?:\b(?:headings|outline|sections|structure)(?: (?:are|is|as follows))?|大纲|提纲|章节)"
    r"(?:如下|是|为)?[:：]\s*(.+)",
    re.IGNORECASE | re.DOTALL,
)
_NUMBERING = re.compile(rf"^(?:#+ |{LIST_MARK.pattern}|[\d一二三四五六七八九十]+[、．]|and )")
_SPAN = re.compile(
    r"(\d+)[ -]?个?(month|week|year|月|周|星期|年)(?!s? (?:ago|of exp)|的?经验|前)", re.I
)
_WEEKS_PER = {"month": 52 / 12, "月": 52 / 12, "year": 52, "年": 52}
_PACE = re.compile(
    r"(?P<a>[\d.]*\d) ?h(?:ou)?r?s?(?: (?:an?|each|every|per) |/)(?P<per>day|week)"
    r"|每(?P<each>天|日|周|星期)\D{0,8}(?P<b>[\d.]*\d) ?个?小时",
    re.IGNORECASE,
)
_LONGEST_HEADING = 100
_MOST_WEEKS = 260


def length_in(text: str) -> int:
    """In words, or 0."""
    text = re.sub(r"\b(?:a|a single|one)(?=[ -]pa(?:ge|ragraph))", "1", text, flags=re.IGNORECASE)
    if not (found := _LENGTH.search(in_digits(text, surely=False))):
        return 0
    count, unit = filter(None, found.groups())
    words = round(int(count.replace(",", "")) * _WORDS_PER[unit.lower()])
    return min(max(words, FEWEST_WORDS), MOST_WORDS)


def reader_in(text: str) -> str:
    found = _READER.search(text)
    return found[1] or found[2] if found else ""


def outline_in(goal: str) -> tuple[str, ...]:
    """A list after "sections:", on that line or on those below it."""
    if not (found := _OUTLINE.search(goal)):
        return ()
    lines = [line.strip() for line in found[1].splitlines() if line.strip()]
    marked = [line for line in lines if _NUMBERING.match(line)]
    if len(lines) < 2 or (re.search("[,;，；、].*[,;，；、]", lines[0]) and len(marked) < 2):
        lines = re.split(r"[,;，；]\s*|(?<![\d一二三四五六七八九十])、| (?=\d[.)] )", lines[0])
        lines[-1] = re.split(r"\. |。", lines[-1])[0]
    elif len(marked) > 1:
        lines = marked
    headings = [one_line(_NUMBERING.sub("", line)).rstrip(".。") for line in lines]
    fits = len(headings) > 1 and max(map(len, headings)) <= _LONGEST_HEADING
    return tuple(filter(keywords, headings))[:MAX_TASKS] if fits else ()


def without_outline(goal: str) -> str:
    return _OUTLINE.sub("", goal) if outline_in(goal) else goal


def weeks_in(text: str) -> int:
    """How long a plan is to run, or 0."""
    text = _PACE.sub("", in_digits(re.sub("半年|half a year", "6 months", text), surely=False))
    weeks = (round(int(n) * _WEEKS_PER.get(unit.lower(), 1)) for n, unit in _SPAN.findall(text))
    return next((count for count in weeks if 0 < count <= _MOST_WEEKS), 0)


def hours_a_week_in(text: str) -> float:
    found = _PACE.search(in_digits(re.sub(r"\ban hour\b", "1 hour", text), surely=False))
    if not found or (hours := found["a"] or found["b"]).count(".") > 1:
        return 0
    is_daily = (found["per"] or found["each"]).lower() in ("day", "天", "日")
    return float(hours) * (7 if is_daily else 1)


def each_criterion(criteria: Iterable[str]) -> list[str]:
    """One line often lists several."""
    parts = (part for line in criteria for part in re.split(r",? and |, |[、，]|以及|和", line))
    return list(dict.fromkeys(part.strip(" .。") for part in parts if keywords(part)))
