"""Indexing and searching ten times the documents, which are drawn from the paragraphs of DOCS.

DOCS is the `html` folder of Debian's postgresql-doc-15. As the words stay the same, each has ten
times the matches, which is the hard case.
"""

import random
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import click

from benchmarks.clock import milliseconds, seconds
from benchmarks.scratch import scratch_installation
from engine.sources.readers import read_document
from engine.text.terms import keywords

_PARAGRAPHS_EACH = 4
_QUERIES = 200


@click.command(help=__doc__)
@click.argument("docs", type=click.Path(exists=True, path_type=Path))
@click.option("--documents", default=50_000, show_default=True)
def main(docs: Path, documents: int) -> None:
    rng, pages = random.Random(1), sorted(docs.glob("*.html"))
    texts = (read_document(page.name, page.read_bytes()).text for page in pages)
    paragraphs = [one for text in texts for one in text.split("\n\n") if 200 < len(one) < 1000]
    queries = [" ".join(keywords(one)[:6]) for one in rng.sample(paragraphs, _QUERIES)]
    with scratch_installation() as scratch:
        measured = []
        for size in (documents // 10, documents):
            (folder := scratch / str(size)).mkdir()
            for number in range(size):
                text = "\n\n".join(rng.sample(paragraphs, _PARAGRAPHS_EACH))
                (folder / f"{number}.txt").write_text(text, encoding="utf-8")
            measured.append(_measure(folder, queries))
    for name, few in measured[0].items():
        many = measured[1][name]
        click.echo(f"{name:<24}{few:8.1f}{many:8.1f}{many / few:6.1f} times")


def _measure(folder: Path, queries: list[str]) -> dict[str, float]:
    from django.test import Client

    from sessions_app.actions.accounts import add_user
    from sessions_app.actions.collections import add_folder
    from sessions_app.actions.library import refresh
    from sessions_app.library.search import LibrarySearch

    collection = add_folder(add_user(f"reader-{folder.name}"), folder)
    browser, library = Client(SERVER_NAME="127.0.0.1"), LibrarySearch([collection])
    browser.force_login(collection.owner)
    indexing, again = (seconds(partial(refresh, collection)) for _ in range(2))
    searches = [milliseconds(partial(library.search, "", query, 24)) for query in queries]
    pages = {"library": "/library/", "collection": collection.get_absolute_url()}
    assert {browser.get(page).status_code for page in pages.values()} == {200}
    return {
        "indexing, s": indexing,
        "again, unchanged, s": again,
        "median search, ms": median(searches),
        "p95 search, ms": quantiles(searches, n=20)[-1],
    } | {
        f"{name} page, ms": min(milliseconds(partial(browser.get, page)) for _ in range(7))
        for name, page in pages.items()
    }


if __name__ == "__main__":
    main()
