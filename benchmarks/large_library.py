"""A running server's searches in 500,000 passages, which are drawn from the paragraphs of DOCS.

DOCS is the `html` folder of Debian's postgresql-doc-15. The library's vectors are random, since
making real ones would take over an hour. The queries' vectors and the reranking are real.
"""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import click
import httpx
import numpy as np

from benchmarks.clock import milliseconds
from benchmarks.command import family, serving
from benchmarks.scratch import scratch_installation
from engine.sources.readers import read_document

_PASSAGES_EACH = 50
_QUERIES, _QUERY_WORDS = 200, 12
_VECTOR_SIZE = 384


@click.command(help=__doc__)
@click.argument("docs", type=click.Path(exists=True, path_type=Path))
@click.option("--passages", default=500_000, show_default=True)
def main(docs: Path, passages: int) -> None:
    paragraphs = paragraphs_in(docs)
    with scratch_installation(DEEPTHINK_EMBEDDER="english") as scratch:
        fill(scratch / "library", paragraphs, passages)
        measure(paragraphs)


def paragraphs_in(docs: Path) -> list[str]:
    """Long enough that each becomes one passage."""
    texts = (read_document(p.name, p.read_bytes()).text for p in sorted(docs.glob("*.html")))
    return [one for text in texts for one in text.split("\n\n") if 450 < len(one) < 900]


class _RandomVectors:
    def __init__(self, name: str) -> None:
        self.name = name
        self._rng = np.random.default_rng(1)

    def is_ready(self) -> bool:
        return True

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        return [row.tolist() for row in self._rng.standard_normal((len(texts), _VECTOR_SIZE))]


def fill(folder: Path, paragraphs: Sequence[str], passages: int) -> None:
    from sessions_app.actions.accounts import local_user
    from sessions_app.actions.collections import add_folder
    from sessions_app.actions.library import refresh
    from sessions_app.library import vectors
    from sessions_app.library.search_models import ENGLISH

    rng, embedder = random.Random(1), _RandomVectors(ENGLISH)
    folder.mkdir()
    for number in range(passages // _PASSAGES_EACH):
        text = "\n\n".join(rng.sample(paragraphs, _PASSAGES_EACH))
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    refresh(collection := add_folder(local_user(), folder))
    while vectors.add_next(collection.pk, embedder):
        pass


def measure(paragraphs: Sequence[str]) -> None:
    from sessions_app.actions.accounts import local_user
    from sessions_app.actions.tokens import issue_token
    from sessions_app.models import Passage

    chosen = random.Random(2).sample(paragraphs, _QUERIES)
    queries = [" ".join(one.split()[:_QUERY_WORDS]) for one in chosen]
    headers = {"Authorization": f"Bearer {issue_token(local_user())}"}
    with serving() as (server, address), httpx.Client(headers=headers, trust_env=False) as client:

        def search(query: str) -> None:
            reply = client.get(f"{address}/api/v1/search", params={"q": query}, timeout=600)
            reply.raise_for_status()

        first, *times = (milliseconds(partial(search, query)) for query in queries)
        memory = sum(one.memory_full_info().pss for one in family(server)) / 1e6
    click.echo(
        f"{Passage.objects.count():,} passages: first search {first:.0f} ms, then median "
        f"{median(times):.0f} ms and p95 {quantiles(times, n=20)[-1]:.0f} ms, in {memory:.0f} MB"
    )


if __name__ == "__main__":
    main()
