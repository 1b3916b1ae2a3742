"""How many rounds each thread may spend, and in which stages."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from statistics import fmean

from engine.plans import MAX_ROUNDS, Brief, Complexity, ThreadPlan
from engine.rules.planning import say
from engine.values import Depth, Stage

FEWEST_ROUNDS = 2
FACTORS = {
    "sources": ("plentiful", "patchy", "scarce"),
    "ambiguity": ("none", "some", "much"),
    "familiarity": ("common", "specialist", "obscure"),
    "time_span": ("now", "years", "decades"),
}
"""Beside the number of entities. Each has a word for simple, for moderate and for complex."""

Difficulty = Mapping[str, str]
"""One of its words for each of the factors."""

_ADDED = {Complexity.SIMPLE: 0, Complexity.MODERATE: 2, Complexity.COMPLEX: 4}
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_PAST = re.compile(r"\b(?:evolved?|history|over time|since)\b|历史|演变|随时间", re.IGNORECASE)


def difficulty_of(text: str, brief: Brief, proposed: Difficulty) -> Difficulty:
    """The LLM's word where it is a known one, and otherwise what the brief and `text` show."""
    years = [int(year) for year in _YEAR.findall(text)] or [0]
    span = max(years) - min(years)
    grades = {
        "ambiguity": min(2, len(brief.assumptions)),
        "time_span": 2 if span >= 10 else int(span > 0 or bool(_PAST.search(text))),
    }
    return {
        name: proposed[name] if proposed.get(name) in words else words[grades.get(name, 0)]
        for name, words in FACTORS.items()
    }


def complexity_of(entities: int, difficulty: Difficulty) -> Complexity:
    """The higher of the entities' grade and the mean of the other factors' grades."""
    others = fmean(words.index(difficulty[name]) for name, words in FACTORS.items())
    return list(Complexity)[max((entities >= 2) + (entities >= 5), int(others + 0.5))]


def rationale(entities: int, difficulty: Difficulty, language: str) -> str:
    words = {name: say(language, word) for name, word in difficulty.items()}
    return say(language, "rationale", entities=entities, **words)


def due(thread: ThreadPlan, depth: Depth) -> Counter[Stage]:
    """Its rounds before any cut: one for each stage, and the added ones dealt in turn."""
    assigned = [stage for stage in Stage if stage in thread.assigned]
    added = 0 if depth is Depth.QUICK else _ADDED[thread.complexity]
    return Counter(islice(cycle(assigned), max(FEWEST_ROUNDS, len(assigned)) + added))


def budgeted(
    threads: Sequence[ThreadPlan], depth: Depth, most: int = MAX_ROUNDS
) -> tuple[ThreadPlan, ...]:
    """Over `most` only where nothing is left that may be cut."""
    dealt = [_with_rounds(thread, due(thread, depth), depth) for thread in threads]
    while sum(thread.rounds for thread in dealt) > most and (cut := _next_cut(dealt)):
        index, stage = cut
        dealt[index] = _with_rounds(
            dealt[index], Counter(dealt[index].budget) - Counter([stage]), depth
        )
    return tuple(dealt)


def _with_rounds(thread: ThreadPlan, rounds: Counter[Stage], depth: Depth) -> ThreadPlan:
    cut = due(thread, depth) - rounds
    stages = (one.but(rounds=rounds[one.stage], cut=cut[one.stage]) for one in thread.stages)
    return thread.but(stages=tuple(stages))


def _next_cut(threads: Sequence[ThreadPlan]) -> tuple[int, Stage] | None:
    def most_complex(index: int) -> tuple[int, int, int]:
        thread = threads[index]
        return _ADDED[thread.complexity], thread.budget[Stage.DIVERSIFY], thread.priority

    # Diversify goes first: forum evidence is the cheapest to lose.
    if able := _able_to_lose(threads, Stage.DIVERSIFY):
        return max(able, key=most_complex), Stage.DIVERSIFY
    if able := _able_to_lose(threads, Stage.EXTRACT):
        return max(able, key=lambda index: threads[index].priority), Stage.EXTRACT
    return None


def _able_to_lose(threads: Sequence[ThreadPlan], stage: Stage) -> list[int]:
    """No thread goes under two rounds, or is left with nothing to verify."""
    return [
        index
        for index, thread in enumerate(threads)
        if stage in thread.budget
        and thread.rounds > max(FEWEST_ROUNDS, thread.budget.get(Stage.VERIFY, 0) + 1)
    ]
