"""Makes a plan that can run out of whatever the LLM proposed."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import TypeVar

from engine.evidence.sentences import one_line
from engine.evidence.terms import keywords, terms
from engine.rules.clauses import own_questions

MAX_TASKS = 15
MAX_TOPIC_CHARACTERS = 400
ROUNDS_PER_THREAD = 2  # one to survey, one to verify
_TASKS_PER_THREAD = 3
_GOOD_ENOUGH = 0.7

Item = TypeVar("Item")


def distinct_topics(proposed: Iterable[str], most: int) -> tuple[str, ...]:
    by_text: dict[str, str] = {}
    for topic in proposed:
        if keywords(topic):
            by_text.setdefault(
                one_line(topic).casefold().rstrip("?？"), one_line(topic)[:MAX_TOPIC_CHARACTERS]
            )
    return tuple(by_text.values())[:most]


def topics_for(
    goal: str, subject: str, proposed: Sequence[str], most: int, trusted: bool
) -> tuple[str, ...]:
    """Never empty. The user's own clauses come before a proposal that is useless or not trusted."""
    own = own_questions(goal, subject, proposed)
    if not trusted:
        # A small model's question that hardly shares a word with the goal is noise, not breadth.
        related = [topic for topic in proposed if len(terms(topic) & terms(goal)) > 1]
        proposed = [*own, *related] if len(own) > 1 else related
    elif not terms(" ".join(proposed)) & terms(goal):
        proposed = [*own, *proposed]  # or the goal itself might never be researched
    return (
        distinct_topics(proposed, most)
        or distinct_topics(own, most)
        or (one_line(goal)[:MAX_TOPIC_CHARACTERS],)
    )


def threads_of(topics: Sequence[str]) -> list[Sequence[str]]:
    return even_groups(topics, _TASKS_PER_THREAD)


def even_groups(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """Neighbours stay together, in as few groups as can be, of even size."""
    count = math.ceil(len(items) / most)
    return [items[n * len(items) // count : (n + 1) * len(items) // count] for n in range(count)]


def deal(wishes: Mapping[str, Mapping[Item, float]], each: int) -> dict[str, list[Item]]:
    """Tasks pick passages in turn, so that a thread reads none twice while others go unread.

    Wishes are scored from 1 down. The task with the poorest second choice picks first, and a task
    that is left with nothing good still gets its first wish.
    """
    hands: dict[str, list[Item]] = {task: [] for task in wishes}
    taken: set[Item] = set()

    def regret(task: str) -> float:
        first, second, *_ = *(s for item, s in wishes[task].items() if item not in taken), 0.0, 0.0
        return first - second

    for _ in range(each):
        for task in sorted(wishes, key=regret, reverse=True):
            pick = [item for item in wishes[task] if item not in taken][:1]
            hands[task] += pick
            taken.update(pick)
    for task, hand in hands.items():
        if wishes[task] and not any(wishes[task][item] >= _GOOD_ENOUGH for item in hand):
            hands[task] = [next(iter(wishes[task])), *hand][:each]
    return hands


def interleaved(lists: Iterable[Sequence[Item]]) -> list[Item]:
    """Every list's first item, then every second, without repeats."""
    items = (item for rank in zip_longest(*lists) for item in rank if item is not None)
    return list(dict.fromkeys(items))
