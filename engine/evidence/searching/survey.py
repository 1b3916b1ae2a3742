"""Shares out a thread's reading among its tasks."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from engine.desk import Desk
from engine.evidence.drafting.portions import few_enough
from engine.evidence.searching.gathering import gather
from engine.evidence.searching.retrieval import Hit, find
from engine.overlap import overlap
from engine.plans import MAX_TOPIC_CHARACTERS
from engine.rules.planning.clauses import without_label
from engine.rules.queries import asks_for_aspect, wants_explanation, wants_remedy, without_authority
from engine.rules.relevance import bears_on
from engine.rules.sharing import deal
from engine.text.terms import terms
from engine.values import PATH_SEPARATOR, Passage, Question

_JUDGED_BY = 4
_FROM_ONE_SOURCE = 3
_RESERVE = 0.5  # the share of the appetite's bar for a passage in reserve


class Survey(NamedTuple):
    """Both by topic."""

    shares: dict[str, list[Passage]]
    reserves: dict[str, list[Passage]]
    """What bears on a task and was dealt to none."""


def survey(desk: Desk, questions: Sequence[Question], source_types: Sequence[str] = ()) -> Survey:
    def look(number: int, question: Question) -> tuple[str, list[Hit]]:
        topic = question.topic
        return topic, _bearing(desk, f"survey/{number}", topic, question, source_types)

    bar = desk.appetite.worth_reading
    found = dict(overlap(look, questions, desk.appetite.calls_at_once))
    wishes = {topic: _above(bar, hits) for topic, hits in found.items()}
    # A cause and its remedy are told in the same passages, so both tasks read those.
    remedies = {t: list(wishes.pop(t))[: desk.appetite.passages] for t in found if wants_remedy(t)}
    # An explanation cannot do without its best passages, where a list of drawbacks can.
    openings = [p for t in wishes if wants_explanation(t) for p in few_enough(list(wishes[t]), t)]
    for topic in filter(asks_for_aspect, wishes):
        wishes[topic] = {p: score for p, score in wishes[topic].items() if p not in openings}
    shares = deal(wishes, desk.appetite.passages) | remedies
    dealt = {passage for share in shares.values() for passage in share}

    def reserve(hits: Sequence[Hit]) -> list[Passage]:
        return [p for p in _above(bar * _RESERVE, hits) if p not in dealt]

    return Survey(shares, {topic: reserve(hits) for topic, hits in found.items()})


def worth_reading(
    desk: Desk,
    position: str,
    query: str,
    question: Question,
    source_types: Sequence[str] = (),
    lenient: bool = False,
) -> list[Passage]:
    bar = desk.appetite.worth_reading * (_RESERVE if lenient else 1)
    return list(_above(bar, _bearing(desk, position, query, question, source_types)))


def _bearing(
    desk: Desk, position: str, query: str, question: Question, source_types: Sequence[str]
) -> list[Hit]:
    """Best first, from the query and from its translations."""
    translations = gather(desk, position, query, question)
    hits = _own_section(desk, position, query, question)
    if not hits:
        is_adrift = not terms(query) & terms(question.goal)  # it may have lost its subject
        whole = f"{query} {question.goal[:MAX_TOPIC_CHARACTERS]}" if is_adrift else query
        hits = _found(desk, position, whole, question, source_types)
    for translated in translations:
        hits += _found(desk, f"{position}/translated", translated, question, source_types)
    if translations:
        hits.sort(key=lambda hit: -hit.score)
    return _spread(hits) if desk.appetite.discerning else hits


def _spread(hits: Sequence[Hit]) -> list[Hit]:
    """One long document must not use up a task's reading while others bear on it too."""
    seen: Counter[int] = Counter()

    def is_surplus(hit: Hit) -> bool:
        seen[hit.passage.source] += 1
        return seen[hit.passage.source] > _FROM_ONE_SOURCE

    return sorted(hits, key=is_surplus)


def _found(
    desk: Desk, position: str, query: str, question: Question, source_types: Sequence[str]
) -> list[Hit]:
    """Empty where even the best passages do not bear on the query."""
    found = find(desk.search, desk.ranker, position, query, question.authority, source_types)
    best = found[:_JUDGED_BY]
    texts, relevance = [one.passage.in_context for one in best], [one.relevance for one in best]
    return found if bears_on(without_authority(query, question.authority), texts, relevance) else []


def _own_section(desk: Desk, position: str, query: str, question: Question) -> list[Hit]:
    """For "What happens in a failover? (replication)", where one document is headed "Failover".

    Searching with the label would favour whatever says "replication" most.
    """
    clause, label = without_label(query)
    if not label or asks_for_aspect(clause):
        return []
    found = find(desk.search, desk.ranker, f"{position}/bare", clause, question.authority)
    headed = {hit.passage.source for hit in found if _is_headed(hit.passage, clause)}
    return [hit for hit in found if {hit.passage.source} == headed]


def _is_headed(passage: Passage, clause: str) -> bool:
    own = passage.heading.rpartition(PATH_SEPARATOR)[2] or passage.title
    heading = {term for term in terms(own) if term.isalpha()}
    return bool(heading) and heading <= terms(clause)


def _above(bar: float, found: Sequence[Hit]) -> dict[Passage, float]:
    return {one.passage: one.score for one in found if one.score >= bar}
