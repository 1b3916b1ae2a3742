"""Runs the real `deepthink` command, with real workers, in a state folder of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests import databases

COMMAND = str(Path(sys.executable).with_name("deepthink"))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def kill(*processes):
    """One may be gone by its turn, since children end with their parent."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    wait_for(lambda: all(map(is_gone, processes)))


class Installation:
    command = COMMAND

    def __init__(self, home, **variables):
        """On PostgreSQL it gets a new database, unless DATABASE_URL is among the variables."""
        if databases.SERVER and "DATABASE_URL" not in variables:
            variables["DATABASE_URL"] = databases.new_database()
        self.home = home
        self.env = {**os.environ, "DEEPTHINK_HOME": str(home), **variables}
        self.env.pop("DJANGO_SETTINGS_MODULE", None)
        self._started = []

    def copy(self, home, **variables):
        if url := self.env.get("DATABASE_URL"):
            variables["DATABASE_URL"] = databases.new_database(copy_of=url)
        return Installation(shutil.copytree(self.home, home), **variables)

    def start(self, *arguments, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [self.command, *map(str, arguments)]
        self._started.append(psutil.Popen(command, env=self.env, text=True, **pipes | options))
        return self._started[-1]

    def run(self, *arguments, seconds=90):
        process = self.start(*arguments)
        out, err = process.communicate(timeout=seconds)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def json(self, *arguments, **options):
        finished = self.run(*arguments, "--json", **options)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    def serve(self):
        """The server's process, its address, and its link for the first admin if there is none."""
        server = self.start("serve", "--port", "0", stderr=subprocess.STDOUT)
        said = ""
        while "until Ctrl-C" not in said:
            line = server.stdout.readline()
            assert line, said
            said += line
        address = re.search(r"is at (http://[^/]+)", said)[1]
        link = re.search(r"link: (\S+)", said)
        assert httpx.get(f"{address}/healthz", timeout=60, trust_env=False).status_code == 200
        return server, address, link and link[1]

    def close(self):
        for process in self._started:
            if process.poll() is None:
                process.kill()
                process.communicate()
