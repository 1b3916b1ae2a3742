"""Takes a goal apart into the questions that it spells out."""

import re
from collections.abc import Sequence

from engine.rules.queries import subject_of, subject_phrase, without_authority
from engine.text.sentences import one_line, sentences
from engine.text.terms import coverage, keywords, terms

_CLAUSE_END = re.compile(
    r"(?<=[?？])|,?\s+and\s+(?=(?:wh\w+|how)\s)"
    r"|,\s+(?=(?:what|how|why|when)\s(?:are|can|do|does|happens|is|should)\s.*,? and (?:wh|how))"
)
_PRONOUN = re.compile(r"\b(?:each|its?|their|them|they)\b")
_OWN_CASE = re.compile(r"\b(?:I|[Mm]y|[Oo]ur|[Ww]e)\b|我")
_ASKS = re.compile(r"[?？]|^(?:I|We) (?:need|want|would like) to\b|想|请")
_COMPARED = re.compile(r" (?:differs? from|compares? (?:to|with)|versus|vs\.?|and) ")
_DOER = re.compile(r"\b(?:can|did|do|does) ([A-Z]\w+(?: [A-Z]\w+)*) [a-z]")
_LONGEST_NAME = 5  # words


def own_questions(goal: str, subject: str, proposed: Sequence[str] = ()) -> list[str]:
    """In the user's words, except that a later clause is told what it is about.

    A proposed rewording serves for that if it keeps the clause and names the subject.
    """
    clauses = [_as_question(part) for part in _CLAUSE_END.split(asked_in(goal)) if keywords(part)]
    if not clauses:
        return []
    first = without_authority(clauses[0], subject)
    about = " or ".join(filter(None, map(subject_phrase, _COMPARED.split(first, maxsplit=1))))
    # The rest of "How does Lantern check a claim?" is a verb and its object, and names nothing.
    label = doer[1] if (doer := _DOER.search(first)) else about
    return [clauses[0], *(_standing_alone(part, about, label, proposed) for part in clauses[1:])]


def asked_in(goal: str) -> str:
    """Without the user's own story, which no document tells."""
    return " ".join(s for s in sentences(one_line(goal)) if not is_circumstance(s)) or one_line(
        goal
    )


def without_label(topic: str) -> tuple[str, str]:
    """A clause, and the label that was added to say what it is about. That may be empty."""
    found = re.fullmatch(r"(.*\?) \((.*)\)", topic)
    return (found[1], found[2]) if found else (topic, "")


def is_circumstance(sentence: str) -> bool:
    """Such as "We are a team of four.", which asks nothing."""
    return bool(_OWN_CASE.search(sentence)) and not _ASKS.search(sentence)


def _standing_alone(clause: str, about: str, label: str, proposed: Sequence[str]) -> str:
    if terms(subject_of(clause)) & terms(about) and not _PRONOUN.search(clause):
        return clause
    for question in proposed:
        is_single = len(_CLAUSE_END.split(question.rstrip("?"))) == 1
        if is_single and coverage(clause, question) == 1 and coverage(about, question) >= 0.5:
            return question
    if len(about.split()) <= _LONGEST_NAME and _PRONOUN.search(clause):
        return _PRONOUN.sub(
            lambda word: about + "'s" * (word[0] in ("its", "their")), clause, count=1
        )
    return f"{clause} ({label})"


def _as_question(clause: str) -> str:
    clause = clause.strip()
    return clause[0].upper() + clause[1:] + "?" * (clause[-1].isascii() and clause[-1].isalnum())
