"""Scores `deepthink check` with the nli judge on the NAME-report.jsonl files in DATA.

Rows are as for that command, with a "label" of supported, refuted or insufficient. The baseline
gives the three sentences that share most words with the claim to a base-size entailment model, one
row at a time, and takes a class whose probability reaches 0.5.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import click
import psutil

from benchmarks.labelled import Measures, Outcome, labelled_sets, mean, measure
from benchmarks.scratch import scratch_installation
from engine.evidence.judges.nli import MULTILINGUAL
from engine.language import is_chinese
from engine.text.sentences import sentences
from engine.text.terms import words

Rows = Sequence[dict[str, Any]]

_BASE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_COLUMNS = ("balanced", "AUROC", "precision", "recall", "disputed", " calibration", "claims/s")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--split", default="report", show_default=True)
@click.option("--baseline-every", default=1, help="Give the baseline every nth row, to save time.")
@click.option("--baseline/--no-baseline", "with_baseline", default=True, show_default=True)
def main(data: Path, split: str, baseline_every: int, with_baseline: bool) -> None:
    sets = labelled_sets(data, split)
    scores: dict[str, list[tuple[Measures, float]]] = defaultdict(list)
    judged: list[Outcome] = []
    click.echo(" " * 30 + "".join(f"{column:>11}" for column in _COLUMNS))
    with scratch_installation(DEEPTHINK_JUDGE="nli"):
        for name, rows in sets.items():
            if with_baseline:
                plain, plain_seconds = _timed(_baseline, rows[::baseline_every])
                plain_seconds *= len(rows) / len(plain)
                scores["baseline"].append((measure(plain), plain_seconds))
                _show(name, "baseline", measure(plain), len(rows) / plain_seconds)
            outcomes, seconds, memory = _deepthink(rows)
            judged += outcomes
            scores["deepthink"].append((measure(outcomes), seconds))
            size = f"  {memory / 1e9:.2f} GB"
            _show(name, "deepthink", measure(outcomes), len(rows) / seconds, size)
    for system, results in scores.items():
        speed = len(judged) / sum(seconds for _, seconds in results)
        _show("mean", system, mean([measures for measures, _ in results]), speed)
    for low in (0.1, 0.3, 0.5, 0.7, 0.9):
        if near := [one.supported for one in judged if low <= one.confidence < low + 0.2]:
            shown = f"{low:.1f} to {min(1, low + 0.2):.1f}"
            click.echo(f"confidence {shown}: {sum(near) / len(near):.0%} of {len(near)} supported")


def _show(name: str, system: str, measures: Measures, speed: float, more: str = "") -> None:
    click.echo(f"{name:20}{system:10}{measures}{speed:11.1f}{more}")


def _timed(system: Callable[[Rows], list[Outcome]], rows: Rows) -> tuple[list[Outcome], float]:
    system(rows[:8])  # loads the model
    started = time.monotonic()
    return system(rows), time.monotonic() - started


def _deepthink(rows: Rows) -> tuple[list[Outcome], float, int]:
    """With a model process of its own, so that its peak size is that of the models that it uses."""
    from deepthink_site.cli.checking import running_judge
    from sessions_app.checks import Row, check_rows

    with running_judge() as judge:

        def system(rows: Rows) -> list[Outcome]:
            results = check_rows(judge, [Row(**row) for row in rows])
            return [
                Outcome(row["label"] == "supported", result["verdict"], result["confidence"])
                for row, result in zip(rows, results, strict=True)
            ]

        outcomes, seconds = _timed(system, rows)
        return outcomes, seconds, sum(map(_peak_bytes, psutil.Process().children()))


def _peak_bytes(process: psutil.Process) -> int:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def _baseline(rows: Rows) -> list[Outcome]:
    outcomes = []
    for row in rows:
        claim, wanted = row["claim"], set(words(row["claim"]))
        found = [sentence for one in row["evidence"] for sentence in sentences(one["text"])]
        best = sorted(range(len(found)), key=lambda n: -len(wanted & set(words(found[n]))))[:3]
        pair = {"text": " ".join(found[n] for n in sorted(best)), "text_pair": claim}
        scored = _classifier(MULTILINGUAL if is_chinese(claim) else _BASE)(pair)
        odds = {one["label"]: one["score"] for one in scored}
        taken = {"entailment": "confirmed", "contradiction": "disputed"}
        verdict = next((taken[label] for label in taken if odds[label] >= 0.5), "unverified")
        outcomes.append(Outcome(row["label"] == "supported", verdict, odds["entailment"]))
    return outcomes


@cache
def _classifier(name: str) -> Any:
    import transformers

    transformers.logging.disable_progress_bar()
    return transformers.pipeline(
        "text-classification", name, dtype="float32", top_k=None, truncation=True, max_length=512
    )


if __name__ == "__main__":
    main()
