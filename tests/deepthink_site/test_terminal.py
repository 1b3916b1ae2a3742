import json
import os
import pty
import re
import signal
import sys
import threading

import pytest

from tests.fakes import thread
from tests.processes import is_gone, kill, wait_for
from tests.samples import BACKUPS, GOAL, ON_DISK, RETENTION, SPEED

QUICK = ("--depth", "quick")


@pytest.fixture
def held(model_server, deepthink):
    """Holds the first critique open, so that a test can strike in mid-call."""
    deepthink.env["DEEPTHINK_MAX_CALLS"] = "0"  # so that other calls go on meanwhile
    reached, released = threading.Event(), threading.Event()

    def hold(prompt):
        reached.set()
        released.wait(60)

    model_server.script.lines["critique"] = [hold]
    yield reached
    released.set()


def test_the_report_goes_to_standard_output_and_progress_to_standard_error(deepthink, docs):
    run = deepthink.run(GOAL, "--docs", docs, *QUICK, "--auto")
    assert run.returncode == 0, run.stderr
    assert run.stdout.startswith(f"# {GOAL}\n\n## Answer\n\n{ON_DISK} [1]")
    assert "According to the Lantern manual" in run.stderr
    (listed,) = deepthink.json("--list")
    assert deepthink.json("--status", listed["id"])["report"] == run.stdout
    folder = deepthink.home / "sessions" / listed["id"]
    assert len(list(folder.iterdir())) == 6
    assert (folder / "report.md").read_text() == run.stdout


@pytest.mark.slow
def test_a_script_can_decide_every_checkpoint(deepthink, docs, tmp_path):
    stopped = deepthink.run(GOAL, "--docs", docs, *QUICK)
    name = deepthink.json("--list")[0]["id"]
    assert stopped.returncode == 0
    assert f"deepthink decide {name} 1 --accept" in stopped.stderr

    edit = tmp_path / "edit.json"
    document = deepthink.json("plan", name)
    document["plan"]["threads"][0]["aspect"] = ""
    edit.write_text(json.dumps(document))
    assert (
        "threads.0.aspect: This is empty" in deepthink.run("decide", name, 1, "--edit", edit).stderr
    )
    edit.write_text(
        json.dumps({"tasks": [{"topic": "How does Lantern store messages?"}]}), "utf-16"
    )
    deepthink.json("decide", name, 1, "--edit", edit)
    (critique,) = deepthink.json("--resume", name)["checkpoints"]
    deepthink.json("decide", name, critique["id"], "--challenge", "Are backups a snapshot?")
    state = deepthink.json("--resume", name)
    assert RETENTION in deepthink.run().stdout  # bare, it offers the latest findings

    claim = next(claim["id"] for claim in state["claims"] if claim["text"] == RETENTION)
    deepthink.json("decide", name, state["checkpoints"][0]["id"], "--reject", claim)
    report = deepthink.json("--resume", name)["report"]
    assert f"{BACKUPS} [" in report
    assert f"**Rejected by local**: {RETENTION}" in report


def test_on_a_terminal_the_checkpoints_are_prompts(deepthink, docs, tmp_path):
    (tmp_path / "editor.py").write_text(
        "import json, sys; edit = json.load(open(sys.argv[1]))\n"
        "edit['plan']['threads'][0]['tasks'].pop(); json.dump(edit, open(sys.argv[1], 'w'))"
    )
    deepthink.env["VISUAL"] = f"{sys.executable} {tmp_path / 'editor.py'}"
    ours, theirs = pty.openpty()
    run = deepthink.start(GOAL, "--docs", docs, *QUICK, stdin=theirs, stderr=theirs)
    os.close(theirs)
    for prompt, reply in [
        ("approve", "edit"),
        ("approve", ""),
        ("Add a challenge", ""),
        ("reject N", "reject 2"),
        ("reject N", "reject 99"),
        ("reject N", "auto"),
    ]:
        screen = b""
        while prompt.encode() not in screen:
            screen += os.read(ours, 4096)
        os.write(ours, f"{reply}\n".encode())
    assert f"**Rejected by local**: {RETENTION}" in run.communicate(timeout=60)[0]
    os.close(ours)


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"])
@pytest.mark.slow
def test_a_stopped_run_leaves_no_process_and_resumes(deepthink, docs, model_server, held, blow):
    run = deepthink.start(GOAL, "--docs", docs, *QUICK, "--auto")
    assert held.wait(60)
    wait_for(lambda: model_server.script.asked("section"))  # the other task has drafted too
    children = run.children(recursive=True)
    run.send_signal(blow)
    run.communicate(timeout=30)
    wait_for(lambda: all(map(is_gone, children)))
    assert run.returncode != 0

    result = deepthink.json("--resume", deepthink.json("--list")[0]["id"])
    assert {claim["text"] for claim in result["claims"]} == {ON_DISK, RETENTION, SPEED}
    drafts = model_server.script.asked("draft")
    assert (result["status"], len(drafts)) == ("completed", len(set(drafts)))


