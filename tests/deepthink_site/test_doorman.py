"""Limits, against the real server: Django's test client does not go through them."""

import socket
import subprocess
import sys
from http.client import HTTPResponse
from urllib.parse import urlsplit

import httpx

from deepthink_site.limits import Pace

MB = 2**20


def answer(address, path, headers, body=b""):
    """Without sending any more of the body than that."""
    place = urlsplit(address)
    with socket.create_connection((place.hostname, place.port), timeout=30) as connection:
        connection.sendall(
            f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}\r\n\r\n".encode() + body
        )
        response = HTTPResponse(connection)
        response.begin()
        return response.status, response.read().decode()


def test_large_bodies_and_floods_are_refused_at_the_door_with_their_limit(deepthink):
    deepthink.env["DEEPTHINK_REQUESTS_PER_SECOND"] = "2"
    _, address, _ = deepthink.serve()
    upload = f"Content-Type: multipart/form-data; boundary=x\r\nContent-Length: {5000 * MB}"
    assert answer(address, "/library/", upload) == (
        413,
        "The upload is over the limit of 50 MB. Send it in parts.",
    )
    too_large = (413, '{"detail": "The body is over the limit of 1 MB.", "problems": []}')
    assert answer(address, "/api/v1/sessions", f"Content-Length: {MB + 1}") == too_large
    endless = b"%x\r\n%s\r\n" % (MB + 1, b"x" * (MB + 1))
    assert answer(address, "/api/v1/sessions", "Transfer-Encoding: chunked", endless) == too_large
    with httpx.Client(base_url=address, trust_env=False, timeout=30) as client:
        assert client.post("/api/v1/sessions", content=b" " * MB).status_code == 401
        assert client.post("/api/v1/sessions", content=b" " * 8 * MB).status_code == 413
        flood = (client.get("/api/v1/nowhere") for _ in range(1000))
        refusal = next(reply for reply in flood if reply.status_code == 429)
        assert (refusal.headers["Retry-After"], "2 a second" in refusal.text) == ("1", True)
        assert client.get("/healthz").status_code == 200


def test_a_flood_from_one_address_passes_and_holds_up_no_other():
    pace = Pace(rate=2)
    assert sum(pace.allows("a", now=100) for _ in range(50)) == 20
    assert pace.allows("b", now=100)
    assert sum(pace.allows("a", now=103) for _ in range(50)) == 6


def test_django_s_deployment_checks_pass_with_an_https_address(deepthink):
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    env = deepthink.env | {"DEEPTHINK_URL": "https://research.example"}
    checked = subprocess.run(command, env=env, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr
