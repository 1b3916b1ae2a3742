"""What thinking has cost and gained. All that a session did counts on the day that it began."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from engine.rules.stopping import Reason
from sessions_app.models import Cycle, LLMCall, SearchCall, Session, Task
from sessions_app.selectors.access import require_staff, sessions_of

_EARLY = (Reason.CONFIDENCE_MET, Reason.QUALITY_MET, Reason.STALLED, Reason.DIMINISHING_RETURNS)

Figures = dict[str, float | None]


@dataclass(frozen=True)
class Metrics:
    total: Figures
    days: dict[date, Figures]


def metrics_for(user: User, days: int, everyone: bool) -> Metrics:
    if everyone:
        require_staff(user)
    period = [timezone.localdate() - timedelta(days=back) for back in reversed(range(days))]
    sessions = Session.objects.all() if everyone else sessions_of(user)
    start, end = (_midnight(day) for day in (period[0], period[-1] + timedelta(days=1)))
    sums = _sums(sessions.filter(created_at__gte=start, created_at__lt=end))
    total: Counter[str] = Counter()
    for day in sums.values():
        total.update(day)
    return Metrics(_figures(total), {day: _figures(sums[day]) for day in period})


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def _sums(sessions: QuerySet[Session]) -> dict[date, Counter[str]]:
    sums: dict[date, Counter[str]] = defaultdict(Counter)

    def add(rows: QuerySet[Any], to_session: str, **columns: Any) -> None:
        own = rows.filter(**{f"{to_session}pk__in": sessions}).order_by()
        # Not by day in SQL, for which SQLite would call Python on every row.
        for row in own.values(began=F(f"{to_session}created_at")).annotate(**columns):
            day = timezone.localdate(row.pop("began"))
            sums[day].update({name: n for name, n in row.items() if n is not None})

    add(Session.objects.all(), "", sessions=Count("pk"))
    add(
        Cycle.objects.all(),
        "task__session__",
        cycles=Count("pk"),
        tasks=Count("task", distinct=True),
        thought=Sum("tokens"),
        gain=Sum(F("after") - F("before")),
        scored=Sum("quality"),
        retrieved=Sum("retrievals"),
    )
    add(
        Task.objects.all(),
        "session__",
        early=Count("pk", filter=Q(stop_reason__in=_EARLY)),
        late=Count("pk", filter=Q(stop_reason=Reason.TIMEOUT)),
    )
    add(SearchCall.objects.all(), "job__session__", searches=Count("pk"))
    add(LLMCall.objects.all(), "job__session__", cost=Sum("dollars"))
    return sums


def _figures(sums: Counter[str]) -> Figures:
    """None stands for a mean of nothing, or a cost whose price is unknown."""

    def mean(name: str, over: str) -> float | None:
        return round(sums[name] / sums[over], 3) if sums[over] else None

    return {
        "sessions": sums["sessions"],
        "thinking_tokens": sums["thought"],
        "cycles_per_task": mean("cycles", "tasks"),
        "confidence_gain": mean("gain", "tasks"),
        "quality": mean("scored", "cycles"),
        "searches": sums["searches"],
        "context_retrievals": sums["retrieved"],
        "early_stops": sums["early"],
        "timeouts": sums["late"],
        "dollars": round(sums["cost"], 4) if "cost" in sums else None,
    }
