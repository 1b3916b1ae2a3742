"""Parts of a file that were not read, and parts that were read by OCR, are said to be so."""

from dataclasses import replace

import pytest
from django.urls import reverse

from deepthink_site.cli.searching import search
from engine.backends.pages.parsers import Parsers
from engine.sources.ocr_marks import is_by_ocr
from engine.web.bounds import Reach
from sessions_app.actions.audits import start_audit
from sessions_app.actions.collections import add_uploads
from sessions_app.actions.sharing import publish_link
from sessions_app.models import Evidence
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.published import as_json
from tests.private_library import text_of
from tests.samples import ON_DISK, SPEED, pdf
from tests.sessions_app.library_steps import begin, file, readers_add

NOTICES = ("page 3 is scanned", "the attachment a.zip cannot be read")


@pytest.fixture
def in_part(monkeypatch):
    parse = Parsers.parse
    readers_add(monkeypatch, notices=NOTICES)
    monkeypatch.setattr(Parsers, "parse", lambda *given: replace(parse(*given), notices=NOTICES))


@pytest.fixture
def address(site, settings):
    settings.FETCH_ALLOW = ["127.0.0.1"]
    return site.add("/a", f"<p>{ON_DISK} It has done so since its first release.</p>")


@pytest.fixture
def scanned(user, work, monkeypatch):
    readers_add(monkeypatch, ocr_pages=(2,))
    return work(begin(user, add_uploads(user, [file("a.pdf", pdf([SPEED], [ON_DISK]))])))


def test_the_command_warns_of_each_part_and_names_its_file(in_part, docs, capsys):
    search("log", [str(docs / "storage.md")], 5, True, None)
    warnings = "".join(capsys.readouterr().err.split())
    assert all("".join(f"storage.md: {one}".split()) in warnings for one in NOTICES)


def test_the_report_the_page_and_the_api_list_each_part(in_part, owner, work):
    uploads = add_uploads(owner, [file("a.md", ON_DISK)])
    report = work(begin(owner, uploads)).report
    assert all(f"- a.md: {notice}" in report for notice in NOTICES)
    assert "Page 3 is scanned" in owner.browser.get(uploads.get_absolute_url()).text
    assert owner.api.items(f"collections/{uploads.pk}/files")[0]["warnings"] == list(NOTICES)
    assert owner.api.items("collections")[0]["with_warnings"] == 1


def test_others_are_not_told_the_parts_of_a_private_file(in_part, start, work):
    assert "a.zip" not in str(as_json(work(start()), is_owner=False))


def test_a_web_page_s_parts_are_listed_once(in_part, user, work, address):
    session = work(begin(user, reach=Reach(False, urls=(address,))))
    assert [str(gap) for gap in session.gaps.all()] == [f"{address}: {one}" for one in NOTICES]
    assert NOTICES[0] in session.report


def test_an_audit_lists_the_parts_of_a_page_that_it_cites(in_part, user, work, address):
    report = f"{ON_DISK[:-1]} ([storage]({address})).".encode()
    assert NOTICES[0] in work(start_audit(user, "a.md", report, [], SERVER_QUEUE)).report


@pytest.mark.parametrize(
    ("page_starts", "span", "is_marked"),
    [((0, 9), (0, 9), True), ((0, 9), (5, 12), True), ((0, 9), (9, 12), False), ((), (3, 5), True)],
)
def test_a_quote_is_by_ocr_if_any_of_its_pages_is(page_starts, span, is_marked):
    assert is_by_ocr(page_starts, [1], *span) == is_marked


def test_the_report_marks_only_the_quotes_from_a_recognised_page(scanned):
    assert f"“{ON_DISK}” (p. 2, read by OCR)" in scanned.report
    assert f"“{SPEED}” (p. 1)" in scanned.report


def test_the_evidence_page_says_so(scanned, owner):
    def says(text):
        quote = Evidence.objects.filter(text=text)[0]
        return "by OCR" in owner.browser.get(reverse("evidence", args=[scanned.pk, quote.pk])).text

    assert (says(ON_DISK), says(SPEED)) == (True, False)


def test_a_public_citation_says_so(scanned, client):
    number = scanned.versions.get().citations.get(evidence__text=ON_DISK).number
    assert "by OCR" in client.get(f"{publish_link(scanned).url}1/{number}/").text


def test_the_json_says_so(scanned):
    published = as_json(scanned)
    quotes = {one["quote"]: one["ocr"] for c in published["claims"] for one in c["evidence"]}
    assert (quotes, published["sources"][0]["ocr_pages"]) == ({ON_DISK: True, SPEED: False}, [2])


def test_every_export_that_quotes_says_so(scanned, owner):
    names = [one["name"] for one in owner.api.items(f"sessions/{scanned.pk}/files")]
    replies = {name: owner.api.call("GET", f"sessions/{scanned.pk}/files/{name}") for name in names}
    texts = {name: " ".join(text_of(name, one.content).split()) for name, one in replies.items()}
    quoting = [name for name, text in texts.items() if ON_DISK in text]
    assert len(quoting) >= 8
    assert [name for name in quoting if "by OCR" not in texts[name]] == []
