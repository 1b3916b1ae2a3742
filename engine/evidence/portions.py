"""Cuts passages into what one key stands for, in portions that the LLM can handle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.evidence.passages import paragraphs
from engine.evidence.sentences import sentences
from engine.evidence.terms import coverage, keywords
from engine.language import estimate_tokens
from engine.rules.queries import could_answer, subject_of
from engine.values import Passage

MOST_FACTS = 3
_FEWEST_WORDS = 4


@dataclass(frozen=True)
class Portion:
    shown: Passage
    whole: Passage
    """The passage that it is, or is a paragraph of."""
    facts: int = MOST_FACTS


def by_paragraph(passages: Sequence[Passage], topic: str, tokens: int) -> list[Portion]:
    """For a small model, which reads only one paragraph however many it is given.

    `tokens` is what it may write in copying facts out.
    """
    portions = [portion for passage in passages for portion in _on_subject(passage, topic)]
    telling = [portion for portion in portions if could_answer(topic, portion.shown.text)]
    return _affordable(telling or portions, tokens)


def _on_subject(passage: Passage, topic: str) -> list[Portion]:
    prose = [p for p in paragraphs(passage) if len(keywords(p.text)) >= _FEWEST_WORDS]
    prose = [p for p in prose if not p.text.endswith(":")] or prose or [passage]
    shares = {p: coverage(subject_of(topic), p.text) for p in prose}
    # The items of a list are on its subject without naming it.
    least = 0 if passage.lead else max(shares.values()) / 2
    # Asked for more facts than a paragraph has, a small model makes some up.
    facts = {p: min(MOST_FACTS, max(1, len(sentences(p.text)) // 2)) for p in prose}
    return [Portion(p, passage, facts[p]) for p in prose if shares[p] >= least]


def _affordable(portions: Sequence[Portion], tokens: int) -> list[Portion]:
    """The first ones, with as many facts each as the tokens pay for. The very first always."""
    kept: list[Portion] = []
    for portion in portions:
        per_fact = 1 + estimate_tokens(portion.shown.text) // max(
            1, len(sentences(portion.shown.text))
        )
        facts = min(portion.facts, max(tokens // per_fact, not kept))
        if facts > 0:
            kept.append(replace(portion, facts=facts))
            tokens -= facts * per_fact
    return kept
