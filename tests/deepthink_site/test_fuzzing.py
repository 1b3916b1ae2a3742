"""schemathesis against the real server, as an admin, with ids that exist among those that it tries."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import GOAL

pytestmark = pytest.mark.slow

# The first would call whatever address it was given, and the others end the test's own footing.
LEFT_OUT = "setup_(try|write)_setup|people_revoke_token|sessions_delete|library_(add_folder|delete_collection)"


def test_no_request_makes_the_api_fail(deepthink, docs, tmp_path):
    deepthink.env["DEEPTHINK_REQUESTS_PER_SECOND"] = "0"
    session = deepthink.json(GOAL, "--docs", docs, "--depth", "quick", "--auto")["id"]
    token = deepthink.run("user", "add", "local", "--admin", "--token").stdout.split()[-1]
    (tmp_path / "schemathesis.toml").write_text(f"""
        headers = {{ Authorization = "Bearer {token}" }}
        parameters = {{ "path.session_id" = "{session}", "path.collection_id" = 1, "path.number" = 1 }}
    """)
    _, address, _ = deepthink.serve()
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{address}/api/v1/openapi.json",
    ]
    command += ["--checks", "not_a_server_error", "--phases", "coverage,fuzzing", "--seed", "1"]
    command += ["--max-examples", "10", "--exclude-operation-id-regex", LEFT_OUT, "--no-color"]
    command += ["--suppress-health-check", "all", "--request-timeout", "60"]
    env = deepthink.env | {"NO_PROXY": "127.0.0.1"}
    fuzzed = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert fuzzed.returncode == 0, (
        fuzzed.stdout + (deepthink.home / "deepthink.log").read_text()[-3000:]
    )
