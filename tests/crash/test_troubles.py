"""Troubles that are not random: each has an outcome of its own."""

import resource
import time

import pytest

from tests.crash import ledger
from tests.crash.rig import Rig
from tests.processes import Installation, kill, wait_for
from tests.samples import GOAL, ON_DISK
from tests.services import Postgres

pytestmark = pytest.mark.crash


def ended(rig, session):
    wait_for(lambda: rig.statuses()[session] != "running")
    return rig.api.get(f"sessions/{session}").json()


def test_a_job_that_always_kills_its_worker_fails_its_task_and_no_other(one_machine):
    rig, deaths = one_machine, []

    def poison(asked):
        if (asked.model, asked.name) == ("session-0", "critique") and "deliver" in asked.prompt:
            [(job,)] = rig.rows(
                "SELECT job.id FROM sessions_app_job job JOIN sessions_app_task task"
                " ON task.id = task_id WHERE kind = 'critique' AND topic LIKE '%deliver%'"
                " AND job.session_id = ?",
                poisoned,
            )
            deaths.append(job)
            kill(rig.busy_workers()[job])

    rig.model.mood = poison
    poisoned, other = rig.begin(), rig.begin()
    session = ended(rig, poisoned)
    [cause] = filter(None, (task["error"] for task in session["tasks"]))
    assert "died 3 times" in cause
    assert "It was killed" in cause
    assert len(deaths) in (3, 4)  # the first try may have stored something
    assert (session["status"], ON_DISK in session["report"]) == ("completed", True)
    assert {task["phase"] for task in ended(rig, other)["tasks"]} == {"synthesized"}


def test_cancelling_hangs_up_within_two_seconds_and_asks_no_more(tmp_path, moody):
    with Rig(tmp_path, moody, DEEPTHINK_MODEL_TIMEOUT="60") as rig:
        moody.mood = lambda asked: "hang" if asked.name == "judge" else None
        session = rig.begin()
        wait_for(lambda: any(asked.name == "judge" for asked in moody.asked))
        rig.api.post(f"sessions/{session}/cancel").raise_for_status()
        time.sleep(2)
        asked = list(moody.asked)
        assert all(one.ended for one in asked)
        moody.mood = lambda asked: None
        assert ended(rig, rig.begin())["status"] == "completed"
        assert [one for one in moody.asked if one.model == "session-0"] == asked


def test_the_limit_on_calls_holds_across_machines(tmp_path, moody):
    with Postgres() as postgres, Rig(tmp_path, moody, postgres, DEEPTHINK_MAX_CALLS="3") as rig:
        sessions = [rig.begin() for _ in range(3)]
        assert {ended(rig, session)["status"] for session in sessions} == {"completed"}
        workers = rig.rows("SELECT DISTINCT worker FROM sessions_app_job")
        assert ledger.paid_in_vain(rig) == []
    assert len({name.partition(":")[0] for (name,) in workers}) == 2
    moments = [one.began for one in moody.asked]
    assert max(sum(one.began <= at < one.ended for one in moody.asked) for at in moments) == 3


def test_health_follows_the_database_and_the_workers(several):
    several.postgres.kill()
    assert several.health() == 503
    several.postgres.start()
    wait_for(lambda: several.health() == 200)
    kill(*several.supervisors[1:])
    wait_for(lambda: several.health() == 503, seconds=15)
    del several.supervisors[1:]


def test_a_full_disk_is_named_and_the_session_resumes(tmp_path, model_server, docs):
    deepthink = Installation(
        tmp_path / "home",
        DATABASE_URL="",
        OPENAI_BASE_URL=model_server.url,
        DEEPTHINK_MODEL="scripted",
    )
    run = deepthink.start(GOAL, "--docs", docs, "--auto", "--depth", "quick")

    def fill_the_disk(prompt):
        """No file can grow any more."""
        for process in (run, *run.children(recursive=True)):
            process.rlimit(resource.RLIMIT_FSIZE, (1, 1))

    model_server.script.lines["critique"] = [fill_the_disk]
    _, said = run.communicate(timeout=60)
    assert (run.returncode, "Traceback" in said) == (1, False)
    assert "The disk is full" in said.splitlines()[-1]

    [session] = deepthink.json("--list")
    assert ON_DISK in deepthink.json("--resume", session["id"])["report"]
    drafts = model_server.script.asked("draft")
    assert len(drafts) == len(set(drafts))
