"""schemathesis, as an admin and on a real session. No worker runs what it starts."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from sessions_app.actions.tokens import issue_token

pytestmark = pytest.mark.slow

# The first would call any address that it was given. The others would end the test's own footing.
LEFT_OUT = "_(try_setup|revoke_token|sessions_delete|delete_collection)$"


def test_no_request_makes_the_api_fail(live_server, start, work, user, tmp_path):
    user.is_staff = user.is_superuser = True
    user.save()
    session = work(start())
    (tmp_path / "schemathesis.toml").write_text(f"""
        headers = {{ Authorization = "Bearer {issue_token(user)}" }}
        [parameters]
        "path.session_id" = "{session.pk}"
        "path.collection_id" = {session.collections.get().pk}
        "path.number" = 1
    """)
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{live_server.url}/api/v1/openapi.json",
    ]
    command += ["--checks", "not_a_server_error", "--phases", "coverage,fuzzing", "--seed", "1"]
    command += ["--max-examples", "10", "--exclude-operation-id-regex", LEFT_OUT, "--no-color"]
    command += ["--suppress-health-check", "all", "--request-timeout", "60"]
    env = os.environ | {"NO_PROXY": "localhost"}
    fuzzed = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert fuzzed.returncode == 0, fuzzed.stdout
