import json

import pytest

from tests.samples import GOAL
from tests.search_models import HEART, HEART_QUESTION

pytestmark = pytest.mark.slow


@pytest.fixture
def by_server(deepthink, docs):
    (docs / "notes.md").write_text(f"# Notes\n\n## Arteries\n\n{HEART}")
    deepthink.env |= {"DEEPTHINK_EMBEDDER": "server:concepts", "DEEPTHINK_RERANKER": "none"}
    return deepthink


def embedded(model_server):
    return [text for request in model_server.requests for text in request.get("input", ())]


def test_the_command_waits_for_the_vectors_and_makes_them_once(by_server, docs, model_server):
    [hit] = by_server.json("search", HEART_QUESTION, "--docs", docs)
    assert (hit["heading"], hit["lead"], hit["text"]) == ("Notes › Arteries", None, HEART)
    model_server.requests.clear()
    assert by_server.json("search", HEART_QUESTION, "--docs", docs) == [hit]
    assert embedded(model_server) == [HEART_QUESTION]


def test_a_session_has_its_documents_embedded_in_the_background(by_server, docs, model_server):
    assert by_server.json(GOAL, "--docs", docs, "--auto")["status"] == "completed"
    assert len([text for text in embedded(model_server) if HEART in text]) >= 1


def test_without_its_model_it_goes_by_words_and_says_so(deepthink, docs, model_server, tmp_path):
    deepthink.env |= {"DEEPTHINK_EMBEDDER": str(tmp_path), "DEEPTHINK_RERANKER": "none"}
    run = deepthink.run("search", "snapshot", "--docs", docs, "--json")
    assert "snapshot" in json.loads(run.stdout)[0]["text"]
    assert "Search goes by words" in run.stderr
    assert model_server.requests == []
