"""Holds the processes that tests start to the same rule as the tests: loopback only."""

import os
import sys


def _refuse_outside(event, arguments):
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event == "socket.getaddrinfo":
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost", None):
        with open(os.environ["OUTSIDE_ATTEMPTS"], "a") as attempts:  # noqa: PTH123
            attempts.write(f"{host}\n")
        raise RuntimeError(f"A test tried to reach {host}")


sys.addaudithook(_refuse_outside)
