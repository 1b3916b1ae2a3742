import socket

import huggingface_hub as hub
import pytest

from engine.backends.llm.embeddings import ServerEmbedder
from engine.backends.local import downloads
from engine.backends.local.client import LocalRanker, ModelProcess
from engine.errors import Outage


def test_a_search_does_not_wait_for_a_long_download(model_server):
    model_server.intercept = lambda _: (200, {"message": "Downloading", "since": 0})
    reranker = LocalRanker(ModelProcess(model_server.url, "key", lambda *_: None), "slow/model")
    with pytest.raises(Outage, match="download of slow/model had not finished"):
        reranker.relevance("Why?", ["Because."])


def test_a_hub_that_never_answers_is_given_up(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        api = hub.HfApi(f"http://127.0.0.1:{silent.getsockname()[1]}", token=False)
        monkeypatch.setattr(hub, "model_info", api.model_info)
        monkeypatch.setattr(downloads, "_SECONDS_TO_ANSWER", 0.05)
        with pytest.raises(Outage, match="Could not download some/model"):
            downloads.listing("some/model")


def test_a_model_s_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(Outage, match="There is no folder"):
        downloads.checkpoint(str(tmp_path / "gone"), tmp_path, lambda *_: None)


def test_a_server_s_embedder_is_unavailable_until_a_server_is_chosen():
    with pytest.raises(Outage, match="no model server is chosen"):
        ServerEmbedder(None, "concepts").embed(["text"])
