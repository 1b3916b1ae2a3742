"""Finds the passages that are worth an LLM's time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from engine.overlap import SEARCHES_AT_ONCE, overlap
from engine.ports import Ranker, Search
from engine.rules.queries import (
    aspect_words,
    for_ranking,
    opposite_words,
    subject_of,
    wants_explanation,
    without_authority,
)
from engine.text.terms import terms
from engine.values import Passage

_HITS = 24
_HITS_PER_ASPECT_WORD = 10
_HITS_READ_ON = 16
_MAX_RANKED = 40
_OPPOSED = 0.3
_WHOLE_SECTION = 0.5
_SURE = 0.98
# Ranks count as 1 / (_DAMPING + rank), so that first place does not dwarf second.
_DAMPING = 5
# An author's own heading "Restrictions" is worth as much as first place in a ranking.
_HEADING_BONUS = 1 / _DAMPING
# Authors explain first and go into detail after, so a section's opening passages get these shares.
_OPENING = (0.95, 0.85, 0.75)


@dataclass(frozen=True)
class Hit:
    passage: Passage
    relevance: float
    """The ranker's view alone, which can be compared between questions."""
    score: float
    """All signs together, as a share of the best passage's."""
    vouched: bool
    """The ranker is sure of it, or the best document files it under what was asked."""


def find(
    search: Search,
    ranker: Ranker,
    position: str,
    question: str,
    authority: str,
    source_types: Sequence[str] = (),
) -> list[Hit]:
    """Best first. Like a person, it looks widely and then reads on in the best document."""
    subject, aspects = subject_of(without_authority(question, authority)), aspect_words(question)
    queries = dict.fromkeys([subject, subject_of(question)], _HITS)
    queries |= {f"{subject} {word}": _HITS_PER_ASPECT_WORD for word in [*aspects, *source_types]}
    results = overlap(
        lambda number, query: search.search(f"{position}/{number}", query, queries[query]),
        queries,
        SEARCHES_AT_ONCE,
    )
    weigh = _Scales(
        ranker,
        for_ranking(question, authority),
        _core_terms(subject, results[0]),
        terms(" ".join(aspects)),
        terms(" ".join(opposite_words(question))),
        terms(subject) - terms(authority) if wants_explanation(question) else frozenset(),
    )
    if not (first := weigh(results)):
        return []
    best = first[0].passage
    query = " ".join([subject, *aspects, best.heading])
    return weigh([*results, search.search(f"{position}/on", query, _HITS_READ_ON, best.source)])


