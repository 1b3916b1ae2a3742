import socket

import psutil

from deepthink_site.supervisor.process import Child


def test_a_child_has_its_variables_from_its_first_instruction():
    """The allocator's settings count only then."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        Child("models", {"MALLOC_TRIM_THRESHOLD_": "65536"}, listener),
    ):
        [child] = (one for one in psutil.Process().children() if "models" in command_of(one))
        assert child.environ()["MALLOC_TRIM_THRESHOLD_"] == "65536"


def command_of(process):
    return [] if process.status() == psutil.STATUS_ZOMBIE else process.cmdline()
