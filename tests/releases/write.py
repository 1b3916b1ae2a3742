"""Stores a small installation as this release writes it: `pytest tests/releases/write.py`.

Run it once for a release that changes a table. Never run it again for one that is out.
"""

import json
import lzma
import re
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version

from tests import samples
from tests.annual_reports import write_reports
from tests.browsing import settled
from tests.processes import Installation
from tests.releases import stored

_CHINESE = "Lantern 把消息存储在磁盘上的日志里。Lantern 默认把消息存储 7 天。"
_RIVAL = "Lantern stores messages for 30 days by default."


def test_this_release_is_stored(tmp_path, model_server, site):
    page = site.add("/storage", f"<title>Storage</title><p>{samples.ON_DISK}</p>")
    site.add("/search", {"results": [{"url": page}]})
    deepthink = Installation(
        tmp_path / "home",
        DATABASE_URL="",
        OPENAI_BASE_URL=model_server.url,
        DEEPTHINK_MODEL="scripted",
        DEEPTHINK_SEARCH="searxng",
        DEEPTHINK_SEARXNG_URL=site.url,
        DEEPTHINK_FETCH_ALLOW="127.0.0.1",
    )
    deepthink.run("user", "add", "ada", "--admin")
    deepthink.run("user", "add", "bo")
    try:
        with stored.admin_api(deepthink) as api:
            _use(api, write_reports(tmp_path / "reports"))
            answers = {path: stored.answer(api, path) for path in _paths(api)}
    finally:
        deepthink.close()
    _keep(deepthink, answers, stored.FOLDER / version("deepthink"))


def _use(api, reports):
    def post(path, body=None, **options):
        reply = api.post(path, json=body, **options)
        assert reply.is_success, reply.text
        return reply.json()

    def research(goal, files, **options):
        library = [post("collections", files=[("files", one) for one in files.items()])["id"]]
        body = {"goal": goal, "auto": True, "depth": "quick", "collections": library} | options
        return settled(api, post("sessions", body)["id"])

    api.put("settings", json={"thinking": {"max_cycles": 2}}).raise_for_status()
    post("invitations", {})
    first = research(samples.GOAL, samples.FILES | {"old.txt": _RIVAL}, options={"council": True})
    own = f"sessions/{first['id']}"
    post(f"{own}/shares", {"role": "reviewer", "user": "bo"})
    api.put(f"{own}/link").raise_for_status()
    for kind, text in {"question": "Where are messages?", "edit": samples.ON_DISK}.items():
        post(f"{own}/reworks", {"kind": kind, "text": text})
        settled(api, first["id"])
    statements = {path.name: path.read_bytes() for path in reports.iterdir()}
    research("What were Northwind's margins, and why have they improved?", statements)
    research("Should we choose Kafka or RabbitMQ?", samples.RIVALS)
    research("Lantern 把消息存储在哪里，Lantern 默认把消息存储几天？", {"存储.txt": _CHINESE})
    research(samples.GOAL, samples.FILES, collections=[], web=True)
    research(samples.GOAL, samples.FILES, auto=False)
    report = ("report.md", f"{samples.ON_DISK[:-1]} ([storage](storage.md)).")
    sources = ("storage.md", samples.ON_DISK)
    settled(api, post("audits", files={"report": report, "sources": sources})["id"])


def _paths(api):
    yield from ("sessions", "checkpoints", "collections", "sources", "memory", "settings")
    for collection in api.get("collections").json()["items"]:
        yield f"collections/{collection['id']}/files"
    for listed in api.get("sessions").json()["items"]:
        own = f"sessions/{listed['id']}"
        yield from (own, f"{own}/events?limit=500", f"{own}/steps?limit=500", f"{own}/shares")
        numbers = set(re.findall(r"\[(\d+)\]", api.get(own).json()["report"]))
        cited = (f"{own}/versions/1/citations/{number}" for number in sorted(numbers, key=int))
        yield from (path for path in cited if api.get(path).is_success)


def _keep(deepthink, answers, folder):
    folder.mkdir()
    database = deepthink.home / stored.DATABASE
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.execute("UPDATE sessions_app_job SET worker = ''")  # it names this machine
        connection.execute("VACUUM")
    shutil.copy(deepthink.run("backup").stdout.strip(), stored.backup_of(folder.name))
    files = {stored.DATABASE: database.read_bytes(), "answers.json": json.dumps(answers).encode()}
    for name, data in files.items():
        (folder / f"{name}.xz").write_bytes(lzma.compress(data))
