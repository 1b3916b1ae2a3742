"""Stores each passage's vector, as 8-bit numbers in one row for each run of passages.

Vectors are made in the order of the runs' ids, so the last run that has them tells what is left to
do. They are kept by the embedder's name, so another embedder starts from the beginning.
"""

from collections.abc import Sequence

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from engine.ports import Embedder
from engine.values import TextKind
from sessions_app.database import sql, sql_for_each
from sessions_app.models import Collection, Passage

_RUNS_AT_ONCE = 30
_OWN = "FROM library_vectors WHERE collection = %s AND embedder = %s"


def add_next(collection: int, embedder: Embedder) -> bool:
    """Embeds a few more passages, which takes about a second. False if none was left."""
    runs = sql(
        "SELECT id, passages FROM library_runs WHERE collection = %s AND id > %s"
        f" ORDER BY id LIMIT {_RUNS_AT_ONCE}",
        collection,
        last_run(collection, embedder.name),
    )
    if not runs:
        return False
    ids = {run: list(map(int, passages.split())) for run, passages in runs}
    wanted = Passage.objects.with_sources().filter(
        pk__in=[pk for own in ids.values() for pk in own]
    )
    texts = {row.pk: row.passage.in_context for row in wanted.exclude(kind=TextKind.NAVIGATION)}
    found = dict(zip(texts, embedder.embed(list(texts.values())), strict=True))
    _save(collection, embedder.name, {run: _packed(own, found) for run, own in ids.items()})
    return True


def last_run(collection: int, embedder: str) -> int:
    rows = sql(f"SELECT run {_OWN} ORDER BY run DESC LIMIT 1", collection, embedder)
    return int(rows[0][0]) if rows else 0


def count(collection: int, embedder: str, up_to_run: int = 2**63 - 1) -> int:
    """Of runs."""
    return int(sql(f"SELECT count(*) {_OWN} AND run <= %s", collection, embedder, up_to_run)[0][0])


def unpacked(stored: Sequence[bytes], size: int) -> NDArray[np.float32]:
    """A row of length 1 for each passage, or of zeros where the passage has no vector."""
    rows = np.frombuffer(b"".join(stored), np.int8).reshape(-1, size).astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(1)
    rows /= lengths[:, np.newaxis]
    return rows


def _packed(passages: Sequence[int], vectors: dict[int, list[float]]) -> bytes:
    """Empty where none of the passages has a vector."""
    size = max(len(vectors.get(pk, ())) for pk in passages)
    rows = np.array([vectors.get(pk, [0.0] * size) for pk in passages])
    if not rows.any():
        return b""
    largest = np.abs(rows).max(axis=1, keepdims=True).clip(1e-12)
    return bytes((rows / largest * 127).round().astype(np.int8).tobytes())


@transaction.atomic
def _save(collection: int, embedder: str, runs: dict[int, bytes]) -> None:
    """Meanwhile a file may have been deleted, and another process may have done the same work."""
    Collection.objects.select_for_update(no_key=True).filter(pk=collection).exists()
    sql_for_each(
        "INSERT INTO library_vectors SELECT collection, id, %s, %s FROM library_runs WHERE id = %s"
        " ON CONFLICT DO NOTHING",
        [(embedder, packed, run) for run, packed in runs.items()],
    )
