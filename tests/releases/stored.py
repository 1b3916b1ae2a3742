"""What each release has left in its folder here. `write.py` adds this release's."""

import json
import lzma
from pathlib import Path

from tests.browsing import api_of

FOLDER = Path(__file__).parent
RELEASES = sorted(path.parent.name for path in FOLDER.glob("*/answers.json.xz"))
DATABASE = "deepthink.sqlite3"


def backup_of(release):
    return FOLDER / release / "backup.zip"


def unpack(release, home):
    home.mkdir()
    (home / DATABASE).write_bytes(_read(release, DATABASE))


def answers_of(release):
    """The API's, by path."""
    return json.loads(_read(release, "answers.json"))


def answer(api, path):
    reply = api.get(path).raise_for_status()
    return reply.json() if "json" in reply.headers["Content-Type"] else reply.text


def admin_api(deepthink):
    deepthink.env |= {"DEEPTHINK_REQUESTS_PER_SECOND": "0", "TZ": "UTC"}
    return api_of(deepthink, "ada")


def within(now, then):
    """`now` without the fields that a later release has added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: within(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(within, now, then))
    return now


def _read(release, name):
    return lzma.decompress((FOLDER / release / f"{name}.xz").read_bytes())
