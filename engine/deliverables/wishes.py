"""What a goal or an instruction says, in so many words, about the report that it wants."""

import re
from collections.abc import Iterable

from engine.language import HAN_PER_WORD
from engine.plans import FEWEST_WORDS, MAX_TASKS, MOST_WORDS
from engine.text.numerals import in_digits
from engine.text.sentences import LIST_MARK, one_line
from engine.text.terms import keywords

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
    r"(?<![\d.,])(\d[\d,]{0,12})[ -]?(word|字)"
    r"|(?<![\d.,第])(\d(?:\.5)?|10)[ -]?(page|页|paragraph|段)",
    re.IGNORECASE,
)
# Before these, a length is that of a part or of a source: "add a paragraph", "our 5-page contract".
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:add|append|delete|drop|include|insert|omit|remove|cut(?: out)?|by|each|every|extra"
    r"|last|my|our|these|those|(?<!make )(?:that|this))(?: (?:about|an?|another|just))? $"
    r"|(?:[加补删去这那每前后]|[加补删去][上入充掉除])约? ?$",
    re.IGNORECASE,
)
_ORDINAL = re.compile(
    r"\b(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th) (?:\w+ )?pa(?:ge|ragraph)",
    re.I,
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
    r"(?<![\d.])(\d{1,4}(?:\.5)?)[ -]?个?(day|month|week|year|天|月|周|星期|年)(?:s\b)?",
    re.IGNORECASE,
)
# A learner's past is no length for a plan: "I have 2 years of Python", 学了两年.
_PAST_BEFORE = re.compile(
    r"(?:\b(?:been|did|done|spent|studied|used|worked)\b[^,.;]{0,30}|\b(?:am|last|past) |I['’]m "
    r"|[了过] ?)$"
)
_PAST_AFTER = re.compile(
    r"['’]? (?:ago|into|old|(?:of |in )(?!stud|learn|prep|time)|(?:\w+ )?experience)|前|.{0,8}经验"
)
_OF_A_PLAN = re.compile(r" (?:[\w-]+ ){0,2}(?:course|curriculum|plan|roadmap)\b|的?.{0,8}计划|内")
_WEEKS_PER = {"day": 1 / 7, "天": 1 / 7, "month": 52 / 12, "月": 52 / 12, "year": 52, "年": 52}
_PACE = re.compile(
    r"(?P<a>[\d.]*\d) ?(?P<in>h(?:ou)?r?|min(?:ute)?)s?(?: (?:an?|each|every|per) |/| )"
    r"(?P<per>day|daily|weekday|week)"
    r"|每(?P<each>天|日|周|星期)\D{0,8}(?P<b>[\d.]*\d) ?个?(?P<of>小时|分钟)",
    re.IGNORECASE,
)
_STUDY_DAYS = re.compile(r"([1-7]) days (?:a|each|every|per) week|每周\D{0,3}([1-7]) ?天", re.I)
_SPOKEN = {
    r"\bhalf an? (?=page|hour|year)|(?<![年个])半个?(?=页|小时|年)": "0.5 ",
    r"\b(?:an?|a single)(?=[ -](?:page|paragraph|hour))": "1",
    r"\b(for|in|over) a(?= (?:month|year))": r"\1 1",
    r"(\d) ?个半": r"\1.5",
    r"(\d) ?年半": r"\1.5年",
}
_LONGEST_HEADING = 100
_MOST_WEEKS = 260


def length_in(text: str) -> int:
    """In words, or 0."""
    text = _counted(_ORDINAL.sub("", text))
    lengths = (
        f for f in _LENGTH.finditer(text) if not _OF_SOMETHING_ELSE.search(text, 0, f.start())
    )
    if not (found := next(lengths, None)):
        return 0
    count, unit = filter(None, found.groups())
    words = round(float(count.replace(",", "")) * _WORDS_PER[unit.lower()])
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
    text = _STUDY_DAYS.sub("", _PACE.sub("", _counted(text)))
    spans = list(_SPAN.finditer(text))
    named = [span for span in spans if _OF_A_PLAN.match(text, span.end())]
    weeks = (
        round(float(span[1]) * _WEEKS_PER.get(span[2].lower(), 1))
        for span in (*named, *spans)
        if not (_PAST_BEFORE.search(text, 0, span.start()) or _PAST_AFTER.match(text, span.end()))
    )
    return next((count for count in weeks if 0 < count <= _MOST_WEEKS), 0)


def hours_a_week_in(text: str) -> float:
    found = _PACE.search(text := _counted(text))
    if not found or (count := found["a"] or found["b"]).count(".") > 1:
        return 0
    hours = float(count) / (60 if (found["in"] or found["of"])[0] in "mM分" else 1)
    per = (found["per"] or found["each"]).lower()
    if per in ("week", "周", "星期"):
        return round(hours, 1)
    days = _STUDY_DAYS.search(text)
    return round(hours * (int(days[1] or days[2]) if days else 5 if per == "weekday" else 7), 1)


def each_criterion(criteria: Iterable[str]) -> list[str]:
    """One line often lists several."""
    parts = (part for line in criteria for part in re.split(r",? and |, |[、，]|以及|和", line))
    return list(dict.fromkeys(part.strip(" .。") for part in parts if keywords(part)))


def _counted(text: str) -> str:
    """With "a page", "half an hour" and 一年半 in digits too."""
    text = in_digits(text, surely=False)
    for spoken, digits in _SPOKEN.items():
        text = re.sub(spoken, digits, text, flags=re.IGNORECASE)
    return text