@pytest.mark.slow
def test_a_run_outlives_its_workers(deepthink, docs, held):
    run = deepthink.start(GOAL, "--docs", docs, *QUICK, "--auto", "--json")
    assert held.wait(60)
    kill(*run.children(recursive=True))
    out, err = run.communicate(timeout=90)
    session, log = json.loads(out), (deepthink.home / "deepthink.log").read_text()
    assert session["status"] == "completed"
    assert "The workers process has stopped" in log
    assert re.search(rf"\[{session['id']}\] .* lost its worker", log)
    assert " INFO " not in err


@pytest.mark.slow
def test_a_cap_holds_across_workers_and_a_higher_one_finishes(deepthink, docs, model_server):
    model_server.script.lines["plan"] = {"threads": [thread(f"T{n}") for n in range(1, 6)]}
    run = deepthink.run(GOAL, "--docs", docs, "--auto", "--max-tokens", 4000, "--json")
    result = json.loads(run.stdout)
    assert (run.returncode, run.stderr.endswith("--max-tokens N\n")) == (1, True)
    assert result["usage"]["prompt_tokens"] + result["usage"]["completion_tokens"] <= 4000
    assert "cut short" in result["report"]
    assert deepthink.json("--resume", result["id"], "--max-tokens", 10**6)["status"] == "completed"


@pytest.mark.slow
def test_a_failed_thread_is_retried_and_a_parked_question_followed_up(
    deepthink, docs, model_server
):
    lines = model_server.script.lines
    lines["plan"] = {"threads": [thread("T1"), thread("T2")]}
    lines["draft"] = lambda prompt: "?" if "how fast" in prompt else None
    run = deepthink.run(GOAL, "--docs", docs, *QUICK, "--auto")
    retry, follow_up = (
        re.search(rf"deepthink ({start} [^)\n]+)", run.stderr)[1].split()
        for start in ("--resume", "follow-up")
    )
    lines.clear()
    assert [task["error"] for task in deepthink.json(*retry)["tasks"]] == [None, None]
    assert deepthink.json(*follow_up)["follows"] == retry[1]


@pytest.mark.slow
def test_a_bad_key_ends_in_one_line_and_the_session_resumes(deepthink, docs, model_server):
    model_server.intercept = lambda request: (401, {"error": {"message": "No."}})
    run = deepthink.run(GOAL, "--docs", docs, *QUICK, "--auto")
    name = deepthink.json("--list")[0]["id"]
    assert (run.returncode, len(model_server.requests)) == (1, 1)
    assert run.stderr.endswith(f"Check OPENAI_API_KEY. Then: deepthink --resume {name}\n")
    model_server.intercept = lambda request: None
    assert deepthink.json("--resume", name)["status"] == "completed"


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["", "--docs", "."], {}, "The goal is empty"),
        (["Why?", "--docs", "no-such-folder"], {}, "no folder or file 'no-such-folder'"),
        (["Why?"], {}, "--docs PATH"),
        (["--resume", "nothing"], {}, "deepthink --list"),
        (["decide", "nothing", "1", "--accept"], {}, "deepthink --list"),
        (["Why?", "--depth", "bottomless"], {}, "'quick'"),
        (["--list", "--user", "nobody"], {}, "no user 'nobody'"),
        (["Why?", "--docs", "."], {"DEEPTHINK_JUDGE": "coin"}, "nli, llm or both"),
        (["Why?", "--docs", "."], {"OPENAI_BASE_URL": "localhost:1"}, "not a URL"),
        (["--list"], {"DEEPTHINK_HOME": "/dev/null/home"}, "Set DEEPTHINK_HOME"),
        (["--list"], {"DEEPTHINK_LOG": "/dev/null/log"}, "Set DEEPTHINK_LOG"),
        (["--list"], {"SSL_CERT_FILE": "gone.pem"}, "SSL_CERT_FILE names gone.pem"),
    ],
)
def test_bad_input_gets_one_line_with_the_fix(deepthink, arguments, variables, message):
    deepthink.env |= variables
    run = deepthink.run(*arguments)
    assert (run.returncode, run.stdout) == (2, "")
    (line,) = run.stderr.splitlines()
    assert message in line


