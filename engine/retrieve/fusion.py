"""Joins what words, vectors and a reranker each say of the same passages."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_WEIGHT_OF_MEANING = 0.8  # cosines lie much closer together than shares of the best word score
_LOWEST_FOR_BEST_WORDS = 5  # a vector hardly shows one name or code within a long passage
_UNRELATED = 0.2  # the cosine up to which a passage that shares no word is not offered
# A rank counts as 1 / (_DAMPING + rank), so that first place does not dwarf second.
_DAMPING = 5


def fused(by_words: Mapping[Item, float], cosines: Mapping[Item, float]) -> list[Item]:
    """Best first. A passage that has no vector is ranked by its words, and loses nothing by it."""
    best_words, best_cosine = max(by_words.values(), default=1), max(cosines.values(), default=0)

    def score(item: Item) -> float:
        words = by_words.get(item, 0) / best_words
        meaning = cosines.get(item, words * max(best_cosine, 0))
        return _WEIGHT_OF_MEANING * meaning + (1 - _WEIGHT_OF_MEANING) * words

    near = (item for item, cosine in cosines.items() if cosine > _UNRELATED)
    ranked = sorted(dict.fromkeys([*by_words, *near]), key=score, reverse=True)
    exact = [item for item in ranked if by_words.get(item) == best_words][:1]
    return list(dict.fromkeys([*ranked[: _LOWEST_FOR_BEST_WORDS - 1], *exact, *ranked]))


def reranked(found: Sequence[Item], relevance: Sequence[float]) -> dict[Item, float]:
    """Best first, by their places in search's order and the reranker's, as shares of the best."""
    by_reranker = sorted(range(len(found)), key=lambda place: -relevance[place])
    scores = {
        found[place]: 1 / (_DAMPING + place) + 1 / (_DAMPING + rank)
        for rank, place in enumerate(by_reranker)
    }
    best = max(scores.values(), default=1)
    return {item: scores[item] / best for item in sorted(scores, key=lambda item: -scores[item])}
