"""Uploads that overtake each other or fail, and collections that are renamed, emptied or gone."""

import shutil

import pytest
from django.urls import reverse

from sessions_app import diagnosis
from sessions_app.actions import collections
from sessions_app.actions.library import refresh
from sessions_app.library import reading
from sessions_app.models import Session, Source, Upload
from tests.samples import BACKUPS, GOAL, ON_DISK, SPEED, pdf
from tests.sessions_app.library_steps import begin, file, found

BROKEN = b"%PDF-1.4 broken"


@pytest.fixture
def uploads(user):
    return collections.add_uploads(user, [file("a.pdf", pdf([ON_DISK]))])


@pytest.fixture
def while_reading(monkeypatch):
    """Runs an action as the next file is read, as another request or worker would."""
    read, pending = reading.read_document, []

    def interrupted(*given):
        while pending:
            pending.pop()()
        return read(*given)

    monkeypatch.setattr(reading, "read_document", interrupted)
    return pending.append


@pytest.mark.parametrize("is_read_first", [True, False])
def test_a_file_that_is_uploaded_while_its_namesake_is_read_wins(
    uploads, while_reading, is_read_first
):
    def correct():
        collections.upload_more(uploads, [file("a.pdf", pdf([BACKUPS]))])
        if is_read_first:
            refresh(uploads)

    while_reading(correct)
    refresh(uploads)
    assert [source.text for source in Source.objects.all()] == [BACKUPS]
    assert Upload.objects.count() == 1


def test_a_folder_s_file_that_is_corrected_while_it_is_read_wins(user, docs, while_reading):
    library = collections.add_folder(user, docs / "operations.txt")
    while_reading(lambda: ((docs / "operations.txt").write_text(SPEED), refresh(library)))
    refresh(library)
    assert [source.text for source in Source.objects.all()] == [SPEED]


def test_a_file_that_is_deleted_while_it_is_read_stays_deleted(uploads, while_reading):
    while_reading(lambda: collections.delete_file(uploads, "a.pdf"))
    refresh(uploads)
    assert not (uploads.files.exists() or Source.objects.exists())


def test_a_collection_is_being_read_until_its_last_upload_is(uploads, work, while_reading):
    collections.read_soon(uploads)
    while_reading(lambda: collections.upload_more(uploads, [file("b.md", BACKUPS)]))
    assert work(uploads, jobs=1).is_indexing
    assert not work(uploads).is_indexing


@pytest.mark.parametrize("was_read", [True, False])
def test_a_corrupt_upload_leaves_the_good_file_of_its_name(uploads, work, was_read):
    if was_read:
        refresh(uploads)
    for _ in range(2):
        collections.upload_more(uploads, [file("a.pdf", BROKEN)])
    assert found(work(uploads), "append-only") == [ON_DISK]
    assert Upload.objects.get().content != BROKEN


def test_a_corrupt_upload_is_reported_until_a_good_one_follows(uploads, work, owner, user):
    def told():
        page = owner.browser.get(uploads.get_absolute_url()).text
        listed = str(owner.api.items(f"collections/{uploads.pk}/files"))
        report = work(begin(user, uploads)).report
        return ["last upload could not be read" in one for one in (page, listed, report)]

    work(collections.upload_more(uploads, [file("a.pdf", BROKEN)]))
    assert told() == [True, True, True]
    work(collections.upload_more(uploads, [file("a.pdf", pdf([SPEED]))]))
    assert told() == [False, False, False]


def test_files_that_came_with_a_refused_question_are_read_and_listed(owner, work):
    typed = {"goal": " ", "depth": "quick", "uploads": [file("a.md", ON_DISK)]}
    assert owner.browser.post("/", typed).status_code == 400
    work(owner)
    [listed] = owner.api.items("collections")
    assert (listed["readable"], listed["is_indexing"]) == (1, False)


def test_a_folder_that_has_gone_is_reported(owner, docs):
    library = collections.add_folder(owner, docs)
    assert not owner.api.items("collections")[0]["is_missing"]
    shutil.rmtree(docs)
    assert owner.api.items("collections")[0]["is_missing"]
    assert "folder not found" in owner.browser.get(reverse("library")).text
    assert "no longer exists" in owner.browser.get(library.get_absolute_url()).text
    assert f"{docs} no longer exists" in next(diagnosis.of_folders()).detail


def test_a_collection_is_renamed_on_its_page_and_by_the_api(uploads, owner):
    address = reverse("rename-collection", args=[uploads.pk])
    page = owner.browser.post(address, {"name": " <b>Terms</b> "}, follow=True).text
    assert "<h1>&lt;b&gt;Terms&lt;/b&gt;</h1>" in page
    renamed = owner.api.call("PUT", f"collections/{uploads.pk}", {"name": "条款"})
    assert renamed.json()["name"] == "条款"


@pytest.mark.parametrize("name", [" ", "x" * 201])
def test_a_name_that_is_empty_or_too_long_is_refused(uploads, owner, name):
    assert owner.api.call("PUT", f"collections/{uploads.pk}", {"name": name}).status_code == 400


def test_a_folder_keeps_its_new_name_when_it_is_named_again(user, docs):
    collections.rename_collection(collections.add_folder(user, docs), "Manuals")
    assert collections.add_folder(user, docs).name == "Manuals"


def test_a_collection_outlives_its_last_file_and_is_filled_again(uploads, owner, work):
    refresh(uploads)
    owner.api.call("DELETE", f"collections/{uploads.pk}/files?location=a.pdf")
    assert [one["readable"] for one in owner.api.items("collections")] == [0]
    assert not Source.objects.exists()
    owner.api.post(f"/api/v1/collections/{uploads.pk}/files", {"files": [file("b.md", SPEED)]})
    assert work(uploads).files.get().location == "b.md"


def test_an_empty_collection_is_not_among_all_of_a_user_s_documents(uploads, owner, docs):
    collections.delete_file(uploads, "a.pdf")
    library = collections.add_folder(owner, docs)
    owner.api.call("POST", "sessions", {"goal": GOAL})
    assert list(Session.objects.get().collections.all()) == [library]
