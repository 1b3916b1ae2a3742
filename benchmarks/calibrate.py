"""Fits the nli judge's confidence on the NAME-tune.jsonl files in DATA, and stores the weights.

It is a logistic regression for each model, in which every set weighs the same. Labelled Chinese
claims are scarce and may hold no refuted one, so English ones make up half of what the multilingual
model is fitted on.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import click
import numpy

from benchmarks.labelled import labelled_sets
from benchmarks.scratch import scratch_installation
from engine.evidence.judges import calibration, nli
from engine.evidence.judges.calibration import Signs

Examples = Sequence[tuple[nli.Reading, bool]]

_BORROWED = 200  # rows of each English set, for the multilingual model
_SHRINKAGE = 2e-4
_NEWTON_STEPS = 25


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    with scratch_installation(DEEPTHINK_JUDGE="nli"):
        from deepthink_site.cli.checking import running_judge

        with running_judge() as judge:
            assert isinstance(judge, nli.EntailmentJudge)
            fitted = fit_all(judge, labelled_sets(data, "tune"))
    calibration.FILE.write_text(json.dumps(fitted, indent=2) + "\n")
    click.echo(calibration.FILE.read_text())


def fit_all(judge: nli.EntailmentJudge, sets: Mapping[str, list[dict[str, Any]]]) -> dict[str, Any]:
    from sessions_app.checks import Row

    examples = [
        [(nli.read(Row(**row).case), row["label"] == "supported") for row in rows]
        for rows in sets.values()
    ]
    english = [one for one in examples if _is_english(one)]
    chinese = [one for one in examples if not _is_english(one)]
    borrowed = [one[:: max(1, len(one) // _BORROWED)] for one in english]
    return {
        nli.ENGLISH: _fit(judge, nli.ENGLISH, [english]),
        nli.MULTILINGUAL: _fit(judge, nli.MULTILINGUAL, [chinese, borrowed]),
    }


def _is_english(examples: Examples) -> bool:
    return sum(reading.model == nli.ENGLISH for reading, _ in examples) > len(examples) / 2


def _fit(
    judge: nli.EntailmentJudge, model: str, languages: Sequence[Sequence[Examples]]
) -> dict[str, Any]:
    rows, truth, shares, unasked = [], [], [], []
    for sets in languages:
        for examples in sets:
            share = 1 / (len(languages) * len(sets) * len(examples))
            scores = judge.score([reading for reading, _ in examples], model)
            for (reading, supported), score in zip(examples, scores, strict=True):
                if score is None:
                    unasked.append((supported, share))
                    continue
                rows.append([1.0, *reading.signs(score)])
                truth.append(supported)
                shares.append(share)
    intercept, *weights = (round(weight, 3) for weight in _logistic(rows, truth, shares))
    return {
        "intercept": intercept,
        "weights": Signs(*weights)._asdict(),
        "unasked": round(fmean(*zip(*unasked, strict=True)), 3),
    }


def _logistic(rows: list[list[float]], truth: list[bool], shares: list[float]) -> list[float]:
    x, y, share = numpy.array(rows), numpy.array(truth), numpy.array(shares)
    weights = numpy.zeros(x.shape[1])
    shrink = numpy.diag([0.0] + [_SHRINKAGE] * (len(weights) - 1))
    for _ in range(_NEWTON_STEPS):
        p = 1 / (1 + numpy.exp(-x @ weights))
        slope = x.T @ (share * (p - y)) + shrink @ weights
        weights -= numpy.linalg.solve((x.T * (share * p * (1 - p))) @ x + shrink, slope)
    return list(map(float, weights))


if __name__ == "__main__":
    main()
