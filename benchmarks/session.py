"""Runs one session on GOAL over DOCS with the configured model, and prints what it cost.

The report goes to standard output, the plan and the figures to standard error.
Memory is the sum of all its processes' resident sizes, which counts shared pages many times.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import psutil

from benchmarks.command import COMMAND, family
from benchmarks.scratch import scratch_installation
from benchmarks.websites import searchable_web
from engine.backends.local.client import ModelProcess
from engine.errors import Hiccup


@click.command(help=__doc__)
@click.argument("goal")
@click.argument("docs", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--web", is_flag=True, help="Serve DOCS on loopback, and research them as web sites.")
@click.option("--depth", default="quick", show_default=True)
def main(goal: str, docs: Sequence[Path], web: bool, depth: str) -> None:
    command = [COMMAND, goal]
    command += [] if web else [f"--docs={folder}" for folder in docs]
    with (
        searchable_web(docs if web else []) as variables,
        scratch_installation(**variables),
        tempfile.TemporaryFile() as output,
    ):
        started, peak, busy = time.monotonic(), 0, 0.0
        run = subprocess.Popen([*command, "--depth", depth, "--auto", "--json"], stdout=output)
        while run.poll() is None:
            peak = max(peak, _memory(run.pid))
            busy = max(busy, _inside_models(run.pid))
            time.sleep(1)
        if run.returncode:
            sys.exit(run.returncode)
        output.seek(0)
        result = json.load(output)
        click.echo(result["report"])
        click.echo(json.dumps(result["plan"], indent=1), err=True)
        minutes = (time.monotonic() - started) / 60
        click.echo(
            f"{_figures(result)}, {minutes:.1f} min, peak memory {peak / 1e9:.2f} GB", err=True
        )
        if busy:
            click.echo(f"{60 * minutes / busy:.2f} times the time in local models", err=True)
        click.echo(f"Estimated: {result['estimate']}", err=True)


def _memory(pid: int) -> int:
    with suppress(psutil.Error):  # a process may end while it is counted
        return sum(process.memory_info().rss for process in family(psutil.Process(pid)))
    return 0


def _inside_models(pid: int) -> float:
    """Without loading them. It asks the model process, if there is one."""
    with suppress(psutil.Error, Hiccup):
        for child in (one for one in psutil.Process(pid).children() if "models" in one.cmdline()):
            key = child.environ()["DEEPTHINK_MODEL_PROCESS_KEY"]
            for own in (one for one in child.net_connections() if one.status == psutil.CONN_LISTEN):
                url = f"http://127.0.0.1:{own.laddr[-1]}"
                return ModelProcess(url, key, lambda *_: None).busy_seconds()
    return 0


def _figures(result: dict[str, Any]) -> str:
    from sessions_app.models import LLMCall, Sentence

    prose = LLMCall.objects.filter(position__regex="^(section|answer)")
    confirmed = {claim["text"] for claim in result["claims"] if claim["verdict"] == "confirmed"}
    usage, passing = result["usage"], Counter(Sentence.objects.values_list("passing", flat=True))
    disputed = sum(claim["verdict"] == "disputed" for claim in result["claims"])
    return (
        f"{len(confirmed)} distinct confirmed of {len(result['claims'])} claims, "
        f"{usage['calls']} calls, {usage['prompt_tokens']:,} tokens read, "
        f"{usage['completion_tokens']:,} written "
        f"({sum(call.completion_tokens for call in prose):,} for the report), "
        f"{usage['tokens_per_confirmed_claim']} tokens per confirmed claim, "
        f"{disputed} disputed, sentences at the gate: {dict(passing)}"
    )


if __name__ == "__main__":
    main()
