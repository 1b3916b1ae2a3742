from pathlib import Path

import pytest

from engine.evidence.documents import read_document
from tests.processes import Installation

pytestmark = pytest.mark.real_models

GOAL = "When should I not use WAL mode in SQLite, and what does it cost?"
SQLITE_DOCS = Path("/usr/share/doc/sqlite3")  # Debian's sqlite3-doc


def test_a_whole_session_on_a_small_model_with_the_entailment_judge(tmp_path):
    deepthink = Installation(tmp_path, DEEPTHINK_LOCAL_MODEL="HuggingFaceTB/SmolLM2-360M-Instruct")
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


@pytest.mark.parametrize("name", ["missing.gguf", "broken.gguf"])
def test_a_local_model_that_cannot_be_loaded_pauses_with_the_fix(tmp_path, docs, name):
    (tmp_path / "broken.gguf").write_text("not a model")
    deepthink = Installation(tmp_path / "home", DEEPTHINK_LOCAL_MODEL=str(tmp_path / name))
    run = deepthink.run("How does Lantern store messages?", "--docs", docs, "--auto")
    assert run.returncode == 1
    assert "DEEPTHINK_LOCAL_MODEL" in run.stderr.splitlines()[-1]
