"""Scores the main text of web pages, beside trafilatura's own extraction.

FOLDER holds the pages and a labels.jsonl, with a `file` on each line, the strings that its main
text holds (`with`) and those that it does not (`without`), as in trafilatura's evaluation set.
"""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import trafilatura

from engine.backends.pages.formats import read_reply
from engine.errors import Unreadable


def _ours(page: bytes) -> str:
    try:
        return read_reply("text/html", page).text
    except Unreadable:
        return ""


_READERS: dict[str, Callable[[bytes], str | None]] = {
    "deepthink": _ours,
    "trafilatura": lambda page: trafilatura.extract(page, include_comments=False),
    "trafilatura, favouring recall": lambda page: trafilatura.extract(
        page, include_comments=False, favor_recall=True
    ),
}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    lines = (folder / "labels.jsonl").read_text("utf-8").splitlines()
    labels = [json.loads(line) for line in lines]
    pages = [(folder / label["file"]).read_bytes() for label in labels]
    click.echo("| reader | precision | recall | F1 | lost all | lost part | kept boilerplate | s |")
    for name, read in _READERS.items():
        started = time.process_time()
        texts = [read(page) or "" for page in pages]
        click.echo(f"| {name} | {_scores(texts, labels)} | {time.process_time() - started:.1f} |")


def _scores(texts: list[str], labels: list[dict[str, Any]]) -> str:
    """Precision and recall count strings, and the rest count pages."""
    pairs = list(zip(texts, labels, strict=True))
    found = [_held(text, label["with"]) for text, label in pairs]
    stray = [_held(text, label["without"]) for text, label in pairs]
    wanted = [len(label["with"]) for label in labels]
    precision, recall = sum(found) / (sum(found) + sum(stray)), sum(found) / sum(wanted)
    f1 = 2 * precision * recall / (precision + recall)
    lost_all = sum(0 == has < wants for has, wants in zip(found, wanted, strict=True))
    lost_part = sum(0 < has < wants for has, wants in zip(found, wanted, strict=True))
    pages = f"{lost_all} | {lost_part} | {sum(map(bool, stray))}"
    return f"{precision:.3f} | {recall:.3f} | {f1:.3f} | {pages}"


def _held(text: str, strings: list[str]) -> int:
    spaced = " ".join(text.split())
    return sum(" ".join(string.split()) in spaced for string in strings)


if __name__ == "__main__":
    main()
