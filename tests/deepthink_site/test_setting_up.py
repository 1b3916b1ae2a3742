import subprocess

import pytest

from tests.samples import GOAL

pytestmark = pytest.mark.slow

KEY = "sk-a-secret-key"


def test_a_saved_model_runs_a_session_that_is_cancelled_and_retried(deepthink, model_server, docs):
    del deepthink.env["OPENAI_BASE_URL"], deepthink.env["DEEPTHINK_MODEL"]
    options = ["--provider", "url", "--url", model_server.url, "--model", "scripted"]
    setup = deepthink.start("setup", *options, "--keys-from-stdin", stdin=subprocess.PIPE)
    _, said = setup.communicate(f"{KEY}\n", timeout=90)
    assert (setup.returncode, said.count("works"), KEY in said) == (0, 2, False)
    deepthink.env["DEEPTHINK_SEARCH"] = ""
    refused = deepthink.run("setup", "--search", "searxng", "--search-url", model_server.url)
    assert "Nothing is saved" in refused.stderr
    deepthink.env["DEEPTHINK_SEARCH"] = "none"

    session = deepthink.json(GOAL, "--docs", docs, "--depth", "quick")["id"]
    assert deepthink.run("cancel", session).returncode == 0
    resumed = deepthink.run("--resume", session, "--auto")
    assert (resumed.returncode, f"deepthink retry {session}" in resumed.stderr) == (1, True)
    assert deepthink.json("retry", session)["status"] == "waiting"
