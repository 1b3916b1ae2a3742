"""A session at a glance: each task against the independent sources, and over its cycles."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import PurePath

from django.db.models import Count, Min, Q

from engine.values import Ruling, Stance, Verdict
from sessions_app.models import Cycle, Evidence, Session, Task

_MOST_COLUMNS = 8


@dataclass(frozen=True)
class Cell:
    """Counts of claims."""

    confirmed: int
    contradicted: int


@dataclass(frozen=True)
class Line:
    task: Task
    cells: list[Cell]
    publishers: int
    """All that confirm any of its claims, with a column or not."""
    confidences: list[float]
    """Before the first cycle, and after each."""

    @property
    def points(self) -> str:
        """For an SVG polyline in a square of 100."""
        gaps = len(self.confidences) - 1
        return " ".join(
            f"{100 * n / gaps:.0f},{100 * (1 - one):.0f}" for n, one in enumerate(self.confidences)
        )


@dataclass(frozen=True)
class Picture:
    publishers: list[str]
    lines: list[Line]


def picture_of(session: Session) -> Picture:
    counts: Counter[tuple[int, str, str]] = Counter()
    weights: Counter[str] = Counter()
    names = {}
    for task, publisher, stance, claims, title in _counted(session):
        counts[task, publisher, stance] = claims
        weights[publisher] += claims
        names[publisher] = title if publisher.startswith("#") else PurePath(publisher).name
    shown = [publisher for publisher, _ in weights.most_common(_MOST_COLUMNS)]
    backers = Counter(task for task, _, stance in counts if stance == Stance.SUPPORTS)
    confidences = _confidences(session)

    def line(task: Task) -> Line:
        cells = [Cell(*(counts[task.pk, one, stance] for stance in Stance)) for one in shown]
        return Line(task, cells, backers[task.pk], confidences[task.pk])

    tasks = session.tasks.filter(skipped=False)
    return Picture([names[one] for one in shown], list(map(line, tasks)))


def _counted(session: Session) -> list[tuple[int, str, str, int, str]]:
    telling = Q(claim__verdict=Verdict.CONFIRMED) | Q(stance=Stance.CONTRADICTS)
    quotes = Evidence.objects.filter(
        telling, claim__task__session=session, claim__task__skipped=False
    )
    return list(
        quotes.exclude(claim__ruling=Ruling.REJECTED)
        .values_list("claim__task", "source__publisher", "stance")
        .annotate(claims=Count("claim", distinct=True), title=Min("source__title"))
        .order_by("source__publisher")
    )


def _confidences(session: Session) -> dict[int, list[float]]:
    by_task: dict[int, list[float]] = defaultdict(list)
    cycles = Cycle.objects.filter(task__session=session)
    for task, before, after in cycles.values_list("task", "before", "after"):
        by_task[task] += [after] if by_task[task] else [before, after]
    return by_task
