"""What a folder holds that its owner would not hand to a model."""

import subprocess
from importlib import import_module
from pathlib import Path
from unittest.mock import Mock

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from engine.errors import Outage
from engine.pipeline import Work
from engine.sources.document import Document
from engine.values import Depth
from engine.web.bounds import Reach
from sessions_app.actions.collections import add_folder, add_uploads
from sessions_app.actions.library import refresh
from sessions_app.actions.sessions import resume_session, start_session
from sessions_app.library.registry import SourceRegistry
from sessions_app.library.search import LibrarySearch
from sessions_app.models import Evidence, Passage, Session, Source
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.plans import earlier_of
from sessions_app.selectors.published import as_json
from sessions_app.selectors.reports import report_of, stored_evidence
from tests.made_up_keys import KEY_LINES, TOKEN, leaked, private_key
from tests.samples import GOAL, ON_DISK

WITH_SECRETS = f"Lantern stores messages under the token {TOKEN} on disk.\n\n{private_key()}\n"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    (tmp_path / "repo" / ".git").mkdir(parents=True)
    return tmp_path / "repo"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def read_in(user, named):
    collection = add_folder(user, named)
    refresh(collection)
    read = collection.files.filter(problem="").values_list("location", flat=True)
    return {str(Path(location).relative_to(named)) for location in read}


def upgrade():
    [migration] = Path("sessions_app/migrations").glob("*_secrets_and_audited_text.py")
    import_module(f"sessions_app.migrations.{migration.stem}").mask_secrets(apps, None)


def prompts(llm):
    return "\n".join(prompt for _, prompt in llm.prompts)


@pytest.mark.parametrize(
    ("rules", "named", "read"),
    [
        ({".gitignore": "*.yml"}, "", "a.md d/c.md"),
        ({".gitignore": "\ufeff*.yml\r\n"}, "", "a.md d/c.md"),
        ({".gitignore": "/b.yml\ne/"}, "", "a.md d/b.yml d/c.md"),
        ({".gitignore": "*.yml", "d/e/.gitignore": "!f.yml"}, "", "a.md d/c.md d/e/f.yml"),
        ({".gitignore": "d/\n!d/c.md"}, "", "a.md b.yml"),
        ({".gitignore": "d/*\n!d/c.md"}, "", "a.md b.yml d/c.md"),
        ({".git/info/exclude": "*.yml", ".gitignore": "!/b.yml"}, "", "a.md b.yml d/c.md"),
        ({"../config/git/ignore": "*.yml"}, "", "a.md d/c.md"),
        ({".git/config": "[core]\nignorecase = true", ".gitignore": "*.YML"}, "", "a.md d/c.md"),
        ({"d/.git": "gitdir: ../.git/m", ".git/m/info/exclude": "*.yml"}, "d", "c.md"),
        ({".gitignore": "d/b.yml"}, "d", "c.md e/f.yml"),
        ({".gitignore": "*\n!*/\n!*.md"}, "d", "c.md"),
        ({".gitignore": "d/\nb.yml"}, "d", "c.md e/f.yml"),
        ({".gitignore": "d/**"}, "d", "b.yml c.md e/f.yml"),
        ({".gitignore": "*", "d/.gitignore": "b.yml"}, "d", "c.md e/f.yml"),
        ({".gitignore": "/d"}, "d/e", "f.yml"),
        ({".gitignore": "*.yml"}, "b.yml", "."),
        ({"../.gitignore": "*.yml\n*.md"}, "d/e", "f.yml"),
    ],
)
def test_ignore_rules_apply_except_to_what_is_named(user, repository, rules, named, read):
    files = dict.fromkeys(["a.md", "b.yml", "d/b.yml", "d/c.md", "d/e/f.yml"], ON_DISK)
    write(repository, files | rules)
    assert read_in(user, repository / named) == set(read.split())
    search = LibrarySearch([add_folder(user, repository / named)])
    assert len(search.search("", ON_DISK, 10)) == len(read.split())


def test_nothing_is_read_where_the_rules_cannot_be(user, repository):
    write(repository, {"a.md": ON_DISK, "d/.git": "damaged", "d/b.md": ON_DISK})
    assert read_in(user, repository) == {"a.md"}