def test_search_prints_the_best_passages_without_a_model(deepthink, docs, model_server):
    best, *_ = deepthink.json("search", "snapshot of Lantern", "--docs", docs)
    assert (best["location"], best["text"]) == (str(docs / "operations.txt"), BACKUPS)
    assert model_server.requests == []


def test_check_names_a_malformed_line_and_judges_the_rest(deepthink, tmp_path):
    good = json.dumps({"id": 7, "claim": ON_DISK, "evidence": [{"id": "a", "text": ON_DISK}]})
    (tmp_path / "rows.jsonl").write_text(f"{good}\r\n\r\n{{oops\r\n{good}", encoding="utf-16")
    run = deepthink.run("check", tmp_path / "rows.jsonl")
    assert [json.loads(line)["verdict"] for line in run.stdout.splitlines()] == ["confirmed"] * 2
    assert (run.returncode, "line 3: Invalid JSON" in run.stderr) == (2, True)


def test_audit_checks_a_report_against_the_files_that_it_cites(deepthink, docs):
    (docs / "report.md").write_text(f"{ON_DISK} ([manual](storage.md))")
    run = deepthink.run("audit", docs / "report.md")
    assert (run.returncode, f"**Confirmed**: {ON_DISK}" in run.stdout) == (0, True)


def test_user_add_prints_a_token_last(deepthink):
    assert deepthink.run("user", "add", "script", "--token").stdout.splitlines()[-1][:3] == "dt_"


@pytest.mark.slow
def test_a_chinese_goal_gets_its_domain_and_a_chinese_report(deepthink, site, model_server):
    fact = "系统学习量化交易需要先学习统计学。"
    site.add("/search", {"results": [{"url": site.add("/a", f"<p>{fact}</p>")}]})
    deepthink.env |= {
        "DEEPTHINK_SEARCH": "searxng",
        "DEEPTHINK_SEARXNG_URL": site.url,
        "DEEPTHINK_FETCH_ALLOW": "127.0.0.1",
    }
    result = deepthink.json("系统学习量化交易", "--auto")
    assert result["domain"] == "learning"
    assert "## 学习计划" in result["report"]
    assert f"\n\n{fact} [1]\n\n" in result["report"]


@pytest.mark.slow
def test_a_report_is_edited_from_a_file_and_asked_a_question(deepthink, docs, tmp_path):
    first = deepthink.json(GOAL, "--docs", docs, *QUICK, "--auto")
    name, edit = first["id"], tmp_path / "edit.md"
    body = deepthink.run("report", name, "--body").stdout
    edit.write_text(f"{body}\nLantern is free.\n", "utf-16", newline="\r\n")
    revised = deepthink.run("revise", name, "--edit", edit)
    assert (revised.returncode, "Lantern is free. **(unverified)**" in revised.stdout) == (0, True)
    assert deepthink.run("report", name, "--version", 1).stdout == first["report"]
    asked = deepthink.run("ask", name, "Who owns the trademark?")
    assert ("needs new research" in asked.stdout, "deepthink follow-up" in asked.stderr) == (
        True,
        True,
    )
