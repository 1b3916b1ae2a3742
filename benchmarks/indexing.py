"""The cost of indexing FOLDER, against only extracting its text with the same readers."""

import statistics
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from benchmarks.clock import seconds
from benchmarks.scratch import scratch_installation
from engine.errors import Unreadable
from engine.sources.readers import read_document

RUNS = 5


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def main(folder: Path) -> None:
    with scratch_installation():
        from django.contrib.auth.models import User

        from sessions_app.actions.collections import add_folder
        from sessions_app.actions.library import refresh
        from sessions_app.library.files import files_of

        def extract() -> None:
            for file in files_of(collection):
                with suppress(Unreadable):
                    read_document(file.location, file.read())

        runs = []
        for run in range(RUNS):
            collection = add_folder(User.objects.create(username=f"run-{run}"), folder)
            index = partial(refresh, collection)
            runs.append((seconds(extract), seconds(index), seconds(index)))
        bare, first, again = map(statistics.median, zip(*runs, strict=True))
        click.echo(
            f"{collection.files.count():,} files, median of {RUNS}: extraction {bare:.2f} s, "
            f"indexing {first:.2f} s ({first / bare:.2f} times), again unchanged {again:.2f} s"
        )


if __name__ == "__main__":
    main()
