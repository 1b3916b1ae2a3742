import re

import pytest
from django.urls import reverse

from domains.models import Domain
from engine.errors import BadInput, Outage
from engine.ports import Reply
from engine.rules.planning.topics import FEWEST_TASKS
from engine.values import Depth
from sessions_app.actions.checkpoints import Decision, decide
from sessions_app.actions.sessions import resume_session, run_automatically
from sessions_app.models import CouncilDebate, LLMCall, Memory
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.access import as_shown
from sessions_app.selectors.published import as_json
from tests.fakes import careful_reader, thread
from tests.samples import BACKUPS, GOAL, ON_DISK, SPEED

CALM = {"council_confidence_threshold": 0}


@pytest.fixture
def endless(docs, llm):
    """Every cycle finds one more fact."""
    topics = {
        "compression": "shrinks",
        "encryption": "guards stolen disks",
        "mirroring": "costs twice",
    }
    for topic, effect in topics.items():
        (docs / f"{topic}.md").write_text(f"The {topic} option {effect} when Lantern stores data.")

    def critique(prompt):
        left = [topic for topic in topics if f"The {topic} option" not in prompt]
        return {
            "weaknesses": [
                {"problem": f"It omits {t}.", "question": f"{t} option?"} for t in left[:1]
            ]
        }

    def draft(prompt):
        reply, wanted = careful_reader("draft", prompt, {}), re.search(r"omits (\w+)", prompt)
        return {
            k: [s for s in v if (wanted[1] in s if wanted else "option" not in s)]
            for k, v in reply.items()
        }

    llm.lines |= {
        "critique": critique,
        "draft": draft,
        "plan": {"threads": [thread("T1"), thread("T2")]},
    }
    return topics


def test_steps_are_rows_with_their_cycle_and_what_they_depend_on(start, work, api):
    session = work(start())
    steps = {step["id"]: step for step in api(f"sessions/{session.pk}/steps").json()["items"]}
    claim = next(
        step
        for step in steps.values()
        if step["text"].startswith(ON_DISK) and step["kind"] == "hypothesis"
    )
    assert (claim["confidence"] > 0.5, claim["tokens"] > 5, claim["cycle"]) == (True, True, None)
    assert [steps[pk]["text"][:7] for pk in claim["depends_on"]] == ["Reading"]
    nothing = next(step for step in steps.values() if step["text"].startswith("Nothing new"))
    assert (nothing["cycle"], steps[nothing["depends_on"][0]]["kind"]) == (1, "critique")


@pytest.mark.parametrize(
    ("level", "kinds"), [("none", set()), ("summary", {"cycle"}), ("full", {"cycle", "step"})]
)
def test_transparency_sets_what_is_shown(start, work, level, kinds):
    events = work(start(options={"thinking": {"transparency": level}})).events
    assert set(events.values_list("kind", flat=True)) & {"cycle", "step"} == kinds
    for line in events.filter(kind="cycle").values_list("text", flat=True):
        assert re.match(
            r"Cycle 1: confidence .* \([+-]0\.\d\d\), .* cycles have used \d+ of 10,000 tokens",
            line,
        )


def test_hidden_reasoning_has_its_own_budget(start, work, llm):
    llm.lines["critique"] = Reply(
        '{"weaknesses": []}', "stop", 100, 30_010, reasoning_tokens=30_000
    )
    task = as_json(work(start()))["tasks"][0]
    assert (task["stop_reason"], task["cycles"][0]["reasoning_tokens"]) == (
        "diminishing_returns",
        30_000,
    )


def test_with_thinking_off_there_is_one_pass(start, work, llm):
    result = as_json(work(start(options={"thinking": {"enabled": False}})))
    assert result["status"] == "completed"
    assert {task["stop_reason"] for task in result["tasks"]} == {"thinking_off"}
    assert llm.asked("critique") == []