def test_a_link_is_followed_only_to_what_would_be_read_anyway(user, repository):
    targets = {"../outside/a.md": "out.md", ".env": "env.md", "b.yml": "b.md", "c.md": "same.md"}
    write(repository, dict.fromkeys(targets, ON_DISK) | {".gitignore": "b.yml"})
    for target, link in (targets | {"../outside": "folder", "loop.md": "loop.md"}).items():
        (repository / link).symlink_to(target)
    assert read_in(user, repository) == {"c.md", "same.md"}
    out = add_folder(user, repository).files.filter(problem__contains="leads out")
    assert {Path(file.location).name for file in out} == {"out.md", "folder"}


def test_a_session_names_what_it_skipped_and_repeats_none_of_it(start, work, docs, llm):
    private = "Lantern stores messages with the password swordfish."
    write(docs, {".gitignore": "secrets.yml", "secrets.yml": private, "ci.md": WITH_SECRETS})
    result = as_json(work(start(f"{GOAL} Mine is {TOKEN}.")))
    everything = prompts(llm) + str(result)
    assert (leaked(everything), "swordfish" in everything) == ([], False)
    assert "under the token ••••" in result["report"]
    assert "Git ignores, which were not read: 1 (secrets.yml)." in result["report"]
    assert "keys and tokens masked: 1 (ci.md)." in result["report"]


def test_what_git_ignores_takes_one_line_and_raises_no_doubt(start, work, docs):
    ignored = {f"{number:02}.gen.py": "x = 1" for number in range(40)} | {"venv/a.py": "x = 1"}
    write(docs, ignored | {".gitignore": "*.gen.py\nvenv"})
    session = work(start())
    line = "Files and folders that Git ignores, which were not read: 41"
    named = f"{line} (00.gen.py, 01.gen.py, 02.gen.py, …)."
    events = session.events.filter(text__contains="Git ignores")
    assert list(events.values_list("text", "shared_text")) == [(named, f"{line}.")]
    assert named in session.report
    assert "could not be read" not in session.report
    assert f"{line}." in report_of(session, is_owner=False)
    assert len(as_json(session)["unread"]) == 41


@pytest.mark.parametrize(("named", "read"), [("", "a.yml d/e/c.md"), ("d", "b.md e/c.md e/f.md")])
def test_what_git_tracks_is_not_ignored(user, tmp_path, named, read):
    top = tmp_path / "tracking"
    files = dict.fromkeys(["a.yml", "b.yml", "d/b.md", "d/e/c.md", "d/e/f.md"], ON_DISK)
    write(top, files | {".gitignore": "*.yml\nd/"})
    for arguments in (["init"], ["add", "--force", "a.yml", "d/e/c.md"]):
        subprocess.run(["git", *arguments], cwd=top, check=True)
    assert read_in(user, top / named) == set(read.split())
    search = LibrarySearch([add_folder(user, top / named)])
    assert len(search.search("", ON_DISK, 10)) == len(read.split())


@pytest.mark.parametrize("index", ["", "damaged", "DIRC\0\0\0\2\0\0\0\1cut short"])
def test_a_damaged_index_leaves_the_rules_in_force(user, repository, index):
    write(repository, {"a.md": ON_DISK, "b.md": ON_DISK, ".gitignore": "b.md", ".git/index": index})
    assert read_in(user, repository) == {"a.md"}


@pytest.mark.parametrize("next_up", [Work.CRITIQUE, Work.VERIFY, Work.REPORT])
def test_an_unfinished_session_drops_what_is_now_skipped(start, work, docs, llm, next_up):
    write(docs, {"private.md": "Lantern stores messages with the password swordfish."})
    session = start(depth=Depth.BALANCED)
    while not session.jobs.filter(kind=next_up).exists():
        assert work(session, 1).status == "running"
    assert "swordfish" in str(as_json(session)["claims"])
    write(docs, {".gitignore": "private.md"})
    llm.prompts.clear()
    result = as_json(work(session))
    assert (result["status"], session.tasks.exclude(error="").count()) == ("completed", 0)
    assert "swordfish" not in prompts(llm) + result["report"] + str(result["claims"])
    assert ON_DISK in result["report"]


def test_rules_that_cannot_be_read_just_now_cost_no_findings(start, work, monkeypatch):
    session = start()
    while not session.jobs.filter(kind=Work.REPORT).exists():
        work(session, 1)
    monkeypatch.setattr("sessions_app.library.files.is_ignored", Mock(side_effect=PermissionError))
    assert f"{ON_DISK} [" in work(session).report


