import json

import pytest
from django.urls import reverse

from engine.errors import BadInput
from engine.values import Depth
from sessions_app.actions import steering
from sessions_app.actions.checkpoints import Decision, decide
from sessions_app.actions.collections import add_folder
from sessions_app.actions.sessions import run_automatically
from sessions_app.models import Session
from sessions_app.selectors.exports import exports_of
from sessions_app.selectors.published import as_json
from sessions_app.selectors.sessions import waiting_checkpoints
from tests.fakes import careful_reader, thread
from tests.samples import BACKUPS, ON_DISK, SPEED

BACKING_UP = "How are backups of Lantern taken?"
HARD = {"sources": "scarce", "ambiguity": "much", "familiarity": "obscure", "time_span": "decades"}


@pytest.fixture
def deep(start, work, user, llm):
    """Approves a balanced plan of one task with eight rounds, and does not run it yet."""

    def approved(topic="How does Lantern store messages?"):
        llm.lines["plan"] = {"threads": [thread("T1", need="open", **HARD)]}
        session = work(start(topic, auto=False, depth=Depth.BALANCED))
        plan = as_json(session)["plan"]
        decide(
            session.checkpoints.get(), user, Decision(plan=plan | {"threads": plan["threads"][:1]})
        )
        run_automatically(session.pk, session.owner)
        return session

    return approved


def story(session):
    (only,) = as_json(session)["threads"]
    assert (only["round_budget"], only["rounds_used"]) == (8, len(only["rounds"]))
    return "".join(one["stage"][0] for one in only["rounds"]), only["stop_reason"]


def first_paragraph(session):
    return session.report.split("\n\n")[2]


def test_a_thread_stops_once_its_targets_are_met(deep, work):
    session = work(deep())
    assert story(session) == ("sedv", "targets_met")
    assert "target" not in session.report


def test_a_missed_target_is_stated_in_the_first_paragraph(deep, work, user, docs):
    add_folder(user, docs, primary=False)
    session = work(deep())
    assert "The evidence target was missed for 1 of 1" in first_paragraph(session)
    assert "The weakest claim is supported, and the target was corroborated" in session.report


def test_a_gap_that_stays_open_is_written_down(start, work, llm):
    llm.lines["gaps"] = {"gaps": ["Does Lantern compress messages?"], "new_questions": []}
    session = work(start())
    assert set(session.threads.values_list("stop_reason", flat=True)) == {"budget"}
    assert "Still open: Does Lantern compress messages?" in session.report


def test_a_plateau_changes_the_strategy_recommends_stopping_and_stops(deep, work):
    session = work(deep("What is the boiling point of tungsten?"))
    assert story(session) == ("sedsv", "plateau")
    searches = session.threads.get().rounds.filter(task=None)
    assert [one.strategy for one in searches] == ["follow_gaps"] * 2 + ["reword"] * 2
    assert session.events.filter(text__contains="Stopping it is recommended").exists()


def test_a_thread_that_a_person_stops_still_has_its_claims_verified(deep, work, browser):
    session = deep()
    browser.post(reverse("stop", args=[session.pk, session.threads.get().pk]))
    assert story(work(session)) == ("sv", "stopped")
    assert set(session.tasks.values_list("claims__cross_checked", flat=True)) == {True}
    assert "Not every planned stage was run" in session.report


def test_a_passage_about_a_namesake_neither_confirms_nor_disputes(start, work, llm, docs):
    (docs / "app.md").write_text(
        "Lantern is a chat app.\n\n# Data\n\nLantern stores messages for 30 days by default."
    )
    subjects = [{"name": "Lantern", "what_it_is": "a queue", "namesakes": ["the chat app"]}]
    llm.lines["scope"] = careful_reader("scope", "", {}) | {"subjects": subjects}
    session = work(start())
    assert "30 days" not in json.dumps(as_json(session))
    assert "is about another Lantern (“a chat app”)" in session.report


