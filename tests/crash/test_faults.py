"""Faults at random moments. `--rounds` says how often each kind strikes, and `--seed` when."""

import random
import time

import pytest

from tests.crash import faults, ledger
from tests.crash.rig import Rig
from tests.processes import wait_for

RECLAIM_SECONDS = 15
# A third death at the same point rightly fails a job.
_NEAR_DEATH = "SELECT 1 FROM sessions_app_job WHERE deaths >= 2 AND state <> 'done'"


@pytest.fixture
def storm(request, capsys):
    """Strikes while sessions run, and waits for them to end."""
    rng = random.Random(request.config.getoption("seed"))

    def rage(rig, kinds, calm=2, patience=120):
        deck = kinds * request.config.getoption("rounds")
        rng.shuffle(deck)
        waits = {}
        for fault in deck:
            rig.busy_until(lambda: not rig.rows(_NEAR_DEATH))
            time.sleep(rng.uniform(0, calm))
            waits.setdefault(fault.__name__, []).append(_strike(rig, fault, rng))
        wait_for(lambda: "running" not in rig.statuses().values(), patience)
        with capsys.disabled():
            print(f"\n{len(deck)} faults in {len(rig.statuses())} sessions. Slowest reclaim:")
            print(", ".join(f"{name} {max(waits[name]):.1f} s" for name in sorted(waits)))
        assert set(rig.statuses().values()) == {"completed"}
        assert max(map(max, waits.values())) <= RECLAIM_SECONDS

    return rage


def _strike(rig, fault, rng):
    """The seconds until no job is held by a worker that the fault has hit."""
    rig.busy_until(rig.busy_workers)
    began = time.monotonic()
    end = fault(rig, rng)
    seconds = 0
    if fault is faults.kill_everything:  # nothing can be reclaimed until something runs again
        began = time.monotonic()
    if rig.stranded_jobs():
        wait_for(lambda: not rig.stranded_jobs())
        seconds = time.monotonic() - began
    if end:
        end()
    return seconds


@pytest.mark.crash
@pytest.mark.parametrize(
    ("place", "kinds"), [("one_machine", faults.ON_ONE_MACHINE), ("several", faults.ON_SEVERAL)]
)
def test_sessions_end_as_if_nothing_had_happened(request, storm, place, kinds):
    rig = request.getfixturevalue(place)
    undisturbed = rig.begin()
    wait_for(lambda: rig.statuses()[undisturbed] == "completed")
    expected = ledger.contents(rig, undisturbed)
    assert all(expected.values())

    storm(rig, kinds)

    for session in rig.statuses():
        for name, found in ledger.contents(rig, session).items():
            added, lost = found - expected[name], expected[name] - found
            assert not (added or lost), f"The {name} of {session} have {added} and lack {lost}"
        numbers = ledger.event_numbers(rig, session)
        assert numbers == list(range(1, len(numbers) + 1))
    assert ledger.paid_in_vain(rig) == []


@pytest.mark.real_models
def test_a_session_outlives_its_embedded_model(tmp_path, storm):
    with Rig(tmp_path, DEEPTHINK_LOCAL_MODEL="HuggingFaceTB/SmolLM2-360M-Instruct") as rig:
        session = rig.begin()
        wait_for(lambda: rig.rows("SELECT 1 FROM sessions_app_llmcall"), 900)
        storm(rig, faults.WITH_EMBEDDED_MODEL, calm=15, patience=900)
        assert ("confirmed",) in rig.rows("SELECT verdict FROM sessions_app_claim")
        assert not rig.rows("SELECT error FROM sessions_app_task WHERE error <> ''")
        stored = "SELECT job_id, position, digest FROM sessions_app_llmcall"
        assert len(rig.rows(stored)) == len(set(rig.rows(stored)))
        numbers = ledger.event_numbers(rig, session)
        assert numbers == list(range(1, len(numbers) + 1))