def test_a_follow_up_is_shown_no_finding_from_a_file_that_is_now_skipped(start, work, docs):
    write(docs, {"private.md": "Lantern stores messages with the password swordfish."})
    first, second = work(start()), start()
    second.follows = first
    assert "swordfish" in str(earlier_of(second).findings)
    write(docs, {".gitignore": "private.md"})
    assert "swordfish" not in str(earlier_of(second).findings)


def test_a_rerun_job_replays_no_search_that_found_a_skipped_file(start, work, docs, llm):
    write(docs, {"private.md": "Lantern stores messages with the password swordfish."})
    working, llm.lines["draft"] = llm.lines.copy(), Mock(side_effect=Outage("It is down."))
    session = work(start())
    assert (session.status, "swordfish" in prompts(llm)) == ("paused", True)
    write(docs, {".gitignore": "private.md"})
    llm.lines = working
    llm.prompts.clear()
    resume_session(session.pk, SERVER_QUEUE)
    assert work(session).status == "completed"
    assert "swordfish" not in prompts(llm) + session.report


def test_uploads_and_pages_are_masked_too(user, work, site, settings, llm):
    settings.FETCH_ALLOW = ["127.0.0.1"]
    uploads = add_uploads(user, [SimpleUploadedFile("a.txt", WITH_SECRETS.encode())])
    reach = Reach(False, urls=(site.add("/a", WITH_SECRETS, "text/plain"),))
    session = work(start_session(user, GOAL, [uploads], SERVER_QUEUE, auto=True, reach=reach))
    stored = list(Source.objects.values_list("text", flat=True))
    assert len(stored) == 2
    assert leaked(f"{stored} {prompts(llm)} {session.report}") == []


def test_the_rows_of_a_check_are_masked(api, llm):
    claim = WITH_SECRETS.partition("\n")[0]
    reply = api("check", {"rows": [{"id": 1, "claim": claim, "evidence": [{"text": claim}]}]})
    assert reply.json()["results"][0]["verdict"] == "confirmed"
    assert leaked(reply.text + prompts(llm)) == []


def test_a_file_that_becomes_ignored_is_no_longer_used(start, work, docs, user):
    earlier = work(start())
    library = add_folder(user, docs)

    def uses():
        found = LibrarySearch([library]).search("", ON_DISK, 10)
        memories = SourceRegistry(start(), "").memories()
        return [ON_DISK in str(one) for one in (found, stored_evidence(earlier).read, memories)]

    assert uses() == [True, True, True]
    write(docs, {".gitignore": "storage.md"})
    assert uses() == [False, False, False]
    refresh(library)
    assert not Passage.objects.filter(text__contains=ON_DISK).exists()


def test_upgrading_masks_what_was_stored_and_keeps_its_quotes(start, work, docs, monkeypatch):
    write(docs, {"ci.md": WITH_SECRETS})
    with monkeypatch.context() as as_it_was:
        as_it_was.setattr(Document, "without_secrets", lambda document: document)
        as_it_was.setattr("engine.ask.masked", str)
        session = work(start())
    assert leaked(session.report)

    upgrade()

    for table in apps.get_app_config("sessions_app").get_models():
        assert leaked(str(list(table.objects.values()))) == [], table
    quotes = Evidence.objects.all()
    assert quotes
    assert all(one.source.text[one.start :].startswith(one.text) for one in quotes)


def test_upgrading_masks_a_typed_token_in_the_database_and_the_files(start, settings, tmp_path):
    settings.HOME, session = tmp_path, start()
    Session.objects.update(goal=f"Mine is {TOKEN}.")
    write(tmp_path, {f"sessions/{session.pk}/report.md": f"# Mine is {TOKEN}."})
    upgrade()
    report = (tmp_path / "sessions" / session.pk / "report.md").read_text()
    assert report == f"# {Session.objects.get().goal}" == f"# Mine is {'•' * len(TOKEN)}."


def test_upgrading_masks_a_piece_only_where_its_source_was_read(start, work, docs, monkeypatch):
    other, piece = work(start()), KEY_LINES[3]
    write(docs, {"ci.md": WITH_SECRETS})
    monkeypatch.setattr(Document, "without_secrets", lambda document: document)
    reader = work(start())
    Session.objects.update(report=piece)
    upgrade()
    reports = dict(Session.objects.values_list("pk", "report"))
    assert reports == {other.pk: piece, reader.pk: "•" * len(piece)}
