"""Revising a finished report, and asking it questions."""

import pytest
from django.urls import reverse

from engine.errors import BadInput, Hiccup
from engine.revising import Ask
from engine.rules.caps import Caps
from sessions_app.actions.collections import add_folder
from sessions_app.actions.reworks import ask_for
from sessions_app.actions.sessions import resume_session
from sessions_app.actions.steering import add_task
from sessions_app.errors import Stale
from sessions_app.models import SearchCall, Session
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.sessions import usage_of
from tests.annual_reports import write_reports
from tests.samples import BACKUPS, ON_DISK, RETENTION, SPEED
from tests.sessions_app.reading import headings, key, part, rows, uncited
from tests.sessions_app.test_deliverables import MARGINS, memo  # noqa: F401


@pytest.fixture
def finished(start, work):
    return work(start())


@pytest.fixture
def analysis(research, tmp_path):
    return research(MARGINS, write_reports(tmp_path / "reports"))


@pytest.fixture
def rework(user, work):
    def run(session, kind, text):
        searches = SearchCall.objects.count()
        asked = ask_for(session, user, kind, text, SERVER_QUEUE)
        assert work(session).status == "completed"
        assert SearchCall.objects.count() == searches
        asked.refresh_from_db()
        return asked

    return run


def edited(rework, session, old, new):
    body = session.versions.exclude(number=None).last().body
    assert old in body
    return rework(session, Ask.EDIT, body.replace(old, new))


def test_a_changed_sentence_is_cited_again_if_it_follows_and_marked_if_not(finished, rework, llm):
    first, judged = finished.report, len(llm.asked("judge"))
    typed = "By default Lantern stores messages for 7 days. Lantern stores messages for 9 days. [1]"
    done = edited(rework, finished, RETENTION, typed)
    assert "By default Lantern stores messages for 7 days. [" in finished.report
    assert "Lantern stores messages for 9 days. **(unverified)**" in finished.report
    assert done.message.endswith("marked unverified: 1.")
    assert len(llm.asked("judge")) == judged + 2
    assert [version.markdown for version in finished.versions.all()] == [first, finished.report]


@pytest.mark.parametrize("job", ["finished", "analysis", "memo"])
def test_a_report_that_is_sent_back_whole_and_unchanged_keeps_its_body(request, rework, llm, job):
    session = request.getfixturevalue(job)
    body, calls = session.versions.get().body, len(llm.prompts)
    rework(session, Ask.EDIT, session.report.replace("\n", "\r\n"))
    assert (session.versions.last().body, len(llm.prompts)) == (body, calls)
    assert headings(session.report).count("Sources") == 1


def test_a_figure_moved_to_the_next_column_is_not_confirmed(analysis, rework):
    edited(rework, analysis, "| 2024 | 2025 | Change", "| 2025 | 2024 | Change")
    gross = rows(part(analysis.report, "Figures"))[1]
    assert gross[3:6] == ["37.1%", "38.9% **(unverified)**", "41.2% **(unverified)**"]


def test_a_proposal_stays_one_unless_it_loses_its_label_or_gains_a_figure(memo, rework):  # noqa: F811
    edited(rework, memo, "take RabbitMQ.", "prefer RabbitMQ.")
    assert "under 30,000 messages a second, prefer RabbitMQ. *Rests on* [" in memo.report
    edited(rework, memo, "under 30,000", "under 70,000")
    assert "prefer RabbitMQ. **(unverified)**" in memo.report
    edited(rework, memo, "**Proposal:** Choose", "Choose")
    assert "Choose Kafka. **(unverified)**" in memo.report


def test_typed_markup_stays_text_and_a_heading_brings_in_no_fact(finished, rework, browser):
    typed = "## 99% uptime\n\n<script>x</script> ![a](http://127.0.0.1/a.png)\n\n- " + SPEED
    rework(finished, Ask.EDIT, typed)
    page = browser.get(finished.get_absolute_url()).text.split('class="card report"')[1]
    assert ("<script>" in page, "<img" in page) == (False, False)
    assert "99% uptime **(unverified)**" in finished.report
    assert f"- {SPEED} [1]" in finished.report


def test_a_heading_a_header_and_a_row_s_name_that_state_something_meet_the_gate(finished, rework):
    table = "| Topic | Lantern lost 5 servers |\n|---|---|\n| Lantern sales fell | |\n| Speed | |"
    rework(finished, Ask.EDIT, f"## Lantern is insolvent\n\n## Related work\n\n{SPEED}\n\n{table}")
    for stated in ("Lantern is insolvent", "Lantern lost 5 servers", "Lantern sales fell"):
        assert f"{stated} **(unverified)**" in finished.report
    assert finished.report.count("(unverified)**") == 3


def test_an_instruction_recasts_the_report_through_the_gate(memo, rework, llm):  # noqa: F811
    llm.lines["recast"] = lambda p: {
        "sections": [
            {"heading": "", "facts": [], "keep": key(p, "Recommendation")},
            {"heading": "Why", "facts": [key(p, "Kafka reached")], "keep": "new"},
        ]
    }
    llm.lines["section"] = {"paragraph": "Kafka reached a throughput of 900,000 messages a second."}
    rework(memo, Ask.INSTRUCTION, "one page for my CTO")
    assert headings(memo.versions.last().body) == ["Recommendation", "Why"]
    assert "throughput of 200,000" in part(memo.report, "Why")
    assert "900,000" not in memo.report
    assert "for 400 words in all" in llm.asked("recast")[0]
    assert "one page for my CTO" in llm.asked("section")[-1]


