import pytest
from django_q.models import OrmQ
from django_q.signing import SignedPackage

from engine.backends.llm import patience
from sessions_app import wiring
from sessions_app.actions.library import add_folder
from sessions_app.actions.sessions import start_session
from sessions_app.jobs import runner
from sessions_app.queue import SERVER_QUEUE
from tests.fakes import Script
from tests.samples import GOAL


@pytest.fixture(autouse=True)
def llm(transactional_db, settings, monkeypatch):
    settings.LLM_URL, settings.LLM_NAME, settings.JUDGE = "http://127.0.0.1/v1", "scripted", "llm"
    script = Script()
    monkeypatch.setattr(wiring, "_server", lambda *_: script)
    monkeypatch.setattr(patience, "RETRY_SECONDS", (0, 0, 0))
    return script


@pytest.fixture
def user(django_user_model):
    return django_user_model.objects.create_user("analyst")


@pytest.fixture
def work():
    """Does what a worker would, until the queue is empty, and returns the session as it then is."""

    def drain(session, jobs=1000):
        while jobs and (message := OrmQ.objects.filter(key=SERVER_QUEUE).order_by("pk").first()):
            message.delete()
            runner.run(*SignedPackage.loads(message.payload)["args"])
            jobs -= 1
        session.refresh_from_db()
        return session

    return drain


@pytest.fixture
def start(user, docs):
    def begin(goal=GOAL, auto=True, **options):
        collections = [add_folder(user, docs)]
        return start_session(user, goal, collections, SERVER_QUEUE, auto=auto, **options)

    return begin
