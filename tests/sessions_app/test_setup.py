import pytest
from django.urls import reverse
from django_q.models import OrmQ

from engine.errors import Outage
from sessions_app import configuration, variables, wiring
from sessions_app.models import SavedVariable
from sessions_app.selectors.exports import exports_of

KEY = "sk-a-secret-key"
CHOICE = {"provider": "deepseek", "key": KEY, "search": "none"}


@pytest.fixture(autouse=True)
def bare_environment(llm, settings):
    settings.LLM_URL = settings.LLM_NAME = ""


def test_a_saved_choice_is_used_and_its_key_is_never_shown(root, start, work):
    root.browser.post(reverse("setup"), CHOICE)
    assert (configuration.current().llm, configuration.current().key) == ("deepseek-chat", KEY)
    session = start()
    queued = str([message.task for message in OrmQ.objects.all()])
    saved = SavedVariable.objects.get(name=variables.KEY)
    pages = [
        reverse("setup"),
        work(session).get_absolute_url(),
        reverse("admin:sessions_app_savedvariable_changelist"),
        reverse("admin:sessions_app_savedvariable_change", args=[saved.pk]),
    ]
    seen = [root.browser.get(page).text for page in pages] + [root.api.call("GET", "setup").text]
    seen += [root.browser.post(reverse("setup"), CHOICE | {"window": "x"}).text, queued]
    assert KEY not in "".join(seen) + "".join(str(make()) for make in exports_of(session).values())


def test_a_key_is_kept_for_its_own_server_alone(root):
    root.api.call("PUT", "setup", CHOICE)
    root.api.call("PUT", "setup", CHOICE | {"key": "", "model": "other"})
    assert (configuration.current().llm, configuration.current().key) == ("other", KEY)
    root.api.call("PUT", "setup", {"provider": "url", "url": "http://127.0.0.1:9/v1"})
    assert configuration.current().key == ""


def test_the_environment_overrides_what_is_saved(root, settings):
    root.api.call("PUT", "setup", CHOICE)
    settings.LLM_URL = "http://127.0.0.1:9/v1"
    assert (configuration.current().url, configuration.current().key) == (settings.LLM_URL, "")
    assert "environment sets OPENAI_BASE_URL" in root.browser.get(reverse("setup")).text


def test_a_choice_is_tried_without_being_saved(root, monkeypatch):
    def refusing(url, key, name):
        raise Outage(f"{url} refuses the key.")

    worked = root.api.call("POST", "setup/test", CHOICE).json()["checks"]
    assert [check["health"] for check in worked] == ["works", "works"]
    monkeypatch.setattr(wiring, "_server", refusing)
    assert (
        "api.deepseek.com refuses"
        in root.browser.post(reverse("setup"), CHOICE | {"test": "yes"}).text
    )
    assert not SavedVariable.objects.exists()


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"provider": "openai"}, "OpenAI needs a key"),
        ({"provider": "ollama"}, "Name the model"),
        ({"provider": "url", "url": "localhost:8080"}, "is not a URL"),
        ({"provider": "url", "url": "http://me:secret@127.0.0.1"}, "must not hold a password"),
        (CHOICE | {"search": "tavily"}, "Tavily needs a key"),
    ],
)
def test_a_choice_that_cannot_work_is_refused_with_its_cause(root, choice, cause):
    assert cause in root.api.call("PUT", "setup", choice).json()["detail"]
