from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from engine.errors import Hiccup, Outage
from sessions_app.actions import leases, recovery
from sessions_app.actions.sessions import pause_session, resume_session
from sessions_app.jobs import runner
from sessions_app.models import Claim, Job, JobState, Memory, Session, Step
from sessions_app.queue import SERVER_QUEUE
from tests.samples import ON_DISK, SPEED

LONG_AGO = timezone.now() - timedelta(hours=1)


class Killed(BaseException):
    """Gets past every handler, as kill -9 does."""


def reclaim():
    Job.objects.update(lease_until=LONG_AGO)
    recovery.sweep(SERVER_QUEUE)


@pytest.mark.parametrize(
    "call", ["brief", "plan", "anchor", "draft", "judge", "gaps", "critique", "section", "answer"]
)
def test_a_job_killed_during_any_call_pays_for_nothing_twice(start, work, llm, call):
    undisturbed = work(start())
    calls = len(llm.prompts)
    Claim.objects.update(cross_checked=False)  # or the next session would reuse these verdicts
    Memory.objects.all().delete()
    llm.prompts.clear()
    llm.lines[call] = [Killed()]
    session = start()
    with pytest.raises(Killed):
        work(session)
    reclaim()
    assert work(session).report == undisturbed.report
    assert len(llm.prompts) == calls + 1
    steps = Step.objects.filter(job__session=session).count()
    assert steps == Step.objects.filter(job__session=undisturbed).count()
    assert [e.number for e in session.events.all()] == list(range(1, session.last_event + 1))


def test_a_rerun_replays_its_searches_even_if_the_documents_have_changed(start, work, llm, docs):
    llm.lines["judge"] = [Killed()]
    session = start()
    with pytest.raises(Killed):
        work(session)
    (docs / "storage.md").write_text("Lantern stores messages in memory.")
    work(start("How are backups taken?"), jobs=1000)
    reclaim()
    assert ON_DISK in work(session).report


def test_a_second_delivery_of_finished_work_does_nothing(start, work, llm):
    session, calls = work(start()), len(llm.prompts)
    for _ in session.jobs.all():
        runner.run_next()
    assert (len(llm.prompts), Claim.objects.count()) == (calls, 3)


def test_a_worker_that_lost_its_lease_cannot_save(start):
    start()
    slow = leases.claim_next(SERVER_QUEUE)
    reclaim()
    fast = leases.claim_next(SERVER_QUEUE)
    saved = []
    leases.finish(slow, lambda: saved.append("slow"))
    leases.finish(fast, lambda: saved.append("fast"))
    assert saved == ["fast"]


def test_a_lost_message_is_sent_again(start, work):
    session = start()
    OrmQ.objects.all().delete()
    Job.objects.update(queued_at=LONG_AGO)
    recovery.sweep(SERVER_QUEUE)
    assert work(session).status == "completed"


def test_the_server_s_workers_leave_a_terminal_s_session_alone(start, work):
    session = start()
    Session.objects.update(queue="terminal-1")
    assert work(session).jobs.get().state == JobState.QUEUED


def test_a_session_whose_terminal_was_killed_shows_as_paused(start):
    session = start()
    Session.objects.update(queue="terminal-1")
    recovery.pause_orphans()
    session.refresh_from_db()
    assert (session.status, session.error) == ("paused", recovery.NO_RUNNER)


def test_the_server_takes_up_what_it_was_stopped_in(start, work):
    session = start()
    recovery.sign_off(SERVER_QUEUE, "first", recovery.SERVER_STOPPED)
    assert work(session).status == "paused"
    recovery.sign_on(SERVER_QUEUE, "second")
    assert work(session).status == "completed"


def test_a_job_that_always_kills_its_worker_fails_alone(start, work, llm, apart):
    llm.lines["draft"] = lambda prompt: Killed() if "how fast" in prompt else None
    session = start()
    for _ in range(4):  # the first stores its searches
        with pytest.raises(Killed):
            work(session)
        reclaim()
    report = work(session).report
    assert ON_DISK in report
    assert "worker died 3 times" in report


def test_a_thread_that_raises_is_a_gap_in_the_report(start, work, llm, apart):
    llm.lines["draft"] = lambda prompt: KeyError("x") if "how fast" in prompt else apart(prompt)
    session = work(start())
    assert session.status == "completed"
    assert (ON_DISK in session.report, SPEED in session.report) == (True, False)
    assert "Internal error in generate" in session.report


def test_a_passing_failure_is_retried(start, work, llm):
    llm.lines["brief"] = [Hiccup("Busy."), Hiccup("Busy.")]
    assert work(start()).status == "completed"


@pytest.mark.parametrize(("failure", "tries"), [(Outage("No credit."), 1), (Hiccup("Down."), 4)])
def test_an_outage_pauses_the_session_until_it_is_resumed(start, work, llm, failure, tries):
    llm.lines["critique"] = failure
    session = work(start())
    assert (session.status, session.error) == ("paused", str(failure))
    assert len(llm.asked("critique")) == tries
    llm.lines.clear()
    resume_session(session.pk, SERVER_QUEUE)
    assert work(session).status == "completed"
    assert len(llm.asked("draft")) == len(set(llm.asked("draft")))


@pytest.mark.parametrize("call", ["brief", "draft"])
def test_unusable_replies_fail_the_session_and_are_not_replayed(start, work, llm, call):
    llm.lines[call] = "No."
    session = work(start())
    assert (session.status, session.report) == ("failed", "")
    llm.lines.clear()
    resume_session(session.pk, SERVER_QUEUE)
    assert SPEED in work(session).report


def test_a_pause_stops_the_spending_and_keeps_the_call_in_flight(start, work, llm):
    session = start()
    llm.lines["draft"] = [lambda prompt: pause_session(session.pk, "Paused.")]
    work(session)
    assert llm.prompts[-1][0] == "draft"
    resume_session(session.pk, SERVER_QUEUE)
    assert work(session).status == "completed"
    assert len(llm.asked("draft")) == len(set(llm.asked("draft")))


def test_a_judge_that_stays_down_pauses_the_session_with_its_claims_unchecked(start, work, llm):
    llm.lines["judge"] = Hiccup("Slow down.")
    session = work(start())
    assert (session.status, session.error) == ("paused", "Slow down.")
    assert set(Claim.objects.values_list("verdict", "reason")) == {("unchecked", "Slow down.")}
    llm.lines.clear()
    resume_session(session.pk, SERVER_QUEUE)
    assert f"{SPEED} [" in work(session).report


def test_what_a_task_confirmed_before_it_failed_is_reported_as_unfinished(start, work, llm, apart):
    llm.lines["critique"] = lambda prompt: RuntimeError("boom") if SPEED in prompt else None
    report = work(start()).report
    assert (f"{SPEED} [" in report, "This is unfinished" in report) == (True, True)
