"""Two judges, of whom either can withhold a confirmation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.ports import Case, Judge
from engine.values import Assessment, Verdict


@dataclass(frozen=True)
class BothJudges:
    first: Judge
    second: Judge

    def judge(self, position: str, cases: Sequence[Case]) -> list[Assessment]:
        views = (self.first.judge(position, cases), self.second.judge(position, cases))
        return [_together(*pair) for pair in zip(*views, strict=True)]


def _together(first: Assessment, second: Assessment) -> Assessment:
    if unchecked := [view for view in (first, second) if view.verdict is Verdict.UNCHECKED]:
        return unchecked[0]
    warier = min(first, second, key=lambda view: view.confidence)
    if first.verdict is second.verdict:
        return replace(warier, calibrated=False)
    return Assessment(Verdict.UNVERIFIED, warier.confidence, reason="the two judges disagree")
