import socket
from pathlib import Path

import pytest

from tests import samples
from tests.model_server import ModelServer
from tests.processes import Installation
from tests.web_server import WebServer


def pytest_addoption(parser):
    crash = parser.getgroup("crash")
    crash.addoption("--rounds", type=int, default=1, help="How often each kind of fault strikes.")
    crash.addoption("--seed", type=int, default=1, help="For the faults' order and moments.")


@pytest.fixture(autouse=True)
def no_outside_lookups(monkeypatch):
    """Connections are held to loopback by pytest-socket, but looking up a name is not."""
    look_up = socket.getaddrinfo

    def on_loopback(host, *args, **options):
        assert host in ("127.0.0.1", "::1", "localhost", None), f"A test looked up {host}"
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", on_loopback)


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path / "lantern"
    folder.mkdir()
    for name, text in samples.FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def rivals(docs):
    for name, text in samples.RIVALS.items():
        (docs / name).write_text(text)
    return docs


@pytest.fixture
def model_server():
    with ModelServer() as server:
        yield server
        server.shutdown()


@pytest.fixture
def site():
    with WebServer() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("migrated") / "home")
    assert installation.json("--list") == []
    return installation


@pytest.fixture
def deepthink(tmp_path, migrated, model_server):
    attempts = tmp_path / "outside-attempts"
    installation = migrated.copy(
        tmp_path / "home",
        OPENAI_BASE_URL=model_server.url,
        DEEPTHINK_MODEL="scripted",
        PYTHONPATH=str(Path(__file__).with_name("loopback_only")),
        OUTSIDE_ATTEMPTS=str(attempts),
    )
    yield installation
    installation.close()
    assert not attempts.exists(), attempts.read_text()
