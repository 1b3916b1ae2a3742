"""Tidies and compares the sentences that an LLM writes."""

import re

from engine.text.sentences import LIST_MARK, one_line, sentences
from engine.text.terms import ordered_terms, terms

_SAME = 0.8
_OWN_CITATION = re.compile(r"\s*(?:\[[PS]?[1-9]\d{0,2}(?:,\s*[PS]?\d+)*\]|\(P\d+\))(?=[\s.,;。]|$)")
_BULLET = re.compile(f"^{LIST_MARK.pattern}")
_MARKDOWN = re.compile(r"!?\[([^\]]+)\]\([^)\s]+\)|`([^`]+)`|\*\*(\w[^*]*)\*\*")
_CONNECTIVE = re.compile(
    r"^(?:Additionally|Also|Finally|Furthermore|However|In addition|Moreover"
    r"|On the other hand), (.)"
    r"|^(?:首先|其次|再次|最后|此外|另外|同时|然而|但是|不过|总之|总的来说)[，,](.)"
)
_LEAD_IN = re.compile(r"^(?:And|But|Note(?: also)? that|In fact,|In general terms,) (.)")
_INFERENCE = re.compile(
    r"^(?:As a result|Because of this|Consequently|Hence|So|Therefore|Thus"
    r"|Firstly|Secondly|Thirdly|Lastly), (.)"
    r"|^(?:因此|所以)[，,](.)"
)
# "It is not possible to" and "It is best that" point at nothing earlier.
_POINTS_BACK = re.compile(
    r"(?:This|That|These|Those|They|Its|Their|Such)\b|[它这该]"
    r"|It\b(?! is (?:\w+ ){1,3}(?:to|that)\b)"
)
_NAMELESS = re.compile(
    r"(?:It|They|Its|Their|(?:This|That|These) (?:is|are|can|means|was|will))\b|它"
)
_SIGNPOST = re.compile(r"\bthe (?:following|above)\b|\bas follows\b|:$", re.IGNORECASE)
# A sentence made of these words alone says something about the report, and nothing about the world.
_DISCOURSE = terms(
    """
    already another answer aspect begin below brief come consider consideration detail few finally
    first follow further here key last look main matter mention more next note now other out point
    question remain second several short side stand start summary thing third turn worth
    首先 其次 最后 此外 下面 具体 体如 如下 以下 下几 几点 总结 方面 另一 一方 来看 再看 要点
    """
)
_TELLING = re.compile(r"\d+|\bnot?\b|n't|\bnever\b|\bcannot\b|[不没无]")


def without_citations(text: str) -> str:
    """Numbers that the LLM adds would pass for ours."""
    return one_line(_OWN_CITATION.sub("", text))


def without_inference(text: str) -> str:
    """An opening "As a result" asserts a link that nothing confirmed, and "Lastly" an order."""
    return _INFERENCE.sub(lambda found: found[0][-1].upper(), text)


def without_opening(text: str) -> str:
    return without_inference(_CONNECTIVE.sub(lambda found: found[0][-1].upper(), text))


def points_back(text: str) -> bool:
    """Whether it leans on the sentence before it, and would mean something else after another."""
    return bool(_POINTS_BACK.match(without_opening(text)))


def as_claim(drafted: str) -> str:
    text = _MARKDOWN.sub(lambda found: found[1] or found[2] or found[3], drafted)
    text = without_opening(_BULLET.sub("", without_citations(text)))
    text = _LEAD_IN.sub(lambda found: found[1].upper(), text)
    return f"{text}." if text[-1:].isascii() and text.rstrip(")")[-1:] not in ".!?:|" else text


def is_nameless(text: str) -> bool:
    """Whether it does not say at all what it is about, unlike "This library needs Java"."""
    bare = without_opening(text)
    return bool((points_back(text) and _NAMELESS.match(bare)) or re.match(r"To \w+ this,", bare))


def is_transition(text: str) -> bool:
    return bool(terms(text)) and terms(text) <= _DISCOURSE and not _TELLING.search(text.lower())


def is_signpost(text: str) -> bool:
    """Whether it only points at a list or an example, which a report would not have."""
    return len(sentences(text)) <= 2 and bool(_SIGNPOST.search(text))


def says_the_same(one: str, other: str) -> bool:
    """Nearly the same words in the same order, with the same figures and negations."""
    ours, theirs = (ordered_terms(without_opening(text)) for text in (one, other))
    shared = [term for term in ours if term in theirs]
    return (
        len(shared) >= _SAME * len({*ours, *theirs})
        and shared == [term for term in theirs if term in ours]
        and _TELLING.findall(one.lower()) == _TELLING.findall(other.lower())
    )
