"""Stand-ins for the embedder and the reranker."""

import random

from engine.language import is_chinese
from engine.text.terms import keywords

HEART = "Myocardial infarction is triggered by plaque rupture."
HEART_QUESTION = "What causes heart attacks?"

_SYNONYMS = {"myocardial": "heart", "infarction": "attacks", "triggered": "causes"}


class Concepts:
    """Gives each word a direction of its own, which its synonyms share. It knows no Chinese."""

    def __init__(self, name="concepts"):
        self.name = name
        self.asked = []
        self.failure = None

    def is_ready(self):
        return True

    def embed(self, texts):
        if self.failure:
            raise self.failure
        self.asked += texts
        return [_vector([] if is_chinese(text) else keywords(text)) for text in texts]


class Prefers:
    """A reranker that is convinced by one word."""

    def __init__(self, word):
        self.word = word
        self.failure = None

    def is_ready(self):
        return True

    def relevance(self, question, texts):
        if self.failure:
            raise self.failure
        return [0.9 if self.word in text else 0.1 for text in texts]


def _vector(words):
    directions = [random.Random(_SYNONYMS.get(word, word)) for word in words]
    return [sum(one.gauss(0, 1) for one in directions) + 0.0 for _ in range(200)]