def test_a_failed_thread_is_retried_alone(start, work, llm, browser, apart):
    llm.lines["draft"] = lambda prompt: KeyError("x") if "how fast" in prompt else apart(prompt)
    session = work(start())
    assert [one.stop_reason for one in session.threads.all()] == ["targets_met", "failed"]
    llm.lines.clear()
    llm.prompts.clear()
    browser.post(reverse("retry-thread", args=[session.pk, session.threads.last().pk]))
    assert f"{SPEED} [" in first_paragraph(work(session))
    assert (session.status, "Internal error" in session.report) == ("completed", False)
    assert all("how fast" in prompt for prompt in llm.asked("draft") + llm.asked("critique"))


def test_a_task_that_is_skipped_at_its_checkpoint_holds_nothing_up(start, work, user, api, apart):
    session = work(start(auto=False))
    decide(session.checkpoints.get(), user, Decision())
    skipped = work(session).tasks.last()
    api(f"sessions/{session.pk}/tasks/{skipped.pk}/skip", {})
    assert waiting_checkpoints(session).count() == 1
    run_automatically(session.pk, session.owner)
    assert "analyst skipped this question." in work(session).report
    assert (ON_DISK in session.report, SPEED in session.report) == (True, False)
    assert [one.stop_reason for one in session.threads.all()] == ["targets_met", "skipped"]


@pytest.mark.parametrize("jobs", [3, 1000], ids=["while it runs", "after its report"])
def test_a_new_task_is_researched(start, work, api, jobs):
    session = work(start(), jobs)
    api(f"sessions/{session.pk}/tasks", {"topic": BACKING_UP})
    report = work(session).report
    assert (f"- {BACKING_UP} According to" in report, f"{BACKUPS} [" in report) == (True, True)
    assert session.status == "completed"


def test_a_new_task_that_does_not_fit_is_parked_and_a_bad_one_refused(start, work, user, apart):
    session = work(start(depth=Depth.BALANCED))
    assert steering.add_task(session, user, BACKING_UP) is None
    assert session.parked.filter(text=BACKING_UP).exists()
    with pytest.raises(BadInput, match="asks the same"):
        steering.add_task(session, user, session.tasks.first().topic)


def test_one_click_starts_a_follow_up_that_knows_the_findings(start, work, llm, browser):
    llm.lines["gaps"] = {"gaps": [], "new_questions": ["Is the log on disk append-only?"]}
    earlier = work(start())
    parked = earlier.parked.get(text="Is the log on disk append-only? (Lantern)")
    llm.lines["draft"] = {"P1": []}
    for _ in range(2):
        response = browser.post(reverse("follow-up", args=[earlier.pk, parked.pk]))
    session = work(Session.objects.get(follows=earlier))
    assert response["Location"] == session.get_absolute_url()
    assert f"- {SPEED}" in llm.asked("brief")[-1]
    assert f"{ON_DISK} [1]" in session.report


def test_every_export_can_be_downloaded(start, work, browser):
    session = work(start("How does Lantern store <b>messages</b> | data?"))
    files = {
        name: browser.get(reverse("download", args=[session.pk, name])).text
        for name in exports_of(session)
        if name.endswith((".md", ".json"))
    }
    for part in ("Overview", "Thread details", "Convergence", "Targets", "Risks", "Budget"):
        assert f"\n## {part}\n" in files["research-plan.md"]
    for part in ("Authorities", "Conclusions", "Critique", "Verification", "Council"):
        assert f"\n### {part}\n" in files["findings.md"]
    assert (
        "| How does Lantern store &lt;b>messages&lt;/b> &#124; data? |"
        in files["research-brief.md"]
    )
    assert "storage.md" in files["sources.md"]
    progress = json.loads(files["thinking-progress.json"])
    assert (progress["status"], progress["tasks"][0]["phase"]) == ("completed", "synthesized")
    assert progress["created_at"] < progress["tasks"][0]["completed_at"] < progress["completed_at"]


def test_findings_are_only_ever_added_to(start, work):
    session, versions = start(), [""]
    while session.status != "completed":
        versions.append(exports_of(work(session, jobs=1))["findings.md"]())
        assert versions[-1].startswith(versions[-2])
    assert len(set(versions[1:])) == 3
