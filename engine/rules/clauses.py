"""Takes a goal apart into the questions that it spells out."""

import re
from collections.abc import Sequence

from engine.evidence.sentences import one_line
from engine.evidence.terms import coverage, keywords, terms
from engine.rules.queries import subject_of, subject_phrase, without_authority

_CLAUSE_END = re.compile(r"(?<=[?？])|,?\s+and\s+(?=(?:wh\w+|how)\s)")
_PRONOUN = re.compile(r"\b(?:each|it|them|they)\b")
_COMPARED = re.compile(r" (?:differs? from|compares? (?:to|with)|versus|vs\.?|and) ")
_DOER = re.compile(r"\b(?:can|did|do|does) ([A-Z]\w+(?: [A-Z]\w+)*) [a-z]")
_LONGEST_NAME = 5  # words


def own_questions(goal: str, subject: str, proposed: Sequence[str] = ()) -> list[str]:
    """In the user's words, except that a later clause is told what it is about.

    A proposed rewording serves for that if it keeps the clause and names the subject.
    """
    clauses = [_as_question(part) for part in _CLAUSE_END.split(one_line(goal)) if keywords(part)]
    if not clauses:
        return []
    first = without_authority(clauses[0], subject)
    about = " or ".join(filter(None, map(subject_phrase, _COMPARED.split(first, maxsplit=1))))
    # The rest of "How does Lantern check a claim?" is a verb and its object, and names nothing.
    label = doer[1] if (doer := _DOER.search(first)) else about
    return [clauses[0], *(_standing_alone(part, about, label, proposed) for part in clauses[1:])]


def _standing_alone(clause: str, about: str, label: str, proposed: Sequence[str]) -> str:
    if terms(subject_of(clause)) & terms(about) and not _PRONOUN.search(clause):
        return clause
    for question in proposed:
        is_single = len(_CLAUSE_END.split(question.rstrip("?"))) == 1
        if is_single and coverage(clause, question) == 1 and coverage(about, question) >= 0.5:
            return question
    if len(about.split()) <= _LONGEST_NAME and _PRONOUN.search(clause):
        return _PRONOUN.sub(lambda _: about, clause, count=1)
    return f"{clause} ({label})"


def _as_question(clause: str) -> str:
    clause = clause.strip()
    return clause[0].upper() + clause[1:] + "?" * (clause[-1].isascii() and clause[-1].isalnum())
