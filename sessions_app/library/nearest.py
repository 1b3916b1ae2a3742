"""Finds the passages whose vectors are nearest to a query's, the same on both databases.

A process keeps one bit for each number of each vector: 24 MB for 500,000 passages. The bits give a
shortlist, which is scored by the stored vectors.
"""

from collections.abc import Collection as Several
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from sessions_app.database import sql
from sessions_app.library import vectors
from sessions_app.models import Collection

_SHORTLIST_FOR_EACH = 5
_RUNS_AT_ONCE = 2000
_COLLECTIONS_KEPT = 256


def similarities(
    collection: Collection, embedder: str, query: Sequence[float], runs: Several[int]
) -> dict[int, float]:
    """Cosines by passage id, for those passages of the runs that have a vector."""
    rows = sql(
        "SELECT passages, vectors FROM library_vectors JOIN library_runs ON id = run"
        " WHERE library_vectors.collection = %s AND embedder = %s AND length(vectors) > 0"
        f" AND run IN ({', '.join(map(str, [0, *runs]))})",
        collection.pk,
        embedder,
    )
    ids = [int(pk) for passages, _ in rows for pk in passages.split()]
    stored = vectors.unpacked([packed for _, packed in rows], len(query))
    cosines = np.einsum("ij,j->i", stored, _unit(query))
    return {pk: cosine for pk, cosine in zip(ids, cosines.tolist(), strict=True) if cosine}


def shortlist(
    collection: Collection, embedder: str, query: Sequence[float], wanted: int, source: int | None
) -> set[int]:
    """Runs that are likely to hold the `wanted` nearest passages, or else all runs of a source."""
    if source is not None:
        own = "SELECT id FROM library_runs WHERE collection = %s AND source = %s"
        return {run for (run,) in sql(own, collection.pk, source)}
    signs = _signs(collection.pk, collection.created_at, embedder, len(query))
    with signs.lock:
        signs.catch_up()
        return signs.nearest_runs(_unit(query), _SHORTLIST_FOR_EACH * wanted)


@dataclass
class _Signs:
    collection: int
    embedder: str
    size: int
    lock: Lock = field(default_factory=Lock)

    def __post_init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self._state: object = None
        self._count = self._last = self._count_at_start = 0
        self._centre = np.zeros(self.size, np.float32)
        self._runs = np.zeros(0, np.int64)
        self._bits = self._bits_of(np.zeros((0, self.size), np.float32))

    def catch_up(self) -> None:
        """It starts again if runs were deleted, or if the centre is that of too few of them."""
        runs_in_all = sql("SELECT runs FROM library_sizes WHERE collection = %s", self.collection)
        state = runs_in_all, vectors.last_run(self.collection, self.embedder)
        if state == self._state:
            return
        total = vectors.count(self.collection, self.embedder)
        kept = vectors.count(self.collection, self.embedder, self._last)
        if kept < self._count or total > 2 * self._count_at_start:
            self._clear()
            self._count_at_start, self._centre = total, self._mean(total)
        runs, bits = [self._runs], [self._bits]
        for rows in self._new_rows():
            runs.append(np.repeat([r for r, _ in rows], [len(p) // self.size for _, p in rows]))
            bits.append(
                self._bits_of(vectors.unpacked([p for _, p in rows], self.size) - self._centre)
            )
        self._runs, self._bits = np.concatenate(runs), np.concatenate(bits, axis=1)
        self._state = state

    def nearest_runs(self, query: NDArray[np.float32], count: int) -> set[int]:
        if len(self._runs) <= count:
            return set(self._runs.tolist())
        distances = np.zeros(len(self._runs), np.uint16)
        for theirs, ours in zip(self._bits, self._bits_of(query[np.newaxis]), strict=True):
            distances += np.bitwise_count(theirs ^ ours)
        return set(self._runs[np.argpartition(distances, count)[:count]].tolist())

    def _mean(self, total: int) -> NDArray[np.float32]:
        """Passages on one subject share a direction, and signs would otherwise tell only that.

        Taking it from every passage changes no ranking. Taking it from the query would.
        """
        rows = sql(
            "SELECT vectors FROM library_vectors WHERE collection = %s AND embedder = %s"
            " AND run %% %s = 0 LIMIT %s",
            self.collection,
            self.embedder,
            total // _RUNS_AT_ONCE + 1,
            2 * _RUNS_AT_ONCE,
        )
        sample = vectors.unpacked([packed for (packed,) in rows], self.size)
        return np.asarray(sample.sum(axis=0) / max(1, len(sample)), np.float32)

    def _new_rows(self) -> Iterator[list[tuple[int, bytes]]]:
        while rows := sql(
            "SELECT run, vectors FROM library_vectors WHERE collection = %s AND embedder = %s"
            f" AND run > %s ORDER BY run LIMIT {_RUNS_AT_ONCE}",
            self.collection,
            self.embedder,
            self._last,
        ):
            self._count, self._last = self._count + len(rows), rows[-1][0]
            yield rows

    def _bits_of(self, rows: NDArray[np.float32]) -> NDArray[np.uint64]:
        """A column for each row, so that each step of a search runs through adjacent memory."""
        above = np.pad(rows > 0, ((0, 0), (0, -self.size % 64)))
        return np.ascontiguousarray(np.packbits(above, axis=1).view(np.uint64).T)


@lru_cache(maxsize=_COLLECTIONS_KEPT)
def _signs(collection: int, created_at: datetime, embedder: str, size: int) -> _Signs:
    """With its time, since an id may stand for another collection after a restore."""
    return _Signs(collection, embedder, size)


def _unit(vector: Sequence[float]) -> NDArray[np.float32]:
    return np.divide(vector, np.linalg.norm(vector), dtype=np.float32)
