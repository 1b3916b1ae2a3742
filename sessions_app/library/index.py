"""Keeps the search index, which can always be made again from the passages.

Its tables are no models, so a backup leaves them out. Change a collection's part of it in a
transaction that has locked the collection.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db import transaction

from engine import values
from sessions_app.database import sql, sql_for_each
from sessions_app.library.fulltext import fulltext
from sessions_app.library.runs import PASSAGES_PER_RUN, Run, runs_of
from sessions_app.models import Collection, Passage, Source

_SCHEMA = [
    # A run has the id of its first passage, and `passages` lists the ids of them all.
    "CREATE TABLE IF NOT EXISTS library_runs (id bigint PRIMARY KEY, collection bigint NOT NULL,"
    " source bigint NOT NULL, passages text NOT NULL, stems text NOT NULL)",
    "CREATE INDEX IF NOT EXISTS library_runs_of ON library_runs (collection, source)",
    "CREATE INDEX IF NOT EXISTS library_runs_in_order ON library_runs (collection, id)",
    "CREATE TABLE IF NOT EXISTS library_vectors (collection bigint, run bigint, embedder text,"
    " vectors bytea NOT NULL, PRIMARY KEY (collection, run, embedder))",
    "CREATE TABLE IF NOT EXISTS library_embedder_problems"
    " (embedder text PRIMARY KEY, cause text NOT NULL)",
    "CREATE TABLE IF NOT EXISTS library_sizes"
    " (collection bigint PRIMARY KEY, runs bigint NOT NULL, length bigint NOT NULL)",
]
_AT_ONCE = 500


@dataclass(frozen=True)
class Entry:
    """A source's passages, made ready outside the transaction that stores them."""

    passages: Sequence[values.Passage]
    runs: Sequence[Run]


def entry(passages: Sequence[values.Passage]) -> Entry:
    return Entry(passages, runs_of(passages))


def create_tables() -> None:
    for statement in (*_SCHEMA, *fulltext().schema):
        sql(statement)


def add(collection: Collection, entries: Mapping[int, Entry]) -> None:
    """Stores and indexes whole sources, by their ids."""
    # Plain SQL: through the ORM these rows cost more than reading the documents did.
    sql_for_each(
        f"INSERT INTO {Passage._meta.db_table} (source_id, start, heading, lead, text, kind)"
        " VALUES (%s, %s, %s, %s, %s, %s)",
        [
            (source, passage.start, passage.heading, passage.lead, passage.text, passage.kind.value)
            for source, one in entries.items()
            for passage in one.passages
        ],
    )
    _index(collection.pk, entries)


def remove(collection: Collection, sources: Sequence[int]) -> None:
    for some in _portions(sources):
        _unindex(collection.pk, f"AND source IN ({', '.join(map(str, some))})")
        Passage.objects.filter(source__in=some).delete()


def drop(collection: Collection) -> None:
    _unindex(collection.pk, "")
    sql("DELETE FROM library_sizes WHERE collection = %s", collection.pk)


@transaction.atomic
def rebuild(collection: Collection) -> None:
    """From the stored passages, as after a restore."""
    create_tables()
    drop(collection)
    sources = collection.sources.order_by("pk").values_list("pk", flat=True)
    for some in _portions(sources, 50):
        _index(collection.pk, {source: entry(_stored_passages(source)) for source in some})


def _stored_passages(source: int) -> list[values.Passage]:
    title = Source.objects.values_list("title", flat=True).get(pk=source)
    rows = Passage.objects.filter(source=source).order_by("pk")
    columns = rows.values_list("start", "text", "heading", "lead")
    return [values.Passage(source, title, *row) for row in columns]


def _index(collection: int, entries: Mapping[int, Entry]) -> None:
    ids: dict[int, list[int]] = {source: [] for source in entries}
    stored = Passage.objects.filter(source__in=list(entries)).order_by("pk")
    for source, pk in stored.values_list("source", "pk"):
        ids[source].append(pk)
    numbered = (
        (source, own, run)
        for source, one in entries.items()
        for own, run in zip(_portions(ids[source], PASSAGES_PER_RUN), one.runs, strict=True)
    )
    for some in _portions(numbered):
        sql_for_each(
            "INSERT INTO library_runs VALUES (%s, %s, %s, %s, %s)",
            [
                (own[0], collection, source, " ".join(map(str, own)), run.stems)
                for source, own, run in some
            ],
        )
        fulltext().add([(own[0], run.tokens(collection)) for _, own, run in some])
        _grow(collection, len(some), sum(run.length for *_, run in some))


def _unindex(collection: int, condition: str) -> None:
    some = f"SELECT id FROM library_runs WHERE collection = %s {condition} LIMIT {_AT_ONCE}"
    while rows := sql(
        f"DELETE FROM library_runs WHERE id IN ({some}) RETURNING id, stems", collection
    ):
        runs = {pk: Run(stems) for pk, stems in sorted(rows)}
        fulltext().remove([(pk, run.tokens(collection)) for pk, run in runs.items()])
        gone = ", ".join(map(str, runs))
        sql(f"DELETE FROM library_vectors WHERE collection = %s AND run IN ({gone})", collection)
        _grow(collection, -len(runs), -sum(run.length for run in runs.values()))


def _grow(collection: int, runs: int, length: int) -> None:
    sql(
        "INSERT INTO library_sizes AS was VALUES (%s, %s, %s) ON CONFLICT (collection) DO UPDATE"
        " SET runs = was.runs + excluded.runs, length = was.length + excluded.length",
        collection,
        runs,
        length,
    )


def _portions(items: Iterable[Any], size: int = _AT_ONCE) -> Iterable[list[Any]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])
