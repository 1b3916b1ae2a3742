"""Divides things fairly: into groups, among tasks, and in turns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import TypeVar

_GOOD_ENOUGH = 0.7

Item = TypeVar("Item")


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
