"""The metrics, each as a figure and a small chart."""

from dataclasses import dataclass
from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from sessions_app.selectors.metrics import Metrics, metrics_for
from sessions_app.views.security import user_of

_PERIODS = ("7", "30", "90", "365")
_HEIGHT = 40


@dataclass(frozen=True)
class Bar:
    day: date
    value: float
    place: int
    height: int

    @property
    def top(self) -> int:
        return _HEIGHT - self.height


def page(request: HttpRequest) -> HttpResponse:
    days = typed if (typed := request.GET.get("days", "")) in _PERIODS else "30"
    metrics = metrics_for(user_of(request), int(days), request.GET.get("whose") == "everyone")
    context = {
        "periods": _PERIODS,
        "days": days,
        "tiles": [(name, total, _bars(metrics, name)) for name, total in metrics.total.items()],
        "rows": [(day, one) for day, one in reversed(metrics.days.items()) if one["sessions"]],
    }
    return render(request, "metrics.html", context)


def _bars(metrics: Metrics, name: str) -> list[Bar]:
    values = [(day, figures[name] or 0) for day, figures in metrics.days.items()]
    most = max(value for _, value in values)
    return [
        Bar(day, value, place, max(1, round(_HEIGHT * value / most)))
        for place, (day, value) in enumerate(values)
        if value > 0
    ]