def test_a_length_is_kept_by_code_and_any_other_instruction_that_fails_says_so(analysis, rework):
    assert "could not follow" in rework(analysis, Ask.INSTRUCTION, "make it funnier").message
    assert analysis.versions.count() == 1
    rework(analysis, Ask.INSTRUCTION, "no more than 50 words")
    assert 20 < len(uncited(analysis.versions.last().body).split()) <= 52


def test_an_earlier_version_still_opens_with_its_citations(finished, rework, browser, user, work):
    rework(finished, Ask.EDIT, SPEED)
    add_task(finished, user, "How are Lantern backups taken?", SERVER_QUEUE)
    assert work(finished).versions.count() == 3
    quote = finished.versions.get(number=1).citations.get(evidence__text=ON_DISK).evidence_id
    page = browser.get(reverse("version", args=[finished.pk, 1])).text
    assert reverse("evidence", args=[finished.pk, quote]) in page
    assert (
        ON_DISK not in browser.get(reverse("version-file", args=[finished.pk, 2, "report.md"])).text
    )


def test_a_follow_up_is_answered_from_the_claims_and_leaves_the_report(finished, rework, browser):
    report = finished.report
    answer = rework(finished, Ask.QUESTION, "For how many days are messages stored?").version
    assert uncited(answer.body).startswith(RETENTION)
    assert (finished.report, "## Sources" in answer.markdown) == (report, True)
    assert "For how many days" in browser.get(finished.get_absolute_url()).text


def test_a_follow_up_is_answered_from_a_passage_that_was_read(docs, start, work, rework):
    unused = "Each segment file is compressed with zstd."
    (docs / "storage.md").write_text(f"# Storage\n\n{ON_DISK} {unused}\n")
    session = work(start())
    assert unused not in session.report
    answer = rework(session, Ask.QUESTION, "How is a segment file compressed?").version
    assert answer.citations.get().evidence.text == unused


def test_a_follow_up_that_needs_research_says_so_and_offers_it(docs, start, rework, browser, work):
    (docs / "operations.txt").unlink()
    finished = work(start())
    (docs / "operations.txt").write_text(BACKUPS)
    add_folder(finished.owner, docs)
    asked = rework(finished, Ask.QUESTION, "Which command takes a snapshot?")
    assert (asked.version, "needs new research" in asked.message) == (None, True)
    offer = reverse("follow-up", args=[finished.pk, asked.research_id])
    assert offer in browser.get(finished.get_absolute_url()).text
    browser.post(offer)
    assert "snapshot command" in work(Session.objects.get(follows=finished)).report


def test_a_judge_that_is_down_pauses_an_edit_and_marks_nothing(finished, user, work, llm):
    llm.lines["judge"] = Hiccup("The server is down.")
    ask_for(
        finished, user, Ask.EDIT, "By default Lantern stores messages for 7 days.", SERVER_QUEUE
    )
    assert (work(finished).status, finished.versions.count()) == ("paused", 1)
    del llm.lines["judge"]
    resume_session(finished.pk, SERVER_QUEUE)
    assert "7 days. [1]" in work(finished).report


def test_a_cap_pauses_a_rework_and_keeps_the_report(finished, user, work):
    usage, report = usage_of(finished), finished.report
    spent = usage["prompt_tokens"] + usage["completion_tokens"]
    Session.objects.update(max_tokens=spent + 1)
    asked = ask_for(finished, user, Ask.QUESTION, "How fast is Lantern?", SERVER_QUEUE)
    assert (work(finished).status, finished.report) == ("paused", report)
    resume_session(finished.pk, SERVER_QUEUE, caps=Caps(tokens=10**6))
    assert (work(finished).status, finished.report) == ("completed", report)
    asked.refresh_from_db()
    assert asked.finished


def test_an_edit_is_refused_while_work_runs_or_when_it_is_stale(finished, user, rework, browser):
    rework(finished, Ask.EDIT, SPEED)
    with pytest.raises(Stale):
        ask_for(finished, user, Ask.EDIT, ON_DISK, SERVER_QUEUE, base=1)
    refused = browser.post(
        reverse("rework", args=[finished.pk, "edit"]), {"text": "Mine.", "base": 1}
    )
    assert (refused.status_code, ">Mine.</textarea>" in refused.text) == (409, True)
    ask_for(finished, user, Ask.EDIT, ON_DISK, SERVER_QUEUE, base=2)
    with pytest.raises(BadInput, match="running"):
        ask_for(finished, user, Ask.QUESTION, "Why?", SERVER_QUEUE)


def test_the_api_revises_and_serves_each_version(finished, api, work):
    path = f"sessions/{finished.pk}"
    assert api(f"{path}/reworks", {"kind": "edit", "text": SPEED, "base": 7}).status_code == 409
    assert api(f"{path}/reworks", {"kind": "edit", "text": SPEED}).json()["status"] == "running"
    work(finished)
    result = api(path).json()
    assert (result["versions"], result["reworks"][0]["version"]) == ([1, 2], 2)
    assert ON_DISK in api(f"{path}/versions/1/report.md").text
