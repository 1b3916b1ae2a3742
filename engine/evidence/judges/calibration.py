"""Turns what an entailment model says into the probability that a statement is supported.

`python -m benchmarks.calibrate` fits the weights, one set for each model, and writes them to
calibration.json.
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine.ports import Entailment

FILE = Path(__file__).with_name("calibration.json")

_SURE = 1e-5
_USUAL_TOKENS = 100


class Signs(NamedTuple):
    entailment: float
    """As log-odds."""
    contradiction: float
    overlap: float
    """The share of the statement's words and figures that the quotes hold."""
    objection: float
    length: float
    """Of the quotes. Given more to read, a model finds support that is not there."""
    entailment_at_length: float


def signs(score: Entailment, overlap: float, objected: bool, tokens: int) -> Signs:
    entails = min(max(score.entails, _SURE), 1 - _SURE)
    odds, length = math.log(entails / (1 - entails)), math.log(max(tokens, 10) / _USUAL_TOKENS)
    return Signs(odds, score.contradicts, overlap, objected, length, odds * length)


@dataclass(frozen=True)
class Calibration:
    intercept: float
    weights: Signs
    unasked: float
    """For a statement that shares too few words with its evidence to be put to the model."""

    def __call__(self, seen: Signs) -> float:
        odds = self.intercept + sum(w * sign for w, sign in zip(self.weights, seen, strict=True))
        return 1 / (1 + math.exp(-odds))


@cache
def calibration(name: str) -> Calibration:
    fitted = json.loads(FILE.read_bytes())[name]
    return Calibration(fitted["intercept"], Signs(**fitted["weights"]), fitted["unasked"])
