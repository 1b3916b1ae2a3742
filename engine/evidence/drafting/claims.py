"""What makes a drafted sentence a claim: one fact, whole without its source, and of a kind."""

import re

from engine.evidence.guards.prose import ATTRIBUTION
from engine.evidence.guards.scope import dropped_marks, without_marks
from engine.rules.queries import REMEDY, subject_phrase, wants_remedy, without_authority
from engine.text import numbers, units
from engine.text.sentences import sentences
from engine.text.statements import as_claim, points_back
from engine.text.terms import coverage, keywords
from engine.values import ClaimKind, Passage, Question

_FEWEST_WORDS = 3
_CLOSE = 0.6
_CONDITION = re.compile(
    r"\b(?:as long as|by default|except|if|only (?:for|in|on|when|with)|provided that|unless)\b"
    r"|如果|除非|仅当|只有|默认",
    re.IGNORECASE,
)
_ANY_CONDITION = re.compile(
    rf"{_CONDITION.pattern}|\b(?:default|only|requires?|when|where|while|with(?:out)?)\b|时|若",
    re.IGNORECASE,
)
_WORK = re.compile(
    r"\b(?:doi|DOI|arXiv|ISBN)\b|\b10\.\d{4,}/|\bet al\b|《[^》]+》"
    r"|\b(?:article|book|course|paper|textbook|tutorial),? (?:[\"“'‘]|[A-Z]|by |titled )"
    r"|\bis an? (?:[\w-]+ ){0,4}(?:book|course|library|package|paper|textbook|tool|utility)\b"
    r"|是一(?:本|门|篇|款).{0,20}(?:书|教材|课程|论文|工具)"
)
_IDENTIFIER = re.compile(r"[A-Za-z_]+-?\d[\w.]*")


def kind_of(text: str) -> ClaimKind:
    """For a statement of fact. What makes a judgement is how it came about, not its words."""
    if _WORK.search(text):
        return ClaimKind.REFERENCE
    measured = any(unit != (None, None) for _, unit in units.quantities(text))
    counted = numbers.with_places(_IDENTIFIER.sub(" ", without_marks(text)))
    return ClaimKind.FIGURE if measured or counted else ClaimKind.FACT


def atoms(text: str) -> list[str]:
    """Split at sentence ends and semicolons, wherever what follows can stand alone."""
    parts: list[str] = []
    for sentence in sentences(text):
        for number, part in enumerate(re.split(r"; (?=[A-Z])", sentence)):
            if parts and (points_back(part) or len(keywords(part)) < _FEWEST_WORDS):
                parts[-1] += f"{'; ' if number else ' '}{part}"
            else:
                parts.append(part)
    return [as_claim(part) for part in parts]


def with_trouble_named(claim: str, question: Question, passage: Passage) -> str:
    """Says what "To avoid this, ..." avoids, where the question and the heading agree on it."""
    trouble = subject_phrase(REMEDY.sub("", without_authority(question.topic, question.authority)))
    if not wants_remedy(question.topic) or coverage(trouble, passage.heading) < 1:
        return claim
    return re.sub(r"^(To (?:avoid|prevent)) this,", lambda found: f"{found[1]} {trouble},", claim)


def loses_context(claim: str, passage: Passage) -> bool:
    """Whether it has shed the period, version, condition or speaker of the sentence it is from."""
    source = max(sentences(passage.text), key=lambda text: coverage(claim, text), default="")
    source = max(re.split("[;；]", source), key=lambda text: coverage(claim, text))
    return coverage(claim, source) >= _CLOSE and (
        dropped_marks(claim, source)
        or bool(_CONDITION.search(source) and not _ANY_CONDITION.search(claim))
        or bool(ATTRIBUTION.search(source) and not ATTRIBUTION.search(claim))
    )
