import os

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from sessions_app.actions.collections import add_folder, add_uploads
from sessions_app.actions.library import refresh
from sessions_app.library.search import LibrarySearch
from sessions_app.models import Evidence
from tests.samples import BACKUPS, ON_DISK, SPEED, pdf


@pytest.fixture
def library(user, docs):
    return add_folder(user, docs)


def found(collection, query, **options):
    refresh(collection)
    return [hit.text for hit in LibrarySearch([collection]).search("", query, 10, **options)]


def test_the_best_passage_comes_first_whatever_the_word_s_ending(library):
    assert found(library, "delivering a message")[0] == SPEED


def test_it_finds_short_chinese_words(library, docs):
    (docs / "zh.txt").write_text("灯笼队列把消息保存在磁盘上。")
    assert found(library, "磁盘") == found(library, "灯") == ["灯笼队列把消息保存在磁盘上。"]


@pytest.mark.parametrize("query", ['"snapshot', "snapshot AND NOT (", "title:snapshot* -x ^y %s"])
def test_a_query_s_punctuation_is_not_syntax(library, query):
    assert found(library, query) == [BACKUPS]


def test_only_changed_files_are_read_again(library, docs):
    assert (refresh(library), refresh(library)) == (3, 0)
    (docs / "operations.txt").write_text("Restores use the rewind command.")
    assert refresh(library) == 1
    assert found(library, "command") == ["Restores use the rewind command."]


def test_a_change_that_keeps_the_size_and_date_is_seen(library, docs):
    refresh(library)
    path = docs / "operations.txt"
    before = path.stat()
    path.write_text(path.read_text().replace("snapshot", "snapback"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert found(library, "snapback")


def test_a_deleted_file_leaves_the_index(library, docs):
    refresh(library)
    (docs / "operations.txt").unlink()
    assert found(library, "snapshot") == []
    assert library.sources.count() == 2


def test_a_citation_outlives_its_file(start, work, library, docs):
    work(start())
    (docs / "storage.md").unlink()
    refresh(library)
    assert ON_DISK in Evidence.objects.get(text=ON_DISK).source.text


def test_a_long_document_gives_the_one_passage_with_its_page(library, docs):
    pages = [
        [f"Line {line} of part {part} is filler." for line in range(30)] for part in "abcdefgh"
    ]
    pages[6][15] = "The warranty lasts nine years."
    (docs / "terms.pdf").write_bytes(pdf(*pages))
    refresh(library)
    (hit,) = LibrarySearch([library]).search("", "warranty", 10)
    assert hit.page in (6, 7)
    assert "The warranty lasts nine years." in hit.text


def test_a_search_can_stay_within_one_source(library):
    refresh(library)
    assert found(library, "Lantern", within=library.sources.get(title="Speed").pk) == [SPEED]


def test_hidden_files_and_pictures_are_passed_over_and_a_dead_link_is_named(library, docs):
    for name in (".env.txt", "~$draft.docx", "logo.png"):
        (docs / name).write_text("secret")
    (docs / "gone.md").symlink_to(docs / "nowhere")
    assert found(library, "secret") == []
    assert "cannot be opened" in library.files.exclude(problem="").get().problem


def test_uploads_of_the_same_name_are_all_kept_and_stay_in_their_collection(user, library):
    uploads = add_uploads(
        user, [SimpleUploadedFile("a.txt", b"Kiwi one."), SimpleUploadedFile("a.txt", b"Kiwi two.")]
    )
    assert sorted(found(uploads, "kiwi")) == ["Kiwi one.", "Kiwi two."]
    assert found(library, "kiwi") == []
