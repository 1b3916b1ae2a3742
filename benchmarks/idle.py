"""What a server with a remote model uses while it waits, when new and after a few sessions."""

import time

import click
import psutil

from benchmarks.command import family, serving
from benchmarks.load import research
from benchmarks.loopback import SlowModel
from benchmarks.overlap import QUESTIONS
from benchmarks.scratch import scratch_installation

_SETTLING_SECONDS, _REST_SECONDS, _SECONDS = 5, 30, 15


@click.command(help=__doc__)
@click.argument("docs", type=click.Path(exists=True))
def main(docs: str) -> None:
    model = SlowModel(0.05, QUESTIONS, 1)
    with scratch_installation(OPENAI_BASE_URL=model.url), serving() as (server, _):
        click.echo(f"new: {_use(server)}")
        research(docs, 3, "quick")
        time.sleep(_REST_SECONDS)
        click.echo(f"after three sessions: {_use(server)}")


def _use(server: psutil.Process) -> str:
    time.sleep(_SETTLING_SECONDS)
    processes = family(server)
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    time.sleep(_SECONDS)
    used = sum(sum(process.cpu_times()[:2]) for process in processes) - before
    sizes = [round(process.memory_full_info().pss / 1e6) for process in processes]
    return f"{used / _SECONDS:.1%} of a core, and {sum(sizes)} MB in processes of {sizes}"


if __name__ == "__main__":
    main()
