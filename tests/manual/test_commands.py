"""Types the manual's commands into bash, against a model and a web on loopback."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from tests import samples
from tests.manual import unrun
from tests.manual.pages import PAGES, ROOT, scripts
from tests.processes import COMMAND, wait_for
from tests.samples import GOAL, ON_DISK

pytestmark = pytest.mark.slow

LASTING = ("deepthink serve", "deepthink worker")


def runnable(page):
    blocks = ([line for line in one if line not in unrun.COMMANDS] for one in scripts(PAGES[page]))
    return [block for block in blocks if block]


class Reader:
    """Has what a page takes for granted: some files, a session, a token, a running server."""

    def __init__(self, deepthink, docs, site, folder):
        self.deepthink, self.docs, self.folder = deepthink, docs, folder
        shutil.copytree(ROOT / "docs", folder / "docs")
        (folder / "manual.pdf").write_bytes(samples.pdf([samples.BACKUPS]))
        (folder / "storage.md").write_text(ON_DISK)
        (folder / "report.md").write_text(f"{ON_DISK[:-1]} ([storage](storage.md)).\n")
        found = site.add("/report", f"<p>{ON_DISK}</p>")
        site.add("/search", {"results": [{"url": found}]})
        self.addresses = {"https://example.org": site.url}
        deepthink.env |= {
            "PATH": f"{Path(COMMAND).parent}:{deepthink.env['PATH']}",
            "CLAUDE_CONFIG_DIR": str(folder / "claude"),
            "DEEPTHINK_SEARCH": "searxng",
            "DEEPTHINK_SEARXNG_URL": site.url,
            "DEEPTHINK_FETCH_ALLOW": "127.0.0.1",
            "no_proxy": "*",
        }
        (deepthink.home / "config.json").write_text('{"default_depth": "quick"}')

    def prepare(self, text):
        deepthink, waits = self.deepthink, "$CHECKPOINT" in text
        if "$ID" in text:
            session = deepthink.json(GOAL, "--docs", self.docs, *["--auto"] * (not waits))
            deepthink.env["ID"] = session["id"]
            if waits:
                deepthink.env["CHECKPOINT"] = str(session["checkpoints"][0]["id"])
        if "$TOKEN" in text:
            made = deepthink.run("user", "add", "local", "--token")
            deepthink.env["TOKEN"] = made.stdout.split()[-1]
        if "http://127.0.0.1:8000" in text:
            self.addresses["http://127.0.0.1:8000"] = deepthink.serve()[1]

    def type(self, lines):
        script = "\n".join(lines)
        for written, ours in self.addresses.items():
            script = script.replace(written, ours)
        done = subprocess.run(
            ["bash", "-euxo", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.deepthink.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout[-1000:] + done.stderr[-3000:]

    def keep_running(self, lines):
        """Together they must make a server that is ready."""
        started = [
            self.deepthink.start(*words, *["--port", 0] * (words[0] == "serve"))
            for words in (shlex.split(line)[1:] for line in lines)
        ]
        address = started[0].stdout.readline().split()[-1].partition("/welcome/")[0]
        wait_for(lambda: httpx.get(f"{address}/healthz", timeout=60, trust_env=False).is_success)
        assert [process.poll() for process in started] == [None] * len(started)


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)])
def test_the_commands_of_a_page_run(page, deepthink, rivals, site, tmp_path):
    reader, lines = Reader(deepthink, rivals, site, tmp_path / "reader"), []
    for block in runnable(page):
        if block[0].startswith(LASTING):
            reader.keep_running(block)
        elif all(line.startswith("export ") for line in block):
            reader.type(block)  # in a shell of its own, since it names the reader's servers
        else:
            lines += block
    text = "\n".join(lines)
    reader.prepare(text)
    assert set(re.findall(r"\w+://[^/\s\"']*", text)) <= set(reader.addresses)
    reader.type(lines)