def test_a_challenge_buys_one_more_cycle(start, work, user):
    session = work(start(auto=False))
    decide(session.checkpoints.get(), user, Decision())
    checkpoint = work(session).checkpoints.filter(kind="critique").first()
    decide(checkpoint, user, Decision(challenges=("Are backups taken with a snapshot?",)))
    run_automatically(session.pk, session.owner)
    assert BACKUPS in work(session).report
    assert [task.cycles.count() for task in session.tasks.all()] == [2, 1]


@pytest.fixture
def deep(start, monkeypatch):
    """Balanced, but with the goal's own two tasks, which is quicker."""
    monkeypatch.setitem(FEWEST_TASKS, Depth.BALANCED, 2)
    return lambda goal=GOAL, **options: start(goal, depth=Depth.BALANCED, **options)


def test_cycles_go_on_while_they_add_something_and_the_checkpoint_comes_once(deep, work, endless):
    session = work(deep(options=CALM | {"thinking": {"max_stalls": 9}}))
    task = session.tasks.first()
    assert [cycle.added for cycle in task.cycles.all()] == [1, 1, 1, 0]
    assert (task.stop_reason, task.checkpoints.filter(kind="critique").count()) == (
        "diminishing_returns",
        1,
    )
    assert all(f"The {topic} option" in session.report for topic in endless)


def test_a_later_draft_that_is_worse_gives_way_to_the_best(deep, work, llm, docs, endless):
    drafts, wrong = (
        llm.lines["draft"],
        "The encryption option takes 9 keys when Lantern stores data.",
    )
    (docs / "encryption.md").write_text(wrong.replace("9", "2"))

    def draft(prompt):
        key = re.search(r'"(P\d)" from="encryption', prompt)
        return {key[1]: [wrong]} if "omits encryption" in prompt else drafts(prompt)

    llm.lines["draft"] = draft
    session = work(deep(options=CALM))
    task = session.tasks.first()
    best, worse = task.cycles.all()
    assert worse.after < best.after <= task.confidence
    assert f"): {wrong}" in session.report


@pytest.mark.parametrize("call", ["scores", "rebuttal", "moderator"])
def test_a_session_stopped_in_mid_cycle_or_mid_debate_resumes_there(start, work, llm, call):
    llm.lines[call] = [Outage("It is down.")]
    session = work(start(options={"council": True}))
    assert session.status == "paused"
    resume_session(session.pk, SERVER_QUEUE)
    assert work(session).status == "completed"
    assert len(llm.prompts) == LLMCall.objects.count() + 1
    assert LLMCall.objects.count() == len(
        set(LLMCall.objects.values_list("job", "position", "digest"))
    )


def test_the_estimate_counts_branches_and_a_council_that_was_asked_for(start, work):
    def calls(**options):
        waiting = work(start("Kafka vs RabbitMQ", auto=False, options=options))
        return as_json(waiting)["estimate"]["calls"]

    assert calls(thinking={"max_branches": 0}) < calls() < calls(council=True)


def triggers(session):
    return set(
        CouncilDebate.objects.filter(task__session=session)
        .exclude(held_at=None)
        .values_list("trigger", flat=True)
    )


def test_low_confidence_convenes_a_council_but_not_at_quick_depth(start, deep, work):
    high = {"council_confidence_threshold": 0.99}
    assert (
        triggers(work(start(options=high)))
        == triggers(work(deep(options=high | {"council_auto_trigger": False})))
        == set()
    )
    assert triggers(work(deep(options=high))) == {"low_confidence"}


def test_rival_schools_convene_a_council(deep, work):
    Domain.objects.filter(name="general").update(rival_topics="deliver")
    result = as_json(work(deep(options=CALM)))
    assert [task["council"] and task["council"]["trigger"] for task in result["tasks"]] == [
        None,
        "rival_schools",
    ]


def test_authorities_that_contradict_each_other_convene_a_council(deep, work, docs, llm):
    (docs / "other.md").write_text(SPEED.replace("12,000", "15,000"))
    assert triggers(work(deep(options=CALM))) == {"contradiction"}


