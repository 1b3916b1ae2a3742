"""Whether what was found bears on the question. Search always finds something."""

from collections.abc import Sequence

from engine.language import is_chinese
from engine.rules.queries import subject_of
from engine.sources.passages import paragraphs
from engine.text.terms import coverage, keywords, terms
from engine.values import Passage

CONVINCING = 0.5
# A passage that shares this many terms with a long question is as good a sign as words can give.
_ENOUGH_TERMS = 4
# No source shares every word of a long question, least of all one that joins two facts.
_ONE_MISSING_IN = 6


class WordRanker:
    """Relevance by shared words, for where the models of search cannot tell."""

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        wanted = terms(subject_of(question))
        enough = max(1, min(len(wanted), _ENOUGH_TERMS))
        return [min(1.0, len(wanted & terms(text)) / enough) for text in texts]


def missing_words(question: str, texts: Sequence[str]) -> list[str]:
    together = " ".join(texts)
    return [word for word in keywords(subject_of(question)) if not coverage(word, together)]


def bears_on(question: str, texts: Sequence[str], relevance: Sequence[float]) -> bool:
    """Either sign alone misfires: rankers dislike some true answers, and authors use synonyms."""
    if not texts:
        return False
    if is_chinese(question) and not any(is_chinese(text) for text in texts):
        return True  # neither sign can be read across languages
    spared = len(keywords(subject_of(question))) // _ONE_MISSING_IN
    return max(relevance) > CONVINCING or len(missing_words(question, texts)) <= spared


def is_on_topic(question: str, authority: str, claim: str, cited: Passage) -> bool:
    """False where neither the claim, nor its paragraph or heading, has a word that was asked."""
    asked = terms(question) - terms(authority)
    if not asked or is_chinese(question) != is_chinese(cited.text):
        return True
    paragraph = max(paragraphs(cited), key=lambda p: coverage(claim, p.text), default=cited)
    return bool(asked & terms(f"{claim} {paragraph.in_context}"))
