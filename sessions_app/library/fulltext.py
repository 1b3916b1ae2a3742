"""Each database's own full-text index, which says in which rows a token stands.

Tokens hold only letters and digits, so none can act as an operator. One that ends in `*` is asked
for as the start of a token.
"""

from collections.abc import Sequence
from typing import Any, Protocol

from django.db import connection, transaction

from sessions_app.database import sql, sql_for_each

Rows = Sequence[tuple[int, str]]
"""An id, and its tokens with spaces between."""


class FullText(Protocol):
    schema: Sequence[str]

    def add(self, rows: Rows) -> None: ...

    def remove(self, rows: Rows) -> None: ...

    def count(self, tokens: Sequence[str]) -> list[int]: ...

    def find(self, tokens: Sequence[str], first: int, last: int) -> list[list[int]]: ...


def fulltext() -> FullText:
    return _Fts5() if connection.vendor == "sqlite" else _Gin()


class _Fts5:
    schema: Sequence[str] = [
        "CREATE VIRTUAL TABLE IF NOT EXISTS library_tokens USING fts5"
        "(tokens, content='', detail=none, columnsize=0, tokenize=ascii)"
    ]
    _MATCHING = "FROM library_tokens WHERE library_tokens MATCH %s"

    def add(self, rows: Rows) -> None:
        sql_for_each("INSERT INTO library_tokens (rowid, tokens) VALUES (%s, %s)", rows)

    def remove(self, rows: Rows) -> None:
        # A table without text must be told again what it indexed.
        columns = "(library_tokens, rowid, tokens)"
        sql_for_each(f"INSERT INTO library_tokens {columns} VALUES ('delete', %s, %s)", rows)

    def count(self, tokens: Sequence[str]) -> list[int]:
        one = f"(SELECT count(*) {self._MATCHING})"
        return list(sql(f"SELECT {', '.join([one] * len(tokens))}", *tokens)[0])

    def find(self, tokens: Sequence[str], first: int, last: int) -> list[list[int]]:
        one = f"(SELECT group_concat(rowid) {self._MATCHING} AND rowid BETWEEN {first} AND {last})"
        [lists] = sql(f"SELECT {', '.join([one] * len(tokens))}", *tokens)
        return [list(map(int, ids.split(","))) if ids else [] for ids in lists]


class _Gin:
    schema: Sequence[str] = [
        "CREATE TABLE IF NOT EXISTS library_tokens (id bigint PRIMARY KEY, tokens tsvector)",
        "CREATE INDEX IF NOT EXISTS library_tokens_gin ON library_tokens USING gin (tokens)",
    ]

    def add(self, rows: Rows) -> None:
        sql_for_each("INSERT INTO library_tokens VALUES (%s, %s::tsvector)", rows)
        # Every search would read through the entries that wait to be merged, once for each token.
        sql("SELECT gin_clean_pending_list('library_tokens_gin')")

    def remove(self, rows: Rows) -> None:
        sql_for_each("DELETE FROM library_tokens WHERE id = %s", [(pk,) for pk, _ in rows])

    def count(self, tokens: Sequence[str]) -> list[int]:
        return self._for_each("count(*)", tokens)

    def find(self, tokens: Sequence[str], first: int, last: int) -> list[list[int]]:
        ids = f"array_agg(id) FILTER (WHERE id BETWEEN {first} AND {last})"
        return [found or [] for found in self._for_each(ids, tokens)]

    @transaction.atomic
    def _for_each(self, aggregate: str, tokens: Sequence[str]) -> list[Any]:
        # The planner takes reading every row's tokens for cheap, and it is far from that.
        sql("SET LOCAL enable_seqscan = off")
        rows = sql(
            f"SELECT (SELECT {aggregate} FROM library_tokens WHERE tokens @@ token::tsquery)"
            " FROM string_to_table(%s, ' ') WITH ORDINALITY AS asked (token, place) ORDER BY place",
            " ".join(tokens).replace("*", ":*"),
        )
        return [found for (found,) in rows]
