"""How many English questions on Debian's manuals search answers in its first five results.

CASES has rows {"goal", "package", "points": [{"question", "answers": [{"phrase"}]}]}. A question is
found if a phrase, by its letters and digits, is in those results' first 6,000 characters.
"""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from benchmarks.scratch import scratch_installation
from engine.language import is_chinese

_FOLDERS = {
    "postgresql-doc-15": "/usr/share/doc/postgresql-doc-15/html",
    "python-django-doc": "/usr/share/doc/python-django-doc/html",
    "python3.11-doc": "/usr/share/doc/python3.11/html",
    "sqlite3-doc": "/usr/share/doc/sqlite3",
}
_RESULTS, _CHARACTERS = 5, 6000


@click.command(help=__doc__)
@click.argument("cases", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--embedder", default="english", show_default=True)
def main(cases: Path, embedder: str) -> None:
    with scratch_installation(DEEPTHINK_EMBEDDER=embedder):
        report(cases)


def report(cases: Path) -> None:
    from benchmarks.library import searching

    points: dict[str, list[Any]] = defaultdict(list)
    for case in map(json.loads, cases.read_text("utf-8").splitlines()):
        points[case["package"]] += [] if is_chinese(case["goal"]) else case["points"]
    for package, own in points.items():
        with searching(Path(_FOLDERS[package])) as library:
            results = (library.overview(point["question"], _RESULTS) for point in own)
            shown = [_bare(" ".join(row.text for row in rows)[:_CHARACTERS]) for rows in results]
        found = sum(
            any(_bare(answer["phrase"]) in text for answer in point["answers"])
            for point, text in zip(own, shown, strict=True)
        )
        click.echo(f"{package}: {found} of {len(own)}")


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


if __name__ == "__main__":
    main()
