"""Makes vectors in the background, and tells how far that has come."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from engine.errors import Outage
from sessions_app.database import borrowed_connection, sql
from sessions_app.library import vectors
from sessions_app.library.search_models import SearchModels
from sessions_app.models import ACTIVE, Collection, Session
from sessions_app.queue import SERVER_QUEUE

_WAIT_SECONDS = 6.0
_RUNS_WORTH_WAITING_FOR = 200  # about what two cores embed in that time


@dataclass(frozen=True)
class Coverage:
    """Of some collections' runs of passages."""

    done: int
    total: int
    problem: str
    """Why the rest are not being embedded."""

    @property
    def share(self) -> float:
        return self.done / self.total if self.total else 1.0

    @property
    def percent(self) -> int:
        return int(100 * self.share)

    @property
    def is_under_way(self) -> bool:
        return self.done < self.total and not self.problem


def coverage(collections: Sequence[Collection], embedder: str) -> Coverage:
    listed = ", ".join(str(pk) for pk in [0, *(one.pk for one in collections)])
    [(total,)] = sql(f"SELECT sum(runs) FROM library_sizes WHERE collection IN ({listed})")
    done = sum(vectors.count(one.pk, embedder) for one in collections)
    return Coverage(done, int(total or 0), _problem(embedder) if done < (total or 0) else "")


@borrowed_connection()
def wait_briefly(collections: Sequence[Collection], embedder: str) -> Coverage:
    """For a few files or pages. A session does not wait for a large library."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while (now := coverage(collections, embedder)).is_under_way:
        if time.monotonic() > deadline or now.total - now.done > _RUNS_WORTH_WAITING_FOR:
            break
        time.sleep(0.1)
    return now


def next_collection(queue: str, embedder: str) -> int | None:
    """Sessions' collections come first, and small ones before large. A terminal does no others."""
    sessions = Session.objects.filter(queue=queue, status__in=ACTIVE)
    needed = set(sessions.exclude(collections=None).values_list("collections", flat=True))
    kept = Collection.objects.filter(from_web=False, is_deleted=False)
    wanted = needed | set(kept.values_list("pk", flat=True) if queue == SERVER_QUEUE else ())
    behind = sql(
        "SELECT collection FROM library_sizes AS own"
        f" WHERE collection IN ({', '.join(map(str, [0, *wanted]))})"
        " AND (SELECT max(id) FROM library_runs WHERE collection = own.collection) > coalesce("
        "(SELECT run FROM library_vectors WHERE collection = own.collection AND embedder = %s"
        " ORDER BY run DESC LIMIT 1), 0) ORDER BY runs",
        embedder,
    )
    return min((pk for (pk,) in behind), key=lambda pk: pk not in needed, default=None)


def embed_some(collection: int, models: SearchModels) -> bool:
    """Whether it got further. An outage is stored for pages and sessions to show, and raised."""
    name = models.embedder.name
    try:
        _prefetch_reranker(models)
        got_further = models.embedder.is_ready() and vectors.add_next(collection, models.embedder)
    except Outage as outage:
        _store_problem(name, str(outage))
        raise
    _store_problem(name, "")
    return got_further


def forget_problem(embedder: str) -> None:
    """A new model process may well get what an earlier one could not."""
    _store_problem(embedder, "")


def _prefetch_reranker(models: SearchModels) -> None:
    with suppress(Outage):  # vectors are of use without it, and a search names the cause
        if models.reranker:
            models.reranker.is_ready()


def _problem(embedder: str) -> str:
    rows = sql("SELECT cause FROM library_embedder_problems WHERE embedder = %s", embedder)
    return str(rows[0][0]) if rows else ""


def _store_problem(embedder: str, cause: str) -> None:
    if cause != _problem(embedder):
        sql(
            "INSERT INTO library_embedder_problems VALUES (%s, %s)"
            " ON CONFLICT (embedder) DO UPDATE SET cause = excluded.cause",
            embedder,
            cause,
        )
