import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from sessions_app.api import sessions
from sessions_app.models import Session
from tests.samples import GOAL, ON_DISK


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "sessions", {"goal": "why " * 2501}, 400, "10,000 characters"),
        ("POST", "sessions", {"goal": GOAL, "depth": "deep"}, 422, "depth: "),
        ("POST", "sessions", {"goal": GOAL, "collections": [10**30]}, 404, "no collection"),
        ("POST", "sessions", {"goal": GOAL, "max_dollars": float("nan")}, 400, "parse"),
        ("GET", "sessions?limit=0", None, 422, "limit: "),
        ("GET", "metrics?everyone=true", None, 403, "Only staff"),
        ("GET", "nowhere", None, 404, "nothing of yours"),
        ("PUT", "sessions", None, 405, "GET, POST"),
    ],
)
def test_every_error_has_one_shape(owner, method, path, body, status, cause):
    response = owner.api.call(method, path, body)
    assert (response.status_code, list(response.json())) == (status, ["detail", "problems"])
    assert cause in response.json()["detail"]


def test_a_body_that_is_not_json_is_told_so(owner):
    response = owner.api.post("/api/v1/sessions", "{goal}", "application/json")
    assert (response.status_code, "not JSON" in response.json()["detail"]) == (400, True)


def test_a_fault_of_the_server_s_shows_none_of_its_insides(owner, monkeypatch):
    monkeypatch.setattr(sessions, "listed_for", lambda *_: 1 / 0)
    response = owner.api.call("GET", "sessions")
    assert (response.status_code, "ZeroDivision" in response.text) == (500, False)
    assert list(response.json()) == ["detail", "problems"]


def test_an_idempotency_key_starts_one_session_for_each_user(owner, person, start):
    start().delete()  # leaves its documents
    key, asked = {"headers": {"Idempotency-Key": "k"}}, {"goal": GOAL}
    assert owner.api.call("POST", "sessions", {"goal": " "}, **key).status_code == 400
    first, again = (owner.api.call("POST", "sessions", asked, **key).json()["id"] for _ in range(2))
    assert (again, Session.objects.count()) == (first, 1)
    assert owner.api.call("POST", "sessions", asked | {"auto": True}, **key).status_code == 409
    assert "no service" in person("other").api.call("POST", "sessions", asked, **key).text


def test_a_secret_is_not_made_twice_for_one_key(owner):
    key = {"headers": {"Idempotency-Key": "k"}}
    statuses = [
        owner.api.call("POST", "tokens", {"name": "cron"}, **key).status_code for _ in range(2)
    ]
    assert (statuses, owner.tokens.filter(name="cron").count()) == ([200, 409], 1)


def test_events_are_paged_from_a_cursor_without_holes(owner, start, work):
    session, numbers = work(start()), [0]
    while page := owner.api.items(f"sessions/{session.pk}/events?after={numbers[-1]}&limit=7"):
        assert len(page) <= 7
        numbers += [event["number"] for event in page]
    assert numbers == list(range(session.last_event + 1))


def test_a_report_is_audited(owner, work):
    report = SimpleUploadedFile("r.md", f"{ON_DISK} [1]\n\n[1]: a.md".encode())
    sent = {"report": report, "sources": [SimpleUploadedFile("a.md", ON_DISK.encode())]}
    session = work(Session.objects.get(pk=owner.api.post("/api/v1/audits", sent).json()["id"]))
    assert "Confirmed: 1." in owner.api.call("GET", f"sessions/{session.pk}/files/report.md").text


def test_a_user_s_settings_shape_their_next_session(owner, start):
    assert owner.api.call("PUT", "settings", {"council": "often"}).status_code == 400
    owner.api.call("PUT", "settings", {"default_domain": "research"})
    assert start().domain == "research"


def test_the_docs_page_needs_no_other_host(client):
    page = client.get("/api/v1/docs").text
    assert "/static/ninja/swagger-ui-bundle.js" in page
    assert "http" not in page
