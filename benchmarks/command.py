"""The real `deepthink` command, in the scratch installation."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

COMMAND = str(Path(sys.executable).with_name("deepthink"))


def run(*arguments: str) -> None:
    subprocess.run([COMMAND, *arguments], capture_output=True, check=True)


@contextmanager
def running(*arguments: str) -> Iterator[psutil.Process]:
    quiet = subprocess.DEVNULL
    with subprocess.Popen([COMMAND, *arguments], stdout=quiet, stderr=quiet) as process:
        try:
            yield psutil.Process(process.pid)
        finally:
            process.terminate()


@contextmanager
def serving(*options: str) -> Iterator[tuple[psutil.Process, str]]:
    """Its supervisor and its address, once it is ready."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with running("serve", "--port", str(port), *options) as server:
        while not _is_ready(address := f"http://127.0.0.1:{port}"):
            assert server.status() != psutil.STATUS_ZOMBIE, "The server did not start."
            time.sleep(0.1)
        yield server, address


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def _is_ready(address: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(f"{address}/healthz", timeout=60, trust_env=False).is_success
    return False
