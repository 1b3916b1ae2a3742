"""Recall and speed of library search, beside plain BM25 over whole documents in the same run.

DATA holds NAME-corpus.jsonl with rows {"id", "title", "text"}, and NAME-questions.jsonl with rows
{"question", "gold_docs"}.
"""

import json
import sqlite3
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from benchmarks.scratch import scratch_installation
from engine.text.terms import searchable, words

Rows = list[dict[str, Any]]
Finder = Callable[[str], list[str]]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--embedder", default="english", show_default=True)
def main(data: Path, embedder: str) -> None:
    click.echo("| set | documents | questions | baseline recall@5 | recall@5 | p95 search |")
    click.echo("|---|---|---|---|---|---|")
    with scratch_installation(DEEPTHINK_EMBEDDER=embedder) as scratch:
        for path in sorted(data.glob("*-corpus.jsonl")):
            name = path.name.removesuffix("-corpus.jsonl")
            corpus, questions = _rows(path), _rows(data / f"{name}-questions.jsonl")
            baseline, _ = _score(_plain_bm25(corpus), questions)
            with _library(corpus, scratch / name) as find:
                recall, p95 = _score(find, questions)
            click.echo(
                f"| {name} | {len(corpus):,} | {len(questions):,} "
                f"| {baseline:.2f} | {recall:.2f} | {p95:.0f} ms |"
            )


def _rows(path: Path) -> Rows:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _score(find: Finder, questions: Rows) -> tuple[float, float]:
    recalls, milliseconds = [], []
    for question in questions:
        started = time.perf_counter()
        found = find(question["question"])
        milliseconds.append((time.perf_counter() - started) * 1000)
        gold = set(question["gold_docs"])
        recalls.append(len(gold & set(found[:5])) / len(gold))
    return 100 * statistics.mean(recalls), statistics.quantiles(milliseconds, n=20)[-1]


@contextmanager
def _library(corpus: Rows, folder: Path) -> Iterator[Finder]:
    """The path that `deepthink search` takes, over the corpus saved as Markdown files."""
    from benchmarks.library import searching

    folder.mkdir()
    for number, row in enumerate(corpus):
        (folder / f"{number}.md").write_text(f"# {row['title']}\n\n{row['text']}", encoding="utf-8")
    with searching(folder) as library:
        yield lambda query: [
            corpus[int(Path(row.source.location).stem)]["id"] for row in library.overview(query, 10)
        ]


def _plain_bm25(corpus: Rows) -> Finder:
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE docs USING fts5(id UNINDEXED, body, tokenize=porter)")
    database.executemany(
        "INSERT INTO docs VALUES (?, ?)",
        ((row["id"], searchable(f"{row['title']} {row['text']}")) for row in corpus),
    )

    def find(query: str) -> list[str]:
        expression = " OR ".join(f'"{word}"' for word in words(query))
        sql = "SELECT id FROM docs WHERE docs MATCH ? ORDER BY rank LIMIT 5"
        return [row[0] for row in database.execute(sql, [expression])]

    return find


if __name__ == "__main__":
    main()
