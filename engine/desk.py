"""Everything that a phase works with."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from engine.appetite import Appetite
from engine.ask import Asker
from engine.ports import Judge, Notebook, Ranker, Registry, Search

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Desk:
    ask: Asker
    search: Search
    ranker: Ranker
    judge: Judge
    notebook: Notebook
    registry: Registry

    @property
    def appetite(self) -> Appetite:
        return self.ask.appetite


def overlap(work: Callable[[int, Item], Result], items: Iterable[Item], width: int) -> list[Result]:
    """Runs `work(number, item)` on up to `width` items at once. Results keep the items' order."""
    with ThreadPoolExecutor(width) as pool:
        return list(pool.map(lambda numbered: work(*numbered), enumerate(items, 1)))
