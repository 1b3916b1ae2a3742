"""Tidies and compares the sentences that an LLM writes."""

import re

from engine.evidence.sentences import one_line
from engine.evidence.terms import terms

_SAME = 0.8
_OWN_CITATION = re.compile(r"\s*(?:\[[PS]?\d+(?:,\s*[PS]?\d+)*\]|\(P\d+\))(?=[\s.,;。]|$)")
_CONNECTIVE = re.compile(
    r"^(?:Additionally|Also|Finally|Furthermore|However|In addition|Lastly|Moreover"
    r"|On the other hand), (.)"
)
_INFERENCE = re.compile(
    r"^(?:As a result|Because of this|Consequently|Hence|So|Therefore|Thus), (.)"
)
# "It is not possible to" and "It is best that" point at nothing earlier.
_POINTS_BACK = re.compile(
    r"(?:This|That|These|Those|They|Its|Their|Such)\b|[它这该其]"
    r"|It\b(?! is (?:\w+ ){1,3}(?:to|that)\b)"
)
_TELLING = re.compile(r"\d+|\bnot?\b|n't|\bnever\b|\bcannot\b|[不没无]")


def without_citations(text: str) -> str:
    """Numbers that the LLM adds would pass for ours."""
    return one_line(_OWN_CITATION.sub("", text))


def without_inference(text: str) -> str:
    """An opening "As a result" asserts a link to the sentence before, which nothing confirmed."""
    return _INFERENCE.sub(lambda found: found[1].upper(), text)


def without_opening(text: str) -> str:
    return without_inference(_CONNECTIVE.sub(lambda found: found[1].upper(), text))


def points_back(text: str) -> bool:
    """Whether it leans on the sentence before it, and would mean something else after another."""
    return bool(_POINTS_BACK.match(without_opening(text)))


def as_claim(drafted: str) -> str:
    text = without_opening(without_citations(drafted))
    return f"{text}." if text[-1:].isascii() and text[-1:] not in ".!?" else text


def says_the_same(one: str, other: str) -> bool:
    """Nearly the same words, and neither a figure nor a "not" that the other lacks."""
    ours, theirs = terms(without_opening(one)), terms(without_opening(other))
    return len(ours & theirs) >= _SAME * len(ours | theirs) and (
        sorted(_TELLING.findall(one.lower())) == sorted(_TELLING.findall(other.lower()))
    )
