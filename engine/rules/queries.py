"""What a question is about, and what kind of answer it wants."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from engine.text.sentences import one_line
from engine.text.terms import keywords


@dataclass(frozen=True)
class _Aspect:
    cues: list[str]
    signs: list[str] = field(default_factory=list)

    @property
    def cue(self) -> re.Pattern[str]:
        return _any_of(self.cues)


_TABLE = tomllib.loads(Path(__file__).with_name("aspects.toml").read_text("utf-8"))
_ASPECTS = [_Aspect(**row) for row in _TABLE["aspect"]]
# These say that something is being asked, not what about.
_ASKING = re.compile(
    r"\b(associated|best|between|causes|compared?|differ(s|ences?)?|explain|get|main|many"
    r"|much|needs?|over|please|possible|potential|tell|use[ds]?|using|versus|vs|ways?|happens"
    r"|works?(?=\?))\b",
    re.IGNORECASE,
)
_EXPLANATION = re.compile(
    r"(?:why|how(?! (?:many|much|long|often|fast|large|big)\b)|what (?:causes|happens))\b", re.I
)
# "How do I avoid deadlocks?" asks for a remedy, and "When should I avoid WAL?" for drawbacks.
REMEDY = re.compile(
    r"\b(?:avoid|defen[cds]|fix(?:e[sd])?\b|mitigat|prevent|protect|resolution|(?:re)?solv)\w*",
    re.IGNORECASE,
)
_TROUBLE = re.compile(r"\b(?:conflict|crash|deadlock|error|failure)")


def wants_remedy(question: str) -> bool:
    asked = question.lower()
    handled = "handle" in asked and _TROUBLE.search(asked)
    return asked.startswith("how ") and bool(handled or REMEDY.search(asked))


def wants_explanation(question: str) -> bool:
    return bool(_EXPLANATION.match(question)) and not _asked(question)


def subject_of(question: str) -> str:
    """The words that any answer can be expected to hold."""
    subject = _without_cues(question)
    return subject if keywords(subject) else question


def _without_cues(question: str) -> str:
    for cue in (*(aspect.cue for aspect in _ASPECTS), _ASKING):
        question = cue.sub(" ", question)
    return one_line(question)


def subject_phrase(question: str) -> str:
    """Such as "WAL mode", as the question spells it."""
    return " ".join(word.strip("?,.") for word in subject_of(question).split() if keywords(word))


def asks_for_aspect(question: str) -> bool:
    """Whether it is after drawbacks, costs, risks or benefits."""
    return bool(_asked(question))


def could_answer(question: str, text: str) -> bool:
    """False for a text that shows no sign of the drawback, cost or risk that is asked about."""
    asked = _asked(question)
    return not asked or any(not a.signs or _any_of(a.signs).search(text) for a in asked)


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(patterns)})(?![a-z])", re.IGNORECASE)


def _asked(question: str) -> list[_Aspect]:
    bare = REMEDY.sub("", question) if wants_remedy(question) else question
    return [aspect for aspect in _ASPECTS if aspect.cue.search(bare)]


def without_authority(question: str, authority: str) -> str:
    """Inside SQLite's own manual, "in SQLite" only favours the pages that happen to say it."""
    names = "|".join(map(re.escape, keywords(authority)))
    if not names:
        return question
    bare = re.sub(
        rf"\s+(in|of|for|with) ({names})(?=[,?.]|$)|\b({names})['’]s ", "", question, flags=re.I
    )
    return bare if keywords(_without_cues(bare)) else question
