from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from sessions_app.actions import collections
from sessions_app.models import Collection, Session, Source
from tests.samples import BACKUPS, GOAL, ON_DISK


def file(name, text):
    return SimpleUploadedFile(name, text.encode())


def upload(owner, *files, **options):
    return owner.api.post("/api/v1/collections", {"files": files, "name": "Notes"}, **options)


def test_an_upload_is_read_by_a_worker_and_then_found(owner, work):
    files = [file("a.md", ON_DISK), SimpleUploadedFile("b.pdf", b"%PDF-1.4 broken")]
    address = owner.browser.post(reverse("library"), {"uploads": files})["Location"]
    assert "Reading the files" in owner.browser.get(address).text
    work(owner)
    assert ON_DISK in owner.browser.get(reverse("library"), {"q": "append-only"}).text
    shelf = owner.api.items("collections")[0]
    assert (shelf["readable"], shelf["unreadable"], shelf["is_indexing"]) == (1, 1, False)


def test_a_file_is_replaced_by_its_name_and_deleted(owner, work):
    pk = upload(owner, file("a.md", ON_DISK), file("b.md", "Gardens need water.")).json()["id"]
    owner.api.post(f"/api/v1/collections/{pk}/files", {"files": [file("a.md", BACKUPS)]})
    work(owner)
    assert [hit["text"] for hit in owner.api.items("search?q=backups+append-only")] == [BACKUPS]
    owner.browser.post(reverse("delete-collection", args=[pk]), {"file": "a.md"})
    work(owner)
    assert [one["location"] for one in owner.api.items(f"collections/{pk}/files")] == ["b.md"]
    assert owner.api.items("search?q=backups") == []


def test_a_deleted_collection_keeps_only_what_was_cited_and_only_for_as_long(owner, work):
    pk = upload(owner, file("a.md", ON_DISK), file("b.md", "Gardens need water.")).json()["id"]
    started = owner.api.call("POST", "sessions", {"goal": GOAL, "auto": True, "depth": "quick"})
    assert "still needs" in owner.api.call("DELETE", f"collections/{pk}").text
    session = work(Session.objects.get(pk=started.json()["id"]))
    owner.api.call("DELETE", f"collections/{pk}")
    assert owner.api.items("collections") == []
    assert [source.location for source in Source.objects.all()] == ["a.md"]
    cited = owner.api.call("GET", f"sessions/{session.pk}/versions/1/citations/1").json()
    assert cited["quote"] == ON_DISK
    owner.api.call("DELETE", f"sessions/{session.pk}")
    assert not (Collection.objects.exists() or Source.objects.exists())


def test_an_upload_that_is_sent_twice_with_its_key_is_stored_once(owner):
    key = {"headers": {"Idempotency-Key": "k"}}
    first, again = (upload(owner, file("a.md", ON_DISK), **key).json()["id"] for _ in range(2))
    assert (again, Collection.objects.count()) == (first, 1)
    assert upload(owner, file("a.md", BACKUPS), **key).status_code == 409


def test_a_file_over_the_limit_is_refused_by_name_and_nothing_is_stored(owner, monkeypatch):
    monkeypatch.setattr(collections, "MAX_FILE_BYTES", 10)
    typed = {"uploads": [file("ok.md", "Fine."), file("big.md", ON_DISK)], "name": "My notes"}
    refused = owner.browser.post(reverse("library"), typed)
    assert "big.md is over the limit of 50 MB" in refused.text
    assert 'value="My notes"' in refused.text
    assert not Collection.objects.exists()


def test_the_registry_says_what_each_source_has_backed(owner, start, work):
    work(start())
    (source,) = owner.api.items("sources?q=storage")
    quotes = owner.api.items(f"sources/{source['id']}/quotes")
    assert source["confirmed"] == len(quotes) > 0
    assert ON_DISK in owner.browser.get(reverse("source", args=[source["id"]])).text
