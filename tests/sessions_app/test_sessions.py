import json
import random
import re

import pytest

from engine.errors import BadInput
from sessions_app.models import LLMCall, SearchCall, Source
from sessions_app.selectors.published import as_json
from tests.fakes import nonsense
from tests.samples import ON_DISK, RETENTION, SPEED, pdf


def test_a_goal_ends_in_a_report_whose_quotes_stand_in_their_sources(start, work):
    result = as_json(work(start()))
    assert result["status"] == "completed"
    assert {claim["text"] for claim in result["claims"]} == {ON_DISK, RETENTION, SPEED}
    for claim in result["claims"]:
        (evidence,) = claim["evidence"]
        assert evidence["quote"] in Source.objects.get(pk=evidence["source"]).text
        assert re.search(rf"{re.escape(claim['text'])} \[\d\]", result["report"])


def test_the_json_keeps_its_published_shape(start, work):
    result = as_json(work(start()))
    published = {
        "threads": "id tasks round_budget rounds_used stop_reason",
        "tasks": "id topic anchors phase confidence council_triggered stop_reason",
        "claims": "id task text verdict confidence evidence",
        "sources": "id title location",
    }
    assert {"id", "goal", "domain", "status", "error", "report", "checkpoints"} <= result.keys()
    assert all(set(keys.split()) <= result[name][0].keys() for name, keys in published.items())
    assert [task["phase"] for task in result["tasks"]] == ["synthesized"] * 2
    assert result["threads"][0]["rounds_used"] == result["threads"][0]["round_budget"]


def test_every_call_is_stored_with_its_tokens(start, work, llm):
    result, calls = as_json(work(start())), len(llm.prompts)
    confirmed = [claim for claim in result["claims"] if claim["verdict"] == "confirmed"]
    assert result["usage"] == {
        "calls": calls,
        "prompt_tokens": 100 * calls,
        "completion_tokens": 10 * calls,
        "tokens_per_confirmed_claim": round(110 * calls / len(confirmed)),
    }
    assert not LLMCall.objects.filter(seconds=0).exists()


def test_with_nothing_confirmed_a_claim_has_no_cost(start, work, llm):
    llm.lines["judge"] = {"sentences": [], "verdict": "not stated"}
    result = as_json(work(start()))
    assert result["claims"]
    assert result["usage"]["tokens_per_confirmed_claim"] is None


def test_the_best_passages_are_shown_before_any_call(start, work, llm):
    session = work(start(), jobs=1)
    assert session.events.filter(text__contains=ON_DISK).exists()
    assert llm.prompts == []


def test_a_goal_that_the_documents_do_not_answer_confirms_nothing(start, work):
    result = as_json(work(start("What is the boiling point of tungsten on one planet?")))
    assert (result["status"], result["claims"]) == ("completed", [])
    assert "no evidence was found" in result["report"]


def test_unreadable_files_are_named_in_the_progress_and_the_report(start, work, docs):
    (docs / "scan.pdf").write_bytes(pdf([]))
    with (docs / "huge.txt").open("wb") as huge:
        huge.truncate(51 * 1024 * 1024)
    session = work(start())
    warnings = " ".join(session.events.filter(kind="warning").values_list("text", flat=True))
    for named in ("scan.pdf: it holds no text", "huge.txt: it is over the 50 MB limit"):
        assert named in warnings
        assert named in session.report


def test_a_chinese_goal_gets_a_chinese_report(start, work, docs):
    (docs / "说明.md").write_text("# 存储\n\n灯笼队列把消息保存在磁盘上的日志里。\n")
    report = work(start("灯笼队列把消息保存在哪里？")).report
    assert "## 回答\n\n灯笼队列把消息保存在磁盘上的日志里。 [1]" in report


def test_the_english_only_model_refuses_a_chinese_goal_at_once(start, settings, monkeypatch):
    settings.LLM_URL = ""
    monkeypatch.setattr("sessions_app.configuration.find_spec", lambda name: True)
    with pytest.raises(BadInput, match=r"English only.*DEEPTHINK_MODEL"):
        start("系统学习量化交易")


def test_ids_say_nothing_of_the_goal_and_never_collide(start):
    first, second = start(), start()
    assert re.fullmatch(r"\d{4}-\d\d-\d\d-[0-9a-f]{10}", first.pk)
    assert first.pk != second.pk


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": " \n"}, "goal is empty"),
        ({"goal": "x " * 6000}, "10,000 characters"),
        ({"goal": "word " * 1900}, "window"),
        ({"domain_name": "astrology"}, "Choose from: content-creation"),
        ({"language": "Klingon!"}, "not a language code"),
    ],
)
def test_a_bad_request_is_refused_with_its_fix(start, options, message):
    with pytest.raises(BadInput, match=message):
        start(**options)


@pytest.mark.parametrize("seed", range(12))
def test_replies_that_fit_but_make_no_sense_end_in_an_honest_report(start, work, monkeypatch, seed):
    def babble(name, prompt, schema):
        return json.dumps(nonsense(schema, random.Random(f"{seed}{prompt}")))

    monkeypatch.setattr("tests.fakes.careful_reader", babble)
    result = as_json(work(start()))
    assert result["status"] == "completed"
    assert not any(task["error"] for task in result["tasks"])
    assert not any("cats" in c["text"] for c in result["claims"] if c["verdict"] == "confirmed")


def test_when_no_file_could_be_read_the_report_does_not_blame_the_documents(start, work, docs):
    for path in docs.iterdir():
        path.write_bytes(b"")
    assert "no evidence was found" not in work(start()).report


def test_the_doubts_name_a_word_that_no_document_uses(start, work):
    report = work(start("How do I encrypt Lantern backups with a snapshot?")).report
    assert "None of the documents uses: encrypt." in report


def test_a_nul_breaks_no_query_on_either_database(owner, start):
    assert owner.api.items("sessions?q=a%00b") == []
    call = SearchCall.objects.create(
        job=start().jobs.get(), query="a\0b", passages=["a\0\0b", r"a\u0000b"]
    )
    call.refresh_from_db()
    stored = [text.replace("\ufffd", "\0") for text in (call.query, *call.passages)]
    assert stored == ["a\0b", "a\0\0b", r"a\u0000b"]
