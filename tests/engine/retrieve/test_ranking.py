from engine.errors import Outage
from engine.retrieve.fusion import fused
from engine.retrieve.relevance import MeaningRanker
from engine.rules.relevance import WordRanker
from tests.search_models import HEART, HEART_QUESTION, Concepts, Prefers


def ranker(reranker, outages=None):
    return MeaningRanker(
        reranker, Concepts(), WordRanker(), (outages if outages is not None else []).append
    )


def test_what_words_and_vectors_agree_on_comes_first():
    assert fused({"words": 9, "both": 8}, {"words": 0.2, "both": 0.6, "near": 0.7})[0] == "both"


def test_a_passage_that_shares_neither_a_word_nor_meaning_is_not_offered():
    assert fused({}, {"far": 0.1, "near": 0.5}) == ["near"]


def test_the_best_match_by_words_stays_among_the_first_five():
    cosines = {"code": 0.05} | dict.fromkeys(range(20), 0.6)
    assert fused({"code": 9}, cosines).index("code") == 4


def test_a_passage_without_a_vector_loses_nothing_by_it():
    assert fused({"new": 9, "old": 8}, {"old": 0.7}) == ["new", "old"]


def test_the_reranker_is_not_asked_about_chinese():
    texts = ["Lantern keeps a log.", "灯笼 Lantern 把消息保存在磁盘上。"]
    assert ranker(Prefers("keeps")).relevance("Lantern", texts) == [0.9, 1.0]


def test_without_a_reranker_vectors_tell_relevance():
    bearing, other = ranker(None).relevance(HEART_QUESTION, [HEART, "Tea costs four pounds."])
    assert bearing > 0.5 > other


def test_a_reranker_that_cannot_be_had_gives_way_to_words_and_is_named():
    reranker, outages = Prefers("tea"), []
    reranker.failure = Outage("Could not download it.")
    assert ranker(reranker, outages).relevance("coffee", ["tea", "coffee"]) == [0, 1]
    assert outages == [reranker.failure]
