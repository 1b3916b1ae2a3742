import socket
import threading

import pytest

from engine.backends.local.client import LocalEntailer, ModelProcess
from engine.backends.local.server import ModelServer
from engine.backends.local.shelf import Shelf
from engine.errors import Hiccup, Outage


class Agreeable:
    def logits(self, pairs):
        return [{"entailment": 5.0, "neutral": 0.0, "contradiction": 0.0} for _ in pairs]


class StockedShelf(Shelf):
    def __init__(self):
        super().__init__(cache=None, window=0)
        self.opened = []
        self.failures = []

    def _open(self, name, kind):
        self.opened.append(name)
        if self.failures:
            raise self.failures.pop()
        return Agreeable()


@pytest.fixture
def shelf():
    return StockedShelf()


@pytest.fixture
def url(shelf):
    with ModelServer(socket.create_server(("127.0.0.1", 0)), "key", shelf) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.socket.getsockname()[1]}"
        server.shutdown()


def entail(url, key="key"):
    return LocalEntailer(ModelProcess(url, key, lambda *_: None)).entail("a-model", [("A.", "A.")])


def test_a_model_is_loaded_once_when_first_asked_for(shelf, url):
    assert shelf.opened == []
    assert entail(url)[0].entails == pytest.approx(0.987, abs=0.001)
    entail(url)
    assert shelf.opened == ["a-model"]


def test_a_failed_load_is_named_and_tried_again(shelf, url):
    shelf.failures.append(Outage("Could not download it."))
    with pytest.raises(Outage, match="Could not download"):
        entail(url)
    assert entail(url)


def test_it_answers_nobody_without_the_key(shelf, url):
    with pytest.raises(Hiccup):
        entail(url, key="guess")
    assert shelf.opened == []
