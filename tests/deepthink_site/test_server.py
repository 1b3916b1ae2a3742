import asyncio
import re
import signal

import httpx
import pytest
from channels.testing import WebsocketCommunicator
from django.contrib.auth.models import User
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from deepthink_site.asgi import application
from sessions_app.actions.events import announce
from sessions_app.actions.sessions import new_session
from sessions_app.models import EventKind
from tests.browsing import ask, become_admin, timeline
from tests.processes import is_gone
from tests.samples import GOAL


def events(socket):
    return [int(number) for number in re.findall(r'data-number="(\d+)"', timeline(socket))]


def test_the_server_streams_a_session_to_its_owner_alone_and_stops_cleanly(deepthink):
    server, address, link = deepthink.serve()
    with httpx.Client(base_url=address, trust_env=False) as client:
        become_admin(client, link)
        assert client.get("/static/deepthink.css").status_code == 200
        page = ask(client)
        cookie = {"Cookie": f"sessionid={client.cookies['sessionid']}"}

    def socket(after, origin=address, headers=cookie):
        url = f"{address.replace('http', 'ws')}{page}events/{after}/"
        return connect(url, origin=origin, additional_headers=headers, proxy=None)

    with socket(0) as live:
        numbers = events(live)
    assert numbers == list(range(1, len(numbers) + 1))
    with socket(5) as late:
        assert events(late) == numbers[5:]
    for intruder in ({"headers": {}}, {"origin": "http://127.0.0.1:1"}):
        with pytest.raises(InvalidStatus), socket(0, **intruder):
            pass

    second = deepthink.run("serve", "--port", address.rpartition(":")[2])
    assert "Try another --port" in second.stderr

    children = server.children(recursive=True)
    server.send_signal(signal.SIGINT)
    server.communicate(timeout=30)
    assert server.returncode == 0
    assert all(map(is_gone, children))


def test_a_tab_that_reopens_a_thousand_events_later_gets_each_once(
    transactional_db, admin_client, settings
):
    settings.LLM_URL, settings.LLM_NAME = "http://127.0.0.1/v1", "scripted"
    session = new_session(User.objects.get(), GOAL, "nowhere", {})
    for number in range(1010):
        announce(session.pk, EventKind.NOTICE, f"Event {number}")
    cookie = f"sessionid={admin_client.cookies['sessionid'].value}".encode()

    async def reopen():
        path, html = f"/sessions/{session.pk}/events/10/", ""
        tab = WebsocketCommunicator(application, path, [(b"cookie", cookie)])
        await tab.connect(30)
        while "Event 1009" not in html:
            html += (await tab.receive_json_from(30))["html"]
        await tab.disconnect()
        return html

    assert re.findall(r"Event (\d+)", asyncio.run(reopen())) == list(map(str, range(10, 1010)))
