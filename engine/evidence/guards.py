"""Checks in code for changes that a judge reads past."""

import re

from engine.evidence import numbers
from engine.evidence.sentences import sentences
from engine.evidence.terms import coverage, words

_REFERENCE = re.compile(r"(?:https?://|www\.|\b10\.\d{4,}/)[^\s)\]>,]*[\w/]")
_HEDGE = re.compile(r"\b(?:may(?! not| only)|might|perhaps|possibly)\b|可能|也许")
_ANY_DOUBT = re.compile(
    r"\b(?:can|could|likely|may|might|perhaps|possibl[ey]|potential(?:ly)?|risks?|sometimes)\b"
    r"|可|也许",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(?:cannot|false that|never|no|not(?! only))\b|n['’]t\b|[不没]", re.I)
_CLAUSE_END = re.compile(r"[;；，]|, (?:and|but|while) ")
_NEARLY_THE_SAME = 0.8
_UP = "faster grew grow grows growth higher increase increased increases rise rises rose"
_DOWN = "decline declined decrease decreased decreases fall falls fell lower slower"
_DIRECTIONS = {*_UP.split(), "上升", "增加", "增长"}, {*_DOWN.split(), "下降", "减少"}


def objection(statement: str, evidence: str) -> str:
    """Why the evidence cannot confirm the statement, whatever a judge thinks. Empty if it can."""
    if invented := [link for link in _REFERENCE.findall(statement) if link not in evidence]:
        return f"the source does not give {invented[0]}"
    if changed := sorted(numbers.stated(statement) - numbers.possible(evidence)):
        return f"the source does not give the number {changed[0]}"
    closest = _closest(statement, sentences(evidence))
    if (hedge := _HEDGE.search(closest)) and not _ANY_DOUBT.search(statement):
        return f"the source only says “{hedge[0]}”"
    if _direction(statement) * _direction(closest) < 0:
        return "the source gives the opposite direction"
    if any(_flips(part, evidence) for part in _clauses(statement)):
        return "it differs from the source by a negation"
    return ""


def _closest(statement: str, texts: list[str]) -> str:
    return max(texts, key=lambda text: coverage(statement, text), default="")


def _direction(text: str) -> int:
    """1 for up, -1 for down, and 0 for neither or both."""
    up, down = (not direction.isdisjoint(words(text)) for direction in _DIRECTIONS)
    return up - down


def _clauses(text: str) -> list[str]:
    return [clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)]


def _flips(clause: str, evidence: str) -> bool:
    """Only between clauses that are otherwise the same: a paraphrase may well move a "not"."""
    bare = _NEGATION.sub("", clause)
    twins = [
        other
        for other in _clauses(evidence)
        if min(coverage(bare, stripped := _NEGATION.sub("", other)), coverage(stripped, bare))
        >= _NEARLY_THE_SAME
    ]
    return bool(twins) and all(_is_negated(twin) != _is_negated(clause) for twin in twins)


def _is_negated(text: str) -> bool:
    return len(_NEGATION.findall(text)) % 2 == 1
