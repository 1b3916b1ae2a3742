import json

import pytest
from click.testing import CliRunner

from deepthink_site.cli.commands import tools
from engine.errors import BadInput
from engine.thinking.values import Remembered
from sessions_app.actions.accounts import local_user
from sessions_app.actions.memory import remember
from sessions_app.actions.sessions import new_session
from tests.samples import GOAL, ON_DISK, RETENTION, SPEED


@pytest.fixture
def memory(db, settings, django_user_model, monkeypatch):
    """The command, in this process, where `local` has two memories and `ada` one."""
    settings.LLM_URL, settings.LLM_NAME, settings.JUDGE = "http://127.0.0.1/v1", "scripted", "llm"
    monkeypatch.setattr(tools, "boot", lambda: None)
    ada = django_user_model.objects.create_user("ada")
    for user, text in [(local_user(), ON_DISK), (local_user(), RETENTION), (ada, SPEED)]:
        remember(new_session(user, GOAL, "none", {}), Remembered.FINDING, text, "manual.md")

    def run(*arguments):
        result = CliRunner().invoke(tools.memory, map(str, arguments), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run


def test_it_lists_the_users_own_memories_newest_first(memory):
    assert memory().splitlines() == [
        f"{one['id']}  {one['date']}  finding: {text} (manual.md)"
        for one, text in zip(memory("--json"), (RETENTION, ON_DISK), strict=True)
    ]


def test_it_forgets_one(memory):
    newest, older = memory("--json")
    assert memory("--forget", newest["id"], "--json") == [older]


def test_forgetting_all_leaves_other_users_alone(memory):
    assert memory("--forget-all", "--json") == []
    assert SPEED in memory("--user", "ada")


def test_it_refuses_to_forget_another_users_memory(memory):
    (hers,) = memory("--user", "ada", "--json")
    with pytest.raises(BadInput, match="You have no memory"):
        memory("--forget", hers["id"])
    assert memory("--user", "ada", "--json") == [hers]