def test_the_button_at_the_checkpoint_convenes_a_council(start, work, user, browser):
    session = work(start(auto=False))
    decide(session.checkpoints.get(), user, Decision())
    checkpoint = work(session).checkpoints.filter(kind="critique").first()
    browser.post(reverse("decide", args=[session.pk, checkpoint.pk]), {"council": ""})
    run_automatically(session.pk, session.owner)
    assert [task["council_triggered"] for task in as_json(work(session))["tasks"]] == [True, False]


def test_a_second_council_is_refused_and_the_checkpoint_waits(start, work, user):
    session = work(start(auto=False, options={"council": True}))
    decide(session.checkpoints.get(), user, Decision())
    checkpoint = work(session).checkpoints.filter(kind="critique").first()
    with pytest.raises(BadInput, match="has had its council"):
        decide(checkpoint, user, Decision(council=True))
    checkpoint.refresh_from_db()
    assert checkpoint.decided_at is None


def test_evidence_decides_and_the_dissent_is_in_the_report(start, work, llm):
    opinion = "It keeps everything in memory."

    def opening(prompt):
        holds_evidence = "Practitioner" in prompt and ON_DISK in prompt
        return {"answer": ON_DISK if holds_evidence else opinion, "rests_on": ["F1"]}

    dispute = {"point": "Where it keeps its messages.", "settled_by": "Its source code."}
    llm.lines |= {
        "opening": opening,
        "rebuttal": {"rebuttal": "Professor Zed measured 42 failures."},
        "moderator": {"agreements": [], "disagreements": [dispute]},
    }
    session = work(start(options={"council": True}))
    council = session.report.split("## Council")[1].split("\n## ")[0]
    lines = re.findall(r"- \*\*(\w+)\*\* \((.*?)\)", council)
    assert lines == [
        ("Practitioner", "borne out by the evidence"),
        *((name, "an opinion that no source states") for name in ("Advocate", "Sceptic")),
    ]
    assert "simulated" in council
    assert "Its source code." in council
    assert "Zed" not in session.report
    assert not any(opinion in prompt for prompt in llm.asked("opening"))
    assert all(opinion in prompt for prompt in llm.asked("rebuttal"))


def test_an_expert_whose_opening_is_refused_is_not_given_another(start, work, llm, browser):
    dissent = {"answer": "I disagree: we should use Pulsar for 40 days.", "rests_on": []}
    llm.lines["opening"] = lambda prompt: dissent if "Sceptic" in prompt else None
    session = work(start(options={"council": True}))
    assert "**Sceptic** gave no position that the evidence could be checked" in session.report
    assert "**Sceptic** (" not in session.report
    page = browser.get(session.get_absolute_url(), {"task": session.tasks.first().pk})
    assert "It gave no position" in page.text


def test_a_point_in_dispute_is_no_agreement_and_a_reply_that_was_cut_ends_whole(start, work, llm):
    point, whole = "It keeps everything in memory.", "The log is on disk."
    llm.lines |= {
        "opening": {"answer": ON_DISK, "rests_on": ["F1"]},
        "rebuttal": {"rebuttal": f"{whole} It {'rambles on and ' * 30}"[:300]},
        "moderator": {
            "agreements": [point, ON_DISK],
            "disagreements": [{"point": one, "settled_by": ""} for one in (point, ON_DISK)],
        },
    }
    council = as_json(work(start(options={"council": True})))["tasks"][0]["council"]
    assert council["agreements"] == [ON_DISK]
    assert [one["point"] for one in council["disagreements"]] == [point]
    assert {one["rebuttal"] for one in council["positions"]} == {whole}


def test_a_choice_gets_branches_and_a_ranked_table_of_trade_offs(start, work, llm, rivals):
    def hybrid(prompt):
        keys = re.findall(r"\[(F\d+)\] One of the advantages", prompt)
        return {"hybrid": "Use RabbitMQ for routing and Kafka for replay.", "rests_on": keys}

    llm.lines["hybrid"] = hybrid
    result = as_json(work(start("Kafka vs RabbitMQ", domain_name="tech-eval")))
    rows = re.findall(
        r"^\| (\d) \| (\w+) \| (.*?) \| (.*?) \| .*? \| (.*?) \|$", result["report"], re.MULTILINE
    )
    assert [row[:2] for row in rows] == [("1", "RabbitMQ"), ("2", "Kafka")]
    assert ("replay. [" in rows[1][2], "upkeep. [" in rows[1][3], "900 batches" in rows[1][4]) == (
        True,
    ) * 3
    assert "**A hybrid:** Use RabbitMQ" in result["report"]


