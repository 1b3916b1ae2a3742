"""`deepthink serve` and `deepthink worker`."""

import socket
import time
from contextlib import suppress

from django.conf import settings

from deepthink_site.cli.output import tell
from deepthink_site.supervisor.supervisor import Supervisor, supervised
from engine.errors import BadInput
from sessions_app import configuration
from sessions_app.actions.accounts import first_admin_token
from sessions_app.actions.recovery import SERVER_STOPPED
from sessions_app.queue import SERVER_QUEUE


def serve(host: str, port: int, workers: int | None) -> int:
    notice = configuration.current().notice
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        bound, port = listener.getsockname()
        address = f"http://{'127.0.0.1' if bound == '0.0.0.0' else bound}:{port}"
        address = settings.PUBLIC_URL or address
        with supervised(SERVER_QUEUE, SERVER_STOPPED, workers, listener) as supervisor:
            if notice:
                tell(notice, "dim")
            if token := first_admin_token():
                # `reverse` would load every view, and keep 40 MB for good.
                link = f"{address}/welcome/{token}/"
                print(f"Create the first admin with this one-time link: {link}", flush=True)
            tell(f"Deepthink is at {address}/ until Ctrl-C. Its log: {settings.LOG}")
            _wait(supervisor)
    return 0


def work(workers: int | None) -> int:
    notice = configuration.current().notice
    with suppress(KeyboardInterrupt), supervised(SERVER_QUEUE, SERVER_STOPPED, workers) as running:
        if notice:
            tell(notice, "dim")
        tell(f"Running the server's jobs until Ctrl-C. The log: {settings.LOG}")
        _wait(running)
    return 0


def _wait(supervisor: Supervisor) -> None:
    while supervisor.check():
        time.sleep(0.5)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise BadInput(f"Cannot listen on {host}:{port} ({cause}). Try another --port.") from error
