"""A session uses one version of a file throughout, and everything else the newest."""

import pytest

from engine.errors import Unreadable
from engine.revising import Ask
from engine.sources.readers import ocr
from sessions_app.actions.collections import add_folder, add_uploads, upload_more
from sessions_app.actions.endings import cancel_session, delete_session, retry_session
from sessions_app.actions.library import refresh
from sessions_app.actions.recovery import sign_on
from sessions_app.actions.reworks import ask_for
from sessions_app.actions.sessions import run_automatically
from sessions_app.library import index, reading
from sessions_app.library.versions import versions_for
from sessions_app.models import Conflict, Evidence, KeptVersion, LibraryFile, Passage, Source
from sessions_app.queue import SERVER_QUEUE
from tests.samples import FILES, ON_DISK, RETENTION
from tests.sessions_app.library_steps import begin, file, found, readers_add

SHORTER = RETENTION.replace("7", "10")


@pytest.fixture
def library(user, docs):
    return add_folder(user, docs)


@pytest.fixture
def correct(docs, library):
    def write(days=10):
        (docs / "storage.md").write_text(FILES["storage.md"].replace("7", str(days)))
        refresh(library)

    return write


@pytest.fixture
def finish(work, user):
    def go_on(session):
        run_automatically(session.pk, user)
        assert work(session).status == "completed"
        return session

    return go_on


def searchable(session):
    return " ".join(versions_for(session.pk).values_list("text", flat=True))


def test_a_file_that_is_replaced_while_a_session_waits_does_not_contradict_itself(
    at_critiques, correct, finish
):
    correct()
    report = finish(at_critiques).report
    assert (RETENTION in report, SHORTER in report) == (True, False)
    assert not Conflict.objects.exists()


def test_a_replaced_upload_stays_for_the_session_that_waits(user, work, finish):
    uploads = add_uploads(user, [file("a.md", RETENTION)])
    session = work(begin(user, uploads, auto=False))
    work(upload_more(uploads, [file("a.md", SHORTER)]))
    assert RETENTION in finish(session).report


def test_a_new_session_and_the_library_get_only_the_new_version(
    at_critiques, correct, start, work, owner
):
    correct()
    for seen in (work(start()).report, str(owner.api.items("search?q=days"))):
        assert (RETENTION in seen, SHORTER in seen) == (False, True)


def test_each_waiting_session_keeps_the_version_that_it_began_on(start, work, correct):
    first = work(start(auto=False))
    correct(10)
    second = work(start(auto=False))
    correct(20)
    correct(40)
    kept = [[f" {n} days" in searchable(one) for n in (7, 10, 20, 40)] for one in (first, second)]
    assert kept == [[True, False, False, False], [False, True, False, False]]
    assert not Passage.objects.filter(text__contains="20 days").exists()


def test_a_session_that_has_not_yet_read_its_library_gets_the_new_version(
    library, start, correct, work
):
    refresh(library)
    session = start()
    correct()
    assert SHORTER in work(session).report


def test_a_file_that_is_added_meanwhile_joins(at_critiques, docs, library):
    (docs / "new.md").write_text("Lantern has a new cache.")
    refresh(library)
    assert "new cache" in searchable(at_critiques)


def test_a_file_that_becomes_corrupt_stays_for_the_session(at_critiques, docs, library):
    (docs / "storage.md").write_text("")
    assert found(library, "days") == []
    assert RETENTION in searchable(at_critiques)


def test_a_cancelled_session_is_retried_on_its_version(at_critiques, correct, user, finish):
    cancel_session(at_critiques.pk, user)
    correct()
    retry_session(at_critiques.pk, user, SERVER_QUEUE)
    assert SHORTER not in finish(at_critiques).report


def test_a_finished_report_is_revised_against_the_version_that_it_read(start, work, correct, user):
    session = work(start())
    correct()
    ask_for(session, user, Ask.EDIT, f"{RETENTION} {SHORTER}", SERVER_QUEUE)
    assert work(session).status == "completed"
    assert not Evidence.objects.filter(text__contains="10 days").exists()


@pytest.mark.parametrize("is_deleted", [True, False])
def test_no_version_of_a_deleted_or_ignored_file_is_searched(
    at_critiques, correct, docs, library, is_deleted
):
    correct()
    if is_deleted:
        (docs / "storage.md").unlink()
    else:
        (docs / ".gitignore").write_text("storage.md")
    refresh(library)
    assert not Passage.objects.filter(text__contains=ON_DISK).exists()
    assert ON_DISK not in searchable(at_critiques)


@pytest.mark.parametrize(("days", "is_searched"), [(7, True), (10, False)])
def test_a_deleted_file_rejoins_only_with_the_text_that_the_session_read(
    at_critiques, correct, docs, library, days, is_searched
):
    (docs / "storage.md").unlink()
    refresh(library)
    correct(days)
    correct(20)
    assert (ON_DISK in searchable(at_critiques)) == is_searched
    assert "20 days" not in searchable(at_critiques)


def test_a_version_that_was_never_read_goes_when_its_session_ends(
    docs, start, work, library, finish
):
    (docs / "garden.md").write_text("Roses need water.")
    session = work(start(auto=False))
    (docs / "garden.md").write_text("Roses need sun.")
    refresh(library)
    assert Source.objects.filter(text__contains="water").exists()
    finish(session)
    assert not Source.objects.filter(text__contains="water").exists()


def test_a_version_that_was_quoted_goes_with_its_session(start, work, correct):
    session = work(start())
    correct()
    assert RETENTION in Evidence.objects.filter(text=RETENTION)[0].source.text
    delete_session(session.pk)
    assert not (Source.objects.filter(text__contains=RETENTION) or KeptVersion.objects.all())


def test_a_rebuilt_index_still_holds_a_kept_version(at_critiques, correct, library, finish):
    correct()
    index.rebuild(library)
    assert found(library, "days") == [f"{ON_DISK} {SHORTER}"]
    assert SHORTER not in finish(at_critiques).report


def test_a_file_that_was_only_touched_keeps_its_source(library, docs):
    refresh(library)
    before = set(Source.objects.all())
    (docs / "storage.md").write_text(FILES["storage.md"])
    assert (refresh(library), set(Source.objects.all())) == (1, before)


def test_new_readers_give_an_unchanged_text_its_new_headings(library, work):
    refresh(library)
    Passage.objects.update(heading="Note")
    LibraryFile.objects.update(readers="")
    sign_on(SERVER_QUEUE, "server")
    work(library)
    assert Passage.objects.get(text__contains=ON_DISK).heading == "Storage"
    assert (Source.objects.count(), refresh(library)) == (3, 0)


def test_new_readers_read_an_upload_that_was_refused(user, work, monkeypatch):
    def refuse(*_):
        raise Unreadable("its format is not supported")

    uploads = add_uploads(user, [file("a.md", ON_DISK)])
    with monkeypatch.context() as earlier:
        earlier.setattr(reading, "read_document", refuse)
        refresh(uploads)
    LibraryFile.objects.update(readers="")
    sign_on(SERVER_QUEUE, "server")
    assert work(uploads).files.get().source.text == ON_DISK


def test_installing_ocr_reads_again_only_what_fell_short(library, docs, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    refresh(library)
    (docs / "mixed.txt").write_text("Its first page.")
    (docs / "scan.txt").write_text("")
    readers_add(monkeypatch, notices=("page 2 is scanned",))
    assert (refresh(library), refresh(library)) == (2, 0)
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    assert (refresh(library), refresh(library)) == (2, 0)
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    assert refresh(library) == 0