def test_the_report_names_an_option_that_got_no_branch(start, work, rivals):
    report = work(start("Kafka vs RabbitMQ vs Lantern vs Pulsar")).report
    assert "the table of trade-offs leaves out Pulsar." in report


def test_only_the_best_two_of_three_branches_are_refined_and_a_failed_one_leaves_the_rest(
    start, work, llm, rivals
):
    llm.lines["approaches"] = {"approaches": ["Lantern", "Kafka", "RabbitMQ"]}
    llm.lines["rating"] = lambda prompt: "?" if "Facts about Kafka" in prompt else None
    result = as_json(work(start("How should we design our queue?")))
    branches = {one["approach"]: one for task in result["tasks"] for one in task["branches"]}
    assert {name for name, one in branches.items() if one["refined"]} == {"RabbitMQ", "Lantern"}
    assert "| Kafka | This could not be explored." in result["report"]


def test_code_is_found_by_its_relation_and_cited_by_file_and_line(start, work, llm, docs):
    claim = "The handler calls append_entry for each request body."
    files = {
        "src/log.py": "import mmap\n\n\ndef append_entry(data):\n    pass\n",
        "src/api.py": f"x = 1\n\n\n# {claim}\nappend_entry(x)\n",
        "tests/test_log.py": "def test_it():\n    append_entry(1)\n",
    }
    for name, text in files.items():
        (docs / name).parent.mkdir(exist_ok=True)
        (docs / name).write_text(text)
    lead = {"problem": "It omits the code.", "question": "Who calls append_entry?", "tool": "code"}
    llm.lines["critique"] = [{"weaknesses": [lead]}]
    session = work(
        start("Which handler calls the request body, and how does Lantern store messages?")
    )
    steps = " ".join(session.events.values_list("text", flat=True))
    for found in (
        "Similar code: log.py",
        "Dependencies: log.py",
        "Usages: api.py",
        "Tests: test_log.py",
    ):
        assert f"{found} › line 1" in steps
    assert any('from="test_log.py' in p for p in llm.asked("draft") if "omits the code" in p)
    assert not session.tasks.exclude(error="").exists()
    assert re.search(r"api\.py.*\n.*request body.*\(line 4(-5)?\)", session.report)


def test_a_user_sees_and_deletes_what_is_remembered_and_nobody_else_does(
    start, work, browser, api, admin_client
):
    work(start(f"We are a team of four. {GOAL}"))
    kinds = {(one["kind"], one["text"]) for one in api("memory").json()["items"]}
    assert {("finding", ON_DISK), ("preference", "We are a team of four.")} <= kinds
    finding = Memory.objects.get(text=ON_DISK)
    admin_client.post(reverse("forget", args=[finding.pk]))
    assert ON_DISK not in admin_client.get(reverse("memory")).text
    assert ON_DISK in browser.get(reverse("memory")).text
    browser.post(reverse("forget", args=[finding.pk]))
    assert ON_DISK not in browser.get(reverse("memory")).text


def test_a_remembered_finding_reaches_neither_a_viewer_nor_a_later_cycle(
    start, deep, work, llm, user, endless
):
    text = "Lantern stores secret messages."
    user.memories.create(session=start(auto=False), kind="finding", text=text, source="a.md")
    session = work(deep(options=CALM))
    assert session.events.filter(text__contains=text).exists()
    assert session.tasks.first().cycles.count() > 1
    seen = [event.shown for event in as_shown(session.events.all(), is_owner=False)]
    assert "secret" not in str([seen, as_json(session), llm.prompts])
