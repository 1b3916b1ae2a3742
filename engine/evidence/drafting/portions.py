"""Cuts passages into what one key stands for, in portions that the LLM can handle."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.language import estimate_tokens
from engine.rules.queries import (
    REMEDY,
    asks_for_aspect,
    could_answer,
    subject_of,
    wants_explanation,
    wants_remedy,
)
from engine.sources.passages import paragraphs
from engine.text.sentences import sentence_spans, sentences
from engine.text.statements import is_signpost
from engine.text.terms import coverage, keywords
from engine.values import Passage, Question

MOST_FACTS = 3
_FEWEST_WORDS = 4
# Drawbacks are spread over many passages; an explanation is in the best few, and then drowns.
_FOR_AN_EXPLANATION = 3
# A worked example, a summing-up or an aside, none of which makes sense a sentence at a time.
_DIGRESSION = re.compile(r"^(?:Consider|Imagine|In short|Suppose)\b|^\(")


@dataclass(frozen=True)
class Portion:
    shown: Passage
    whole: Passage
    """The passage that it is, or is a paragraph of."""
    facts: int = MOST_FACTS


def few_enough(passages: Sequence[Passage], topic: str) -> Sequence[Passage]:
    """Those of a task's passages that a small model should be given."""
    return passages if asks_for_aspect(topic) else passages[:_FOR_AN_EXPLANATION]


def by_paragraph(passages: Sequence[Passage], question: Question, tokens: int) -> list[Portion]:
    """For a small model, which reads only one paragraph however many it is given.

    `tokens` is what it may write in copying facts out.
    """
    topic = question.topic
    portions = [portion for passage in passages for portion in _on_subject(passage, topic)]
    if wants_remedy(topic):
        portions = [part for passage in passages for part in _remedies(passage)] or portions
    elif wants_explanation(topic):
        portions = _up_to(_DIGRESSION, portions)
        if any(map(wants_remedy, question.thread)):
            portions = _up_to(REMEDY, portions)
    # It copies a Markdown table's rows as they stand, so tables are its last resort.
    portions = [p for p in portions if not p.shown.text.startswith("|")] or portions
    telling = [portion for portion in portions if could_answer(topic, portion.shown.text)]
    return _affordable(telling or portions, tokens)


def _on_subject(passage: Passage, topic: str) -> list[Portion]:
    prose = [p for p in paragraphs(passage) if len(keywords(p.text)) >= _FEWEST_WORDS]
    prose = [p for p in prose if not is_signpost(p.text)] or prose or [passage]
    shares = {p: coverage(subject_of(topic), p.text) for p in prose}
    # The items of a list are on its subject without naming it.
    is_list = passage.lead or (asks_for_aspect(topic) and asks_for_aspect(passage.heading))
    # Nor do the paragraphs of an explanation repeat what their heading has named.
    explains = wants_explanation(topic) and coverage(subject_of(topic), passage.place) >= 0.5
    least = 0 if is_list or explains else max(shares.values()) / 2
    return [_portion(p, passage, topic) for p in prose if shares[p] >= least]


def _portion(paragraph: Passage, passage: Passage, topic: str) -> Portion:
    spans = sentence_spans(paragraph.text)
    opening = paragraph.cut(*spans[0]) if spans else paragraph
    # A paragraph that opens with a drawback goes on with detail, which a small model prefers.
    if asks_for_aspect(topic) and could_answer(topic, opening.text):
        return Portion(opening, passage, 1)
    # Asked for more facts than a paragraph has, it makes some up.
    return Portion(
        paragraph, passage, min(MOST_FACTS, max(1, (len(spans) + wants_explanation(topic)) // 2))
    )


def _remedies(passage: Passage) -> list[Portion]:
    """Authors give a cause and its cure in one breath, and a small model takes the cause."""
    cuts = (passage.cut(*span) for span in sentence_spans(passage.text))
    return [Portion(cut, passage, 1) for cut in cuts if REMEDY.search(cut.text)]


def _up_to(stop: re.Pattern[str], portions: Sequence[Portion]) -> list[Portion]:
    """Each one's sentences before the first that matches. If that leaves nothing, all stay."""
    shortened = []
    for portion in portions:
        shown = portion.shown
        spans = sentence_spans(shown.text)
        kept = next((n for n, s in enumerate(spans) if stop.search(shown.cut(*s).text)), len(spans))
        if kept > portion.facts:
            shortened.append(replace(portion, shown=shown.cut(0, spans[kept - 1][1])))
        else:  # asked for every sentence at once, it gives the first one twice
            shortened += [Portion(shown.cut(*span), portion.whole, 1) for span in spans[:kept]]
    return shortened or list(portions)


def _affordable(portions: Sequence[Portion], tokens: int) -> list[Portion]:
    """A fact from each paragraph before a second from any, as far as the tokens go."""
    facts: Counter[Portion] = Counter()
    for turn in range(MOST_FACTS):
        for portion in (portion for portion in portions if portion.facts > turn):
            text = portion.shown.text
            price = estimate_tokens(text) // max(1, len(sentences(text)))
            if price <= tokens or not facts:
                facts[portion] += 1
                tokens -= price
    return [replace(portion, facts=facts[portion]) for portion in portions if facts[portion]]