@dataclass(frozen=True)
class _Scales:
    """Blends search rank, the ranker's view, the passage's heading and its document's standing."""

    ranker: Ranker
    question: str
    core: frozenset[str]
    aspects: frozenset[str]
    opposites: frozenset[str]
    to_explain: frozenset[str]
    """The subject's terms, where the question asks why or how."""
    _relevance: dict[Passage, float] = field(default_factory=dict)

    def __call__(self, results: Sequence[Sequence[Passage]]) -> list[Hit]:
        ranks = _best_ranks(results)
        on_subject = _on_subject(list(ranks), self.core)
        on_subject |= {p: on_subject[p] * _OPPOSED for p in ranks if self._is_opposed(p)}
        scores = {
            p: 1 / (_DAMPING + rank) + _HEADING_BONUS * (self._is_filed(p) + 2 * self._named(p))
            for p, rank in ranks.items()
        }
        shortlist = sorted(ranks, key=lambda p: -on_subject[p] * scores[p])[:_MAX_RANKED]
        new = [passage for passage in shortlist if passage not in self._relevance]
        judged = self.ranker.relevance(self.question, [passage.in_context for passage in new])
        self._relevance.update(zip(new, judged, strict=True))
        by_ranker = sorted(shortlist, key=lambda p: -self._relevance[p])
        # One convincing passage speaks for its section, such as the rest of a list.
        section = {(p.source, p.heading): self._relevance[p] for p in reversed(by_ranker)}
        scores = {
            p: (scores[p] + 1 / (_DAMPING + rank))
            * on_subject[p]
            * (1 + section[p.source, p.heading])
            for rank, p in enumerate(by_ranker)
        }
        return self._hits(scores) if any(scores.values()) else []

    def _hits(self, scores: dict[Passage, float]) -> list[Hit]:
        ranked = sorted(scores, key=lambda p: -scores[p])
        best = ranked[0]
        standing = {p.source: scores[p] / scores[best] for p in reversed(ranked)}
        shares = {p: scores[p] / scores[best] * standing[p.source] for p in ranked}
        # A section that the best document files under the question is read whole, and in order.
        filed = [p for p in reversed(ranked) if p.source == best.source and self._is_filed(p)]
        section = {p.heading: min(shares[p], _WHOLE_SECTION) for p in filed}
        shares |= {p: max(shares[p], section[p.heading]) for p in filed}
        if self._named(best):
            beside = [p for p in ranked if (p.source, p.heading) == (best.source, best.heading)]
            opening = zip(sorted(beside, key=lambda p: p.start), _OPENING, strict=False)
            shares = {p: shares[p] * (1 if p == best else _OPENING[-1] ** 2) for p in ranked}
            shares |= {p: max(shares[p], share) for p, share in opening}
        return [
            Hit(p, self._relevance[p], shares[p], vouched=p in filed or self._is_sure(p))
            for p in sorted(ranked, key=lambda p: (-shares[p], p.start))
        ]

    def _named(self, passage: Passage) -> float:
        """How far its heading names what is to be explained: 0 below half of the words, up to 1."""
        named = self.to_explain & terms(passage.heading or passage.title)
        share = len(named) / max(1, len(self.to_explain))
        return share**2 if share >= 0.5 else 0.0

    def _is_sure(self, passage: Passage) -> bool:
        return self._relevance[passage] >= _SURE and not self._is_opposed(passage)

    def _is_opposed(self, passage: Passage) -> bool:
        filed_under = terms(f"{passage.heading} {passage.lead}")
        return bool(self.opposites & filed_under) and not self.aspects & filed_under

    def _is_filed(self, passage: Passage) -> bool:
        """Whether its author put it under what the question is after."""
        return bool(self.aspects & terms(f"{passage.place} {passage.lead}"))


def _best_ranks(results: Sequence[Sequence[Passage]]) -> dict[Passage, int]:
    """Each distinct text's best rank in any list. Manuals repeat themselves word for word."""
    ranked = sorted(
        (pair for hits in results for pair in enumerate(hits)), key=lambda pair: pair[0]
    )
    first: dict[str, tuple[Passage, int]] = {}
    for rank, passage in ranked:
        first.setdefault(passage.text, (passage, rank))
    return dict(first.values())


def _core_terms(subject: str, hits: Sequence[Passage]) -> frozenset[str]:
    """The subject's terms that most of its best hits share: a passage without them has strayed."""
    best = hits[:10]
    counts = Counter(term for hit in best for term in terms(hit.in_context) & terms(subject))
    return frozenset(term for term, count in counts.items() if count >= 0.7 * len(best))


def _on_subject(passages: Sequence[Passage], core: frozenset[str]) -> dict[Passage, float]:
    """From 0 to 1. A passage need not repeat a subject that its section or document has named."""
    if not core:
        return dict.fromkeys(passages, 1.0)
    own = {p: (len(core & terms(p.in_context)) / len(core)) ** 2 for p in passages}

    def with_surroundings(passage: Passage) -> float:
        document = [p for p in passages if p.source == passage.source]
        section = [p for p in document if p.heading == passage.heading]
        return fmean(max(own[p] for p in near) for near in ([passage], section, document))

    return {passage: with_surroundings(passage) for passage in passages}
