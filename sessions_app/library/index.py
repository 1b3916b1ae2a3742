"""The full-text index, on SQLite's FTS5.

Each collection has a table of its own, so that how rare a word is, and how long a search takes,
never depend on somebody else's documents. The tables hold no text.

A row is a run of neighbouring passages, one to a column, under the id of the first. BM25 over the
row says whether this stretch of a document is on the subject, and BM25 over one column says which
passage has the answer. Passages alone are too short to rank well, and a second index for the
longer stretches would double the cost of indexing.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from django.db import connection
from django.db.models import Max, Min

from engine import values
from engine.text.terms import keywords, searchable
from sessions_app.models import Collection, Passage

_RUN = 5
_COLUMNS = ", ".join(["title", *(f"passage{n}" for n in range(_RUN))])
_SLOTS = ", ".join(["%s"] * (_RUN + 2))
_TITLE_WEIGHT = 2
_MAX_QUERY_WORDS = 40


def drop(collection: Collection) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {_table(collection)}")


def create(collection: Collection) -> None:
    drop(collection)
    with connection.cursor() as cursor:
        cursor.execute(
            f"CREATE VIRTUAL TABLE {_table(collection)} USING fts5"
            f"({_COLUMNS}, content='', tokenize='porter unicode61 remove_diacritics 2')"
        )


def add(collection: Collection, passages: Sequence[values.Passage]) -> None:
    """Stores and indexes whole sources. Call it in a transaction, which reserves their ids."""
    newest = Passage.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    numbered = list(enumerate(passages, newest + 1))
    with connection.cursor() as cursor:
        # Plain SQL: through the ORM these rows cost more than reading the documents did.
        cursor.executemany(
            f"INSERT INTO {Passage._meta.db_table} (id, source_id, start, heading, lead, text)"
            " VALUES (%s, %s, %s, %s, %s, %s)",
            [(pk, p.source, p.start, p.heading, p.lead, p.text) for pk, p in numbered],
        )
        cursor.executemany(
            f"INSERT INTO {_table(collection)} (rowid, {_COLUMNS}) VALUES ({_SLOTS})",
            list(_rows(numbered)),
        )


def remove(collection: Collection, sources: Iterable[int]) -> None:
    stored = Passage.objects.filter(source__in=sources)
    table = _table(collection)
    with connection.cursor() as cursor:
        # A table without text must be told again what it indexed.
        cursor.executemany(
            f"INSERT INTO {table} ({table}, rowid, {_COLUMNS}) VALUES ('delete', {_SLOTS})",
            list(_rows((row.pk, row.passage) for row in stored.with_sources().order_by("pk"))),
        )
    stored.delete()


def match(collection: Collection, query: str, runs: int, source: int | None) -> dict[int, float]:
    """Scores by passage id, for the passages of the best runs."""
    if not (expression := _expression(query)):
        return {}
    table = _table(collection)
    matching = f"FROM {table} WHERE {table} MATCH %s"
    if source is not None:
        own = Passage.objects.filter(source=source).aggregate(
            first=Min("pk", default=0), last=Max("pk", default=0)
        )
        matching += f" AND rowid BETWEEN {own['first']:d} AND {own['last']:d}"
    per_column = ", ".join(f"-bm25({table}, {_weights(column)})" for column in range(_RUN))
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT rowid, -bm25({table}, {_TITLE_WEIGHT}) AS score {matching}"
            " ORDER BY score DESC LIMIT %s",
            [expression, runs],
        )
        best: dict[int, float] = dict(cursor.fetchall())
        # The plus makes SQLite match once and filter, instead of matching again for each id.
        ids = ", ".join(map(str, best))
        cursor.execute(f"SELECT rowid, {per_column} {matching} AND +rowid IN ({ids})", [expression])
        return {
            pk: score
            for first, *scores in cursor.fetchall()
            for pk, score in _shared(first, best[first], scores)
        }


def _shared(first: int, run_score: float, own: list[float]) -> Iterator[tuple[int, float]]:
    """A run's best passage gets the run's whole score, and the others their share of it."""
    if not max(own):  # only the title matched
        yield first, run_score
    for pk, score in enumerate(own, first):
        if score:
            yield pk, run_score * score / max(own)


def _weights(column: int) -> str:
    return ", ".join(["0", *(str(int(n == column)) for n in range(_RUN))])


def _expression(query: str) -> str:
    """Words hold only letters and digits and are quoted, so none can act as an FTS5 operator."""
    # One Chinese character finds no pair by itself, so it is searched as the start of one.
    return " OR ".join(
        f'"{word}"*' if len(word) == 1 and not word.isascii() else f'"{word}"'
        for word in keywords(query)[:_MAX_QUERY_WORDS]
    )


def _rows(numbered: Iterable[tuple[int, values.Passage]]) -> Iterator[list[int | str]]:
    for _, group in groupby(numbered, key=lambda pair: pair[1].source):
        of_source = list(group)
        for start in range(0, len(of_source), _RUN):
            first, leading = of_source[start]
            texts = [_indexed(passage) for _, passage in of_source[start : start + _RUN]]
            yield [first, searchable(leading.title), *texts, *[""] * (_RUN - len(texts))]


def _indexed(passage: values.Passage) -> str:
    heading = "" if passage.heading == passage.title else passage.heading
    lead = "" if passage.lead in passage.text else passage.lead
    return searchable(f"{heading} {lead} {passage.text}")


def _table(collection: Collection) -> str:
    return f"library_index_{collection.pk:d}"
