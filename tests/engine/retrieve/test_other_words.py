"""A passage may answer in other words than the question's, which a reranker does not see."""

from engine.errors import Outage
from engine.retrieve.relevance import MeaningRanker
from engine.rules.relevance import CONVINCING, WordRanker
from tests.search_models import HEART, HEART_QUESTION, Concepts, Prefers


def relevance(question, texts, reranker, embedder=None):
    ranker = MeaningRanker(reranker, embedder or Concepts(), WordRanker(), lambda _: None)
    return ranker.relevance(question, texts)


def test_vectors_vouch_for_an_answer_that_the_reranker_misses():
    answer, other = relevance(HEART_QUESTION, [HEART, "Tea costs four pounds."], Prefers("none"))
    assert answer > CONVINCING > other


def test_a_shared_name_alone_is_not_convincing():
    texts = ["Lantern Queue Server works."]
    assert relevance("Is Lantern Queue Server on Kafka?", texts, Prefers("none")) == [0.1]


def test_nothing_is_embedded_where_the_reranker_is_convinced():
    embedder = Concepts()
    assert relevance(HEART_QUESTION, [HEART, "Tea."], Prefers("plaque"), embedder) == [0.9, 0.1]
    assert embedder.asked == []


def test_vectors_still_count_when_the_reranker_cannot_be_had():
    reranker = Prefers("plaque")
    reranker.failure = Outage("Could not download it.")
    assert relevance(HEART_QUESTION, [HEART], reranker)[0] > CONVINCING
