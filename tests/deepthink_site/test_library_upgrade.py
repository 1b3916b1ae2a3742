"""The library of release 0.1.0 is read again, and its originals go into backups."""

import sqlite3
from contextlib import closing

import pytest

from tests.browsing import settled
from tests.processes import Installation, wait_for
from tests.releases import stored
from tests.samples import FILES, GOAL, RETENTION

SHORTER = RETENTION.replace("7", "10")


@pytest.fixture
def installation(tmp_path, model_server):
    made = []

    def make(**variables):
        variables |= {"OPENAI_BASE_URL": model_server.url, "DEEPTHINK_MODEL": "scripted"}
        made.append(Installation(tmp_path / f"home-{len(made)}", **variables))
        return made[-1]

    yield make
    for one in made:
        one.close()


@pytest.fixture(params=["database", "backup"])
def upgraded(request, installation):
    if request.param == "database":
        deepthink = installation(DATABASE_URL="")
        stored.unpack("0.1.0", deepthink.home)
    else:
        deepthink = installation()
        assert deepthink.run("restore", stored.backup_of("0.1.0")).returncode == 0
    return deepthink


def items(api, path, **params):
    return api.get(path, params=params).raise_for_status().json()["items"]


def replace_storage(api, collection):
    files = {"files": ("storage.md", SHORTER)}
    api.post(f"collections/{collection}/files", files=files).raise_for_status()
    wait_for(lambda: not api.get(f"collections/{collection}").json()["is_indexing"])


def test_uploads_are_read_again_unasked_and_a_waiting_session_keeps_its_version(upgraded):
    with stored.admin_api(upgraded) as api:
        collections = [one["id"] for one in items(api, "collections")]
        files = [f"collections/{pk}/files" for pk in collections]
        read = [one["id"] for one in items(api, "sources") if "://" not in one["location"]]
        wait_for(lambda: all(one["source"] > max(read) for at in files for one in items(api, at)))
        assert all(api.get(f"sources/{pk}/original").is_success for pk in read)

        [waiting] = items(api, "sessions", status="waiting")
        for pk in collections:
            replace_storage(api, pk)
        api.post(f"sessions/{waiting['id']}/auto").raise_for_status()
        report = settled(api, waiting["id"])["report"]
        assert (RETENTION in report, SHORTER in report) == (True, False)
        assert RETENTION not in str(items(api, "search", q="days"))


def test_a_source_s_text_is_the_last_column_after_the_upgrade(upgraded):
    if upgraded.env.get("DATABASE_URL"):
        pytest.skip("Only SQLite reads through a column to reach the next.")
    assert upgraded.run("--list").returncode == 0
    with closing(sqlite3.connect(upgraded.home / stored.DATABASE)) as database:
        columns = database.execute("SELECT name FROM pragma_table_info('sessions_app_source')")
        assert columns.fetchall()[-1] == ("text",)


def test_a_restored_backup_has_the_original_of_a_replaced_upload(installation):
    first, second = installation(), installation()
    with stored.admin_api(first) as api:
        files = {"files": ("storage.md", FILES["storage.md"])}
        collection = api.post("collections", files=files).json()["id"]
        asked = {"goal": GOAL, "auto": True, "depth": "quick"}
        session = settled(api, api.post("sessions", json=asked).json()["id"])
        replace_storage(api, collection)
    assert second.run("restore", first.run("backup").stdout.strip()).returncode == 0
    with stored.admin_api(second) as api:
        original = api.get(f"sessions/{session['id']}/versions/1/citations/1/original")
        assert original.text == FILES["storage.md"]
