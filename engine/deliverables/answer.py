"""The answer to the goal as a whole, which opens the report."""

from collections.abc import Mapping, Sequence

from engine.desk import Desk
from engine.evidence.writing.gate import verbatim
from engine.evidence.writing.prose import in_reading_order, write
from engine.plans import MAX_TOPIC_CHARACTERS, Brief
from engine.rules.planning.clauses import asked_in, own_questions
from engine.rules.queries import (
    asks_for_aspect,
    subject_of,
    wants_explanation,
    without_authority,
)
from engine.rules.relevance import bears_on
from engine.rules.sharing import interleaved
from engine.text.terms import coverage, keywords
from engine.values import Claim, Sentence, StepKind

_SHORT_GOAL = 12  # words
_HITS_FOR_A_WORD = 20  # those found by meaning alone may come before one that holds it


def answer(
    desk: Desk, brief: Brief, sections: Mapping[str, Sequence[Claim]], may_ask: bool = True
) -> list[Sentence]:
    """`sections` are by topic. Empty where the claims, true as they may be, are no answer."""
    goal, subject, most = brief.question, brief.authority, desk.appetite.answer_sentences
    style = f"The reader is {brief.reader}."
    ranked = {t: _best_first(desk, t, subject, claims) for t, claims in sections.items()}
    claims = _leading(ranked, desk.appetite.claims_in_answer if may_ask else most)
    if claims and may_ask:
        sentences = write(desk, "answer", goal, claims, most, style)
    else:
        sentences = [verbatim(claim) for claim in claims]
    quotes = [quote.in_context for claim in claims for quote in claim.support]
    texts = [*(sentence.text for sentence in sentences), *quotes]
    if not sentences or not _answers(desk, goal, subject, texts):
        desk.notebook.think(StepKind.SYNTHESIS, "Nothing that was confirmed answers the goal.")
        return []
    desk.notebook.think(StepKind.SYNTHESIS, " ".join(sentence.text for sentence in sentences))
    return sentences


def _answers(desk: Desk, goal: str, subject: str, texts: Sequence[str]) -> bool:
    """No one passage answers a goal of several parts, so a part is enough."""

    def bears(asked: str) -> bool:
        bare = without_authority(asked, subject)
        return bears_on(bare, texts, desk.ranker.relevance(bare[: 2 * MAX_TOPIC_CHARACTERS], texts))

    return any(map(bears, dict.fromkeys([asked_in(goal), *own_questions(goal, subject)])))


def _best_first(desk: Desk, topic: str, subject: str, claims: Sequence[Claim]) -> list[Claim]:
    usable = [claim for claim in claims if claim.usable]
    if asks_for_aspect(topic):
        return usable  # a ranker cannot tell which drawback matters most, and the author could
    scores = desk.ranker.relevance(
        without_authority(topic, subject), [claim.text for claim in usable]
    )
    return sorted(usable, key=lambda claim: -scores[usable.index(claim)])


def _leading(sections: Mapping[str, Sequence[Claim]], most: int) -> list[Claim]:
    """Each section's first claims, and at least one of each, in the sections' order."""
    distinct = {claim.text: claim for claim in interleaved(sections.values())}
    chosen = list(distinct.values())[: max(most, len(sections))]
    leading: list[Claim] = []
    for topic, claims in sections.items():
        own = [claim for claim in claims if claim in chosen]
        leading += in_reading_order(own) if wants_explanation(topic) else own
    return leading


def absent_words(desk: Desk, goal: str) -> list[str]:
    """The goal's words that no document holds: the plainest sign that a part is unanswered."""
    asked = [word for word in keywords(subject_of(asked_in(goal))) if word.isascii()]
    if len(asked) > _SHORT_GOAL:  # a long goal tells the user's own story, in the user's own words
        return []
    if "zh" in desk.registry.languages():  # those documents may hold it in their own words
        return []
    found = {word: desk.search.search("absent", word, _HITS_FOR_A_WORD) for word in asked}
    return [word for word in asked if not any(coverage(word, p.in_context) for p in found[word])]
