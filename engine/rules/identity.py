"""Tells a subject from its namesakes, by how a source describes the name."""

import re
from collections.abc import Callable, Sequence

from engine.plans import Subject
from engine.text.terms import coverage, terms
from engine.values import Namesake, Passage

_DESCRIBES = 0.5
_LONGEST_SIGN = 6  # words


def descriptions(name: str, passage: Passage) -> list[str]:
    """Such as "a chemical element", from "Mercury is a chemical element."."""
    name = re.escape(name)
    pattern = (
        rf"{name}(?: (?:is|was)|,) ((?:an?|the) [^.,;()]{{1,80}})"
        rf"|{name} ?[(（]([^)）]{{1,80}})[)）]|{name}是(一[^。，]{{1,40}})"
    )
    found = re.findall(pattern, f"{passage.title}. {passage.text}", re.IGNORECASE)
    return ["".join(groups).strip() for groups in found]


def known_namesake(subject: Subject, passage: Passage) -> str:
    """The words in which it describes one of the namesakes that the brief lists, if it does."""
    if not subject.namesakes or _is_ours(subject, [passage]):
        return ""
    ours = terms(f"{subject.name} {subject.distinction}")
    for said in descriptions(subject.name, passage):
        for theirs in (terms(namesake) - ours for namesake in subject.namesakes):
            if theirs and len(theirs & terms(said)) >= _DESCRIBES * len(theirs):
                return said
    return ""


def described_otherwise(
    subject: Subject, found: Sequence[Passage], publisher: Callable[[int], str]
) -> list[Namesake]:
    """Sources that define the name without a word of its distinction, where others use those."""
    vouching = {publisher(p.source) for p in found if _is_ours(subject, [p])}
    others = {
        passage.source: said[0]
        for passage in reversed(found)
        if vouching
        and publisher(passage.source) not in vouching
        and (said := descriptions(subject.name, passage))
    }
    return [Namesake(source, subject.name, sign) for source, sign in others.items()]


def is_telling(sign: str, subject: Subject, passages: Sequence[Passage], asked: str) -> bool:
    """Whether the LLM's reason for setting a source aside holds up against its own text."""
    own = terms(sign) - terms(f"{subject.name} {subject.distinction} {asked}")
    text = " ".join(passage.in_context for passage in passages)
    return (
        bool(own)
        and len(sign.split()) <= _LONGEST_SIGN
        and coverage(sign, text) == 1
        and coverage(subject.name, text) == 1
        and not _is_ours(subject, passages)
    )


def _is_ours(subject: Subject, passages: Sequence[Passage]) -> bool:
    ours = terms(subject.distinction) - terms(subject.name)
    said = terms(" ".join(passage.in_context for passage in passages))
    return bool(ours) and len(ours & said) >= _DESCRIBES * len(ours)
