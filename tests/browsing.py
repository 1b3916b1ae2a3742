"""What a person does on a running server, through an httpx client."""

import json
from contextlib import contextmanager

import httpx

from tests.processes import wait_for
from tests.samples import GOAL, ON_DISK

PASSWORD = "a-long-phrase"


def post(client, url, fields, form=None, **options):
    """As a browser does: it gets the page that has the form, and says where it has come from."""
    origin = client.get(form or url).url
    return client.post(
        url,
        data=fields | {"csrfmiddlewaretoken": client.cookies["csrftoken"]},
        headers={"Origin": f"{origin.scheme}://{origin.netloc.decode()}"},
        **options,
    )


def become_admin(client, link):
    fields = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD}
    assert post(client, link, fields).is_redirect


def bearer(deepthink, name="admin"):
    """That user's header for the API."""
    token = deepthink.run("user", "add", name, "--token").stdout.split()[-1]
    return {"Authorization": f"Bearer {token}"}


@contextmanager
def api_of(deepthink, name):
    """That user's client of a server that runs meanwhile."""
    headers, (server, address, _) = bearer(deepthink, name), deepthink.serve()
    options = {"base_url": f"{address}/api/v1/", "timeout": 60, "trust_env": False}
    with httpx.Client(headers=headers, **options) as client:
        yield client
    server.terminate()
    server.communicate()


def settled(api, session_id):
    def at_rest():
        session = api.get(f"sessions/{session_id}").json()
        return session["status"] != "running" and session

    return wait_for(at_rest)


def ask(client, text=ON_DISK):
    """The page of a new session on one uploaded document."""
    asked = {"goal": GOAL, "depth": "quick", "auto": "on"}
    return post(client, "/", asked, files={"uploads": ("a.txt", text)}).headers["Location"]


def timeline(socket):
    """Up to the session's last event."""
    html = ""
    while "Completed." not in html:
        html += json.loads(socket.recv(timeout=60))["html"]
    return html
