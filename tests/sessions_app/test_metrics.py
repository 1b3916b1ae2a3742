from datetime import timedelta

import pytest
from django.utils import timezone

from sessions_app.models import LLMCall, SearchCall, Session
from sessions_app.selectors.pictures import picture_of
from tests.samples import RETENTION


def test_the_figures_are_those_of_the_stored_work_on_the_day_that_it_began(owner, start, work):
    session = work(start())
    Session.objects.update(created_at=timezone.now() - timedelta(days=2))
    first, second = session.tasks.all()
    first.cycles.update(before=0.2, after=0.6, quality=0.5, tokens=100, retrievals=2)
    second.cycles.update(before=0.5, after=0.7, quality=0.9, tokens=50, retrievals=1)
    session.tasks.filter(pk=first.pk).update(stop_reason="timeout")
    session.tasks.filter(pk=second.pk).update(stop_reason="quality_met")
    LLMCall.objects.update(dollars=0.01)
    metrics = owner.api.call("GET", "metrics?days=7").json()
    assert metrics["total"] == {
        "sessions": 1,
        "thinking_tokens": 150,
        "cycles_per_task": 1,
        "confidence_gain": 0.3,
        "quality": 0.7,
        "searches": SearchCall.objects.count(),
        "context_retrievals": 3,
        "early_stops": 1,
        "timeouts": 1,
        "dollars": pytest.approx(LLMCall.objects.count() / 100),
    }
    assert [day["sessions"] for day in metrics["days"]] == [0, 0, 0, 0, 1, 0, 0]
    assert owner.api.call("GET", "metrics?days=2").json()["total"]["dollars"] is None


def test_staff_see_everyone_s_only_when_they_ask(root, start):
    start()
    totals = [
        root.api.call("GET", f"metrics{query}").json()["total"] for query in ("", "?everyone=1")
    ]
    assert [total["sessions"] for total in totals] == [0, 1]


def test_the_picture_counts_what_each_publisher_confirms_and_contradicts(start, work, docs):
    (docs / "notes.md").write_text(RETENTION.replace("7", "30"))
    picture = picture_of(session := work(start()))
    line = picture.lines[0]
    claims = line.task.claims
    assert (
        0 < sum(cell.confirmed for cell in line.cells) == claims.filter(verdict="confirmed").count()
    )
    assert (
        sum(cell.contradicted for cell in line.cells)
        == claims.filter(verdict="disputed").count()
        > 0
    )
    assert line.confidences == [line.task.cycles.get().before, line.task.cycles.get().after]
    assert len(picture.lines) == session.tasks.count()
