"""How soon the command answers, and how soon it first calls the model. Medians of five runs."""

import os
import time
from collections.abc import Callable
from statistics import median

import click

from benchmarks.clock import seconds
from benchmarks.command import run, running
from benchmarks.loopback import SlowModel
from benchmarks.scratch import scratch_installation

_RUNS = 5
_GOAL = "How does Deepthink resume a session?"


@click.command(help=__doc__)
def main() -> None:
    server = SlowModel(0, [_GOAL], 1)
    with scratch_installation(OPENAI_BASE_URL=server.url) as folder:
        from django.conf import settings

        def first_call() -> float:
            os.environ["DEEPTHINK_HOME"] = str(folder / f"new-{time.time()}")
            began = time.time()
            with running(_GOAL, "--auto", "--docs", str(settings.MANUAL)):
                while not (calls := [start for start, _ in server.calls if start > began]):
                    time.sleep(0.1)
            return min(calls) - began

        _show("--help", lambda: seconds(lambda: run("--help")))
        _show("--list", lambda: seconds(lambda: run("--list")))
        _show("first call, on a new state folder and this manual", first_call)


def _show(name: str, measure: Callable[[], float]) -> None:
    click.echo(f"{name}: {median(measure() for _ in range(_RUNS)):.2f} s")


if __name__ == "__main__":
    main()
