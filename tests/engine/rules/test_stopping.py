from dataclasses import replace

import pytest

from engine.appetite import EMBEDDED, hosted
from engine.options import Limits
from engine.rules.circles import LOOP, RESTATED, Link, circular
from engine.rules.stopping import Cycle, cycles_to_keep, limits_for, reckon
from engine.values import Depth

GOOD = Cycle(0.5, 0.6, quality=0.7, added=1, tokens=100, seconds=1)
FLAT = replace(GOOD, after=0.54)


@pytest.mark.parametrize(
    ("cycles", "reason"),
    [
        ([GOOD], None),
        ([replace(GOOD, after=0.95, quality=0)], "confidence_met"),
        ([replace(GOOD, after=0.85, quality=0.9)], "quality_met"),
        ([replace(GOOD, after=0.84, quality=1)], None),
        ([replace(GOOD, after=0.94, quality=0.89)], None),
        ([FLAT, FLAT, FLAT], "stalled"),
        ([FLAT, replace(GOOD, after=0.55), FLAT, FLAT], None),
        ([replace(GOOD, added=0)], "diminishing_returns"),
        ([replace(GOOD, added=0, closed=1)], None),
        ([GOOD] * 20, "max_iterations"),
        ([GOOD] * 19, None),
        ([replace(GOOD, tokens=5000)] * 2, "max_tokens"),
        ([replace(GOOD, reasoning_tokens=39_000)], None),
        ([replace(GOOD, reasoning_tokens=40_000)], "max_tokens"),
        ([replace(GOOD, seconds=150)] * 2, "timeout"),
    ],
)
def test_cycles_stop_for_a_reason(cycles, reason):
    assert reckon(cycles, Limits()).reason == reason


def test_it_returns_its_metrics():
    found = reckon([GOOD, FLAT], Limits())
    assert (found.cycles, found.confidence, found.stalls, found.tokens, found.seconds) == (
        2,
        0.54,
        1,
        200,
        2,
    )


def test_depth_and_the_model_scale_the_limits():
    assert limits_for(Limits(), Depth.QUICK, hosted(8000)).max_cycles == 1
    assert limits_for(Limits(), Depth.BALANCED, hosted(8000)) == Limits()
    assert limits_for(Limits(), Depth.BALANCED, EMBEDDED) == Limits(max_cycles=2, max_seconds=1200)


@pytest.mark.parametrize(
    ("confidences", "kept"), [((0.5, 0.8, 0.6), 1), ((0.5, 0.8, 0.78), 2), ((0.8, 0.6, 0.7), 0)]
)
def test_the_best_draft_is_kept_and_not_the_last(confidences, kept):
    first, second, third = confidences
    assert cycles_to_keep([Cycle(first, second), Cycle(second, third)], Limits()) == kept


def test_a_loop_or_a_restatement_is_cut_with_whatever_rests_on_it():
    links = {
        "a": Link("It is safe.", ["b"]),
        "b": Link("It never fails.", ["a"]),
        "c": Link("So we should adopt it.", ["a"]),
        "d": Link("The log is append-only.", ["given"]),
        "e": Link("Writes are sequential.", ["d"]),
        "f": Link("The log is append-only.", ["e"]),
    }
    assert circular(links) == {"a": LOOP, "b": LOOP, "c": "it rests on a circle", "f": RESTATED}
