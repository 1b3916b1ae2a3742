"""Labelled claims, and the measures by which verdicts are scored against them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import click

_BINS = 10


def labelled_sets(folder: Path, split: str) -> dict[str, list[dict[str, Any]]]:
    """Rows as for `deepthink check`, each with a "label", by the name of their set."""
    files = sorted(folder.glob(f"*-{split}.jsonl"))
    if not files:
        raise click.UsageError(f"{folder} holds no NAME-{split}.jsonl.")
    return {
        file.stem.removesuffix(f"-{split}"): list(map(json.loads, file.read_bytes().splitlines()))
        for file in files
    }


@dataclass(frozen=True)
class Outcome:
    supported: bool
    verdict: str
    confidence: float


class Measures(NamedTuple):
    balanced: float
    auroc: float
    precision: float
    recall: float
    true_disputed: float
    calibration: float

    def __str__(self) -> str:
        return "".join(f"{100 * share:11.1f}" for share in self[:-1]) + f"{self.calibration:12.3f}"


def measure(outcomes: Sequence[Outcome]) -> Measures:
    true = [one for one in outcomes if one.supported]
    false = [one for one in outcomes if not one.supported]
    confirmed = [one for one in outcomes if one.verdict == "confirmed"]
    bins: dict[int, float] = dict.fromkeys(range(_BINS), 0.0)
    for one in outcomes:
        bins[min(_BINS - 1, int(one.confidence * _BINS))] += one.confidence - one.supported
    return Measures(
        balanced=(
            fmean(t.confidence >= 0.5 for t in true) + fmean(f.confidence < 0.5 for f in false)
        )
        / 2,
        auroc=fmean(
            (t.confidence > f.confidence) + (t.confidence == f.confidence) / 2
            for t in true
            for f in false
        ),
        precision=fmean(one.supported for one in confirmed) if confirmed else 0.0,
        recall=fmean(one.verdict == "confirmed" for one in true),
        true_disputed=fmean(one.verdict == "disputed" for one in true),
        calibration=sum(map(abs, bins.values())) / len(outcomes),
    )


def mean(measures: Sequence[Measures]) -> Measures:
    return Measures(*map(fmean, zip(*measures, strict=True)))
