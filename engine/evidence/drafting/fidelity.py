"""Holds a small model to its source's wording.

Its rewordings go wrong in ways that entailment models let pass: "the page size cannot be changed in
WAL mode" becomes "WAL mode cannot be changed", and two true facts are joined by a false "which".
"""

import re
from collections.abc import Iterator, Sequence

from engine.text.sentences import sentences
from engine.text.statements import as_claim, points_back, without_opening
from engine.text.terms import coverage, terms
from engine.values import Passage

_FROM_THE_SOURCE = 0.5
_KEEPS = 0.85
_NEUTRAL_JOINT = re.compile(r"[;:] |, (?:and|but|while|whereas) ")
_ASIDE = re.compile(r" ?\([^)]*\)")
_CONDITION = re.compile(r"\b(?:but|except|if|only|provided|unless|when)\b")
# Small words that a restatement may neither add nor drop.
_LOADED = re.compile(
    r"\b(?:because|by default|cannot|due to|generally|never|normally|not|only|should|since"
    r"|therefore|typically|usually)\b|n't",
    re.IGNORECASE,
)


def in_source_wording(claim: str, paragraph: Passage, passage: Passage, subject: str) -> str | None:
    """The paragraph's own sentence, with as many before it as it needs to name its subject.

    A claim that differs from it only by naming the subject stands. One that is not drawn from the
    paragraph at all gives None.
    """
    earlier = sentences(passage.text[: paragraph.start - passage.start])
    own = [as_claim(sentence) for sentence in (*earlier, *sentences(paragraph.text))]
    if len(own) == len(earlier) or coverage(claim, paragraph.text) < _FROM_THE_SOURCE:
        return None
    places = range(len(earlier), len(own))
    last = first = max(places, key=lambda n: len(terms(claim) & terms(own[n])))
    while first and (
        points_back(own[first]) or (first in places[1:] and not coverage(subject, own[first]))
    ):
        first -= 1
    name = claim.removesuffix(own[last].split(maxsplit=2)[-1])
    names_subject = name != claim and not points_back(claim) and name.strip() in own[first]
    return claim if first < last and names_subject else " ".join(own[first : last + 1])


def restates(sentence: str, claims: Sequence[str], question: str) -> bool:
    """Whether it is one claim, or clauses of several side by side, with little lost or added."""
    clauses = [clause for claim in claims for clause in _whole_thoughts(claim)]
    text = without_opening(sentence)
    return any(
        all(any(_keeps(part, clause, question) for clause in clauses) for part in parts)
        for parts in ([text], _NEUTRAL_JOINT.split(text))
    )


def _whole_thoughts(claim: str) -> Iterator[str]:
    """The claim, its clauses, and their openings up to a comma that no condition follows."""
    yield claim
    for clause in (part for text in sentences(claim) for part in _NEUTRAL_JOINT.split(text)):
        yield clause
        for comma in re.finditer(",", clause):
            if not _CONDITION.search(clause, comma.end()):
                yield clause[: comma.start()]


def _keeps(part: str, clause: str, question: str) -> bool:
    return (
        coverage(_ASIDE.sub("", clause), part) >= _KEEPS
        and coverage(part, f"{clause} {question}") >= _KEEPS
        and len(_LOADED.findall(part)) == len(_LOADED.findall(clause))
    )
