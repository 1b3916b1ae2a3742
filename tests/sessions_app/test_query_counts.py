import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.large_session import STATES, large_session
from sessions_app.actions.sharing import publish_link, share
from sessions_app.actions.tokens import invite, issue_token

LISTS = ("", "library/", "sources/", "memory/", "metrics/", "people/", "account/")
API_LISTS = (
    "sessions",
    "checkpoints",
    "collections",
    "sources",
    "memory",
    "users",
    "tokens",
    "invitations",
)
ADMIN_LISTS = (
    "session",
    "task",
    "claim",
    "evidence",
    "step",
    "event",
    "checkpoint",
    "share",
    "source",
)


def count(client, address):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(address).status_code == 200, address
    return len(queries)


def counts(root, state, size):
    """After adding that many of everything."""
    session = large_session(root, state, tasks=size, claims=2 * size, steps=3 * size)
    for number in range(size):
        friend = User.objects.create_user(f"{size}-{number}")
        share(session, "viewer", user=friend.username)
        share(large_session(friend, state, 1, 1, 1), "reviewer", user=root.username)
        root.memories.create(session=session, kind="finding", text="It is so.")
        root.collection_set.create(name="Notes", path=f"/{size}/{number}")
        invite(root, "")
        issue_token(root)
    pages = [f"/{name}" for name in LISTS] + [
        f"/admin/sessions_app/{name}/" for name in ADMIN_LISTS
    ]
    pages += [session.get_absolute_url() + part for part in ("", "state/", "shares/")]
    pages += [publish_link(session).url] if session.report else []
    routes = [
        *API_LISTS,
        *(f"sessions/{session.pk}{part}" for part in ("", "/events", "/steps", "/shares")),
    ]
    root.api.call("GET", "account")  # a token's first use of the day is noted
    asked = [(root.browser, page) for page in pages] + [
        (root.api, f"/api/v1/{one}") for one in routes
    ]
    return [count(*one) for one in asked], [address for _, address in asked]


@pytest.mark.parametrize("state", STATES)
def test_query_counts_do_not_grow_with_the_rows(root, state):
    (few, _), (many, addresses) = counts(root, state, 1), counts(root, state, 5)
    assert dict(zip(addresses, many, strict=True)) == dict(zip(addresses, few, strict=True))
