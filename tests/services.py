"""A PostgreSQL and a Redis of the tests' own, which they may kill."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import psycopg

from tests.processes import kill, wait_for

_DEBIAN = sorted(Path("/usr/lib/postgresql").glob("*/bin"))[-1:]
_PATH = os.pathsep.join([os.environ["PATH"], *map(str, _DEBIAN)])


def free_ports(count):
    with ExitStack() as held:  # all at once, so that they differ
        probes = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


def free_port():
    return free_ports(1)[0]


def _program(name):
    found = shutil.which(name, path=_PATH)
    assert found, f"These tests need {name}."
    return found


class _Service:
    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    def start(self):
        self._process = psutil.Popen(self.command, **self.options)
        wait_for(self.is_up)

    def kill(self):
        self._process.suspend()  # so that it starts no child meanwhile
        kill(self._process, *self._process.children(recursive=True))
        self._process.wait()


class Postgres(_Service):
    def __init__(self):
        self.folder, port = tempfile.mkdtemp(), free_port()
        self.url = f"postgres://postgres@127.0.0.1:{port}/postgres"
        self.options = {
            "cwd": self.folder,
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.STDOUT,
        }
        if os.getuid() == 0:  # which it refuses to run as
            shutil.chown(self.folder, "postgres")
            self.options["user"] = "postgres"
        setup = [
            "--username=postgres",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        ]
        subprocess.run([_program("initdb"), *setup, "data"], check=True, **self.options)
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        # A killed process loses nothing that it has handed to the system.
        self.command = [_program("postgres"), *place, "-c", "fsync=off"]

    def is_up(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False


class Redis(_Service):
    def __init__(self):
        self.folder, self._port = tempfile.mkdtemp(), free_port()
        self.url = f"redis://127.0.0.1:{self._port}"
        self.options = {"cwd": self.folder, "stdout": subprocess.DEVNULL}
        self.command = [_program("redis-server"), "--bind", "127.0.0.1", "--port", str(self._port)]

    def is_up(self):
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self._port)):
            return True
        return False
