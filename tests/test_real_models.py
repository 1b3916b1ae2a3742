import json
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

from engine.evidence.judges.nli import ENGLISH
from engine.sources.readers import read_document
from tests.processes import Installation
from tests.samples import BACKUPS, ON_DISK, SPEED
from tests.search_models import HEART, HEART_QUESTION

pytestmark = pytest.mark.real_models

GOAL = "When should I not use WAL mode in SQLite, and what does it cost?"
SMALL = "HuggingFaceTB/SmolLM2-360M-Instruct"
SQLITE_DOCS = Path("/usr/share/doc/sqlite3")  # Debian's sqlite3-doc


def test_a_whole_session_on_a_small_model_with_the_entailment_judge(tmp_path):
    deepthink = Installation(tmp_path, DEEPTHINK_LOCAL_MODEL=SMALL, DEEPTHINK_EMBEDDER="english")
    try:
        result = deepthink.json(GOAL, "--docs", SQLITE_DOCS, "--auto", seconds=3000)
    finally:
        deepthink.close()
    paths = {source["id"]: Path(source["location"]) for source in result["sources"]}
    confirmed = [claim for claim in result["claims"] if claim["verdict"] == "confirmed"]
    assert result["status"] == "completed"
    assert [task["phase"] for task in result["tasks"]] == ["synthesized"] * len(result["tasks"])
    assert len(confirmed) >= 3
    assert "[1]" in result["report"].partition("## Doubts")[0]
    assert result["usage"]["prompt_tokens"] <= 9000
    for evidence in (evidence for claim in confirmed for evidence in claim["evidence"]):
        path = paths[evidence["source"]]
        assert evidence["quote"] in read_document(path.name, path.read_bytes()).text


def test_the_embedded_model_stops_a_reply_that_nobody_awaits(settings):
    from engine.backends.local import llama, weights

    # Another process fetches the model, which a test's own may not.
    with ProcessPoolExecutor(1, get_context("spawn")) as other:
        file = other.submit(weights.gguf_file, SMALL, settings.LOCAL_CACHE, print).result()
    llm = llama.Llama(file, 2048, 2)

    def reply(is_awaited, prompt="Say something."):
        request = {"messages": [{"role": "user", "content": prompt}], "max_tokens": 99}
        return llm.chat(request | {"grammar": f'root ::= "你好 {ON_DISK}"'}, is_awaited)

    patience = iter([True] * 8 + [False])
    assert reply(patience.__next__) == {"error": "The reply was cut off."}
    whole = reply(lambda: True)
    assert whole["choices"][0]["message"]["content"] == f"你好 {ON_DISK}"
    assert whole["choices"][0]["finish_reason"] == "stop"
    assert whole["usage"]["completion_tokens"] > 8
    assert "context size" in reply(lambda: True, "word " * 3000)["error"]["message"]


@pytest.mark.parametrize("name", ["missing.gguf", "broken.gguf"])
def test_a_local_model_that_cannot_be_loaded_pauses_with_the_fix(tmp_path, docs, name):
    (tmp_path / "broken.gguf").write_text("not a model")
    deepthink = Installation(tmp_path / "home", DEEPTHINK_LOCAL_MODEL=str(tmp_path / name))
    run = deepthink.run("How does Lantern store messages?", "--docs", docs, "--auto")
    assert run.returncode == 1
    assert "DEEPTHINK_LOCAL_MODEL" in run.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("evidence", "true", "false"),
    [
        (
            "Acme published its results. The firm's sales grew 12% in 2024, to $1,200,000.",
            ["Acme's sales rose by 12% in 2024.", "Acme's sales reached $1.2 million in 2024."],
            [
                "Acme's sales fell 12% in 2024.",
                "Acme's sales grew 21% in 2024.",
                "It is false that Acme's sales grew 12% in 2024.",
                "Acme's sales grew 12% in 2024 because it published its results.",
            ],
        ),
        (
            "该公司2024年的销售额增长了12%，达到120万元。",
            ["该公司2024年销售额达到1,200,000元。"],
            ["该公司2024年的销售额下降了12%。", "该公司2024年的销售额没有增长。"],
        ),
    ],
    ids=["english", "chinese"],
)
def test_the_entailment_judge_confirms_paraphrases_and_no_distortion(
    tmp_path, evidence, true, false
):
    rows = ({"id": c, "claim": c, "evidence": [{"text": evidence}]} for c in [*true, *false])
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run = Installation(tmp_path / "home").run("check", tmp_path / "rows.jsonl", seconds=900)
    results = map(json.loads, run.stdout.splitlines())
    assert [row["id"] for row in results if row["verdict"] == "confirmed"] == true


def test_our_deberta_scores_as_the_library_s_does(tmp_path, settings, monkeypatch):
    import transformers

    from engine.backends.local import deberta, dense, downloads

    # The command fetches the model, which a test's own process may not.
    row = {"id": 1, "claim": ON_DISK, "evidence": [{"text": ON_DISK}]}
    (tmp_path / "row.jsonl").write_text(json.dumps(row))
    Installation(tmp_path / "home").run("check", tmp_path / "row.jsonl", seconds=900)
    folder = downloads.checkpoint(ENGLISH, settings.LOCAL_CACHE, lambda *_: None)
    far = f"{SPEED} {'The weather was mild that day. ' * 30}"
    pairs = [(ON_DISK, "Lantern keeps a log."), (far, "Lantern is slow."), (BACKUPS, SPEED)]
    classify = transformers.pipeline("text-classification", str(folder), dtype="float32")
    inputs = [{"text": premise, "text_pair": claim} for premise, claim in pairs]
    rows = classify(inputs, top_k=None, function_to_apply="none")
    theirs = [{one["label"].lower(): one["score"] for one in row} for row in rows]
    rounded = deberta.Deberta(folder, 2).logits(pairs)
    assert [max(row, key=row.get) for row in rounded] == [max(row, key=row.get) for row in theirs]
    monkeypatch.setattr(deberta, "fast", dense.exact)
    exact = deberta.Deberta(folder, 2).logits(pairs)
    assert exact == [pytest.approx(row, abs=0.05) for row in theirs]


@pytest.mark.parametrize(
    ("embedder", "question"),
    [("english", HEART_QUESTION), ("multilingual", "心脏病发作的原因是什么？")],
)
def test_search_finds_a_passage_that_shares_no_word(tmp_path, docs, embedder, question):
    (docs / "notes.txt").write_text(HEART)
    deepthink = Installation(tmp_path / "home", DEEPTHINK_EMBEDDER=embedder)
    hits = deepthink.json("search", question, "--docs", docs, seconds=900)
    assert [hit["text"] for hit in hits] == [HEART]
