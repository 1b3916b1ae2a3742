"""The file behind a citation: who gets it, as what, and for how long."""

import pytest
from django.urls import reverse

from engine.web.bounds import Reach
from sessions_app.actions import collections
from sessions_app.actions.endings import delete_session
from sessions_app.actions.library import refresh
from sessions_app.actions.sharing import publish_link, share
from sessions_app.models import Evidence, LibraryFile, Original, Source
from tests.made_up_keys import TOKEN
from tests.samples import FILES, ON_DISK, SPEED, pdf
from tests.sessions_app.library_steps import begin, file

PDF = pdf(["Contents."], [ON_DISK])


@pytest.fixture
def uploads(user):
    return collections.add_uploads(user, [file("terms.pdf", PDF)])


@pytest.fixture
def on_the_web(user, work, site, settings):
    settings.FETCH_ALLOW = ["127.0.0.1"]

    def research(path, body, kind):
        return work(begin(user, reach=Reach(False, urls=(site.add(path, body, kind),))))

    return research


@pytest.fixture
def viewer(person):
    return person("viewer")


def cited(session, route="evidence-original"):
    quote = Evidence.objects.filter(claim__task__session=session, text__contains=ON_DISK)[0]
    return reverse(route, args=[session.pk, quote.pk])


def test_a_citation_opens_its_pdf_at_its_page(uploads, owner, work):
    session = work(begin(owner, uploads))
    assert f'{cited(session)}#page=2"' in owner.browser.get(cited(session, "evidence")).text
    reply = owner.browser.get(cited(session))
    assert (reply.content, reply["Content-Type"]) == (PDF, "application/pdf")
    assert reply["Content-Disposition"] == 'inline; filename="terms.pdf"'


def test_the_api_gives_the_original_of_a_citation_and_of_a_source(uploads, owner, work):
    session, source = work(begin(owner, uploads)), Source.objects.get()
    citation = f"sessions/{session.pk}/versions/1/citations/1"
    for path in (citation, f"sources/{source.pk}"):
        assert owner.api.call("GET", f"{path}/original").content == PDF


def test_a_replaced_upload_is_still_the_original_of_its_citation(uploads, owner, work):
    session, newer = work(begin(owner, uploads)), pdf([SPEED])
    work(collections.upload_more(uploads, [file("terms.pdf", newer)]))
    assert owner.browser.get(cited(session)).content == PDF
    newest = reverse("source-original", args=[uploads.files.get().source_id])
    assert owner.browser.get(newest).content == newer


def test_no_bytes_are_kept_of_a_replaced_upload_that_nothing_cites(uploads, work):
    refresh(uploads)
    work(collections.upload_more(uploads, [file("terms.pdf", pdf([SPEED]))]))
    assert [one.content for one in Original.objects.all()] == [None]


@pytest.mark.parametrize("whole", [True, False])
def test_deleting_takes_every_original_and_leaves_the_quoted_text(uploads, owner, work, whole):
    session = work(begin(owner, uploads))
    work(collections.upload_more(uploads, [file("terms.pdf", pdf([SPEED]))]))
    owner.api.call(
        "DELETE", f"collections/{uploads.pk}" + "/files?location=terms.pdf" * (not whole)
    )
    assert not Original.objects.exclude(content=None).exists()
    assert owner.browser.get(cited(session)).status_code == 409
    assert ON_DISK in owner.browser.get(cited(session, "evidence")).text


def test_a_folder_s_file_serves_while_it_is_that_version(start, work, docs, owner):
    session = work(start())
    assert owner.browser.get(cited(session)).text == FILES["storage.md"]
    (docs / "storage.md").write_text(SPEED)
    assert owner.browser.get(cited(session)).status_code == 409
    assert "no longer there" in owner.browser.get(cited(session, "evidence")).text


def test_a_file_that_is_now_ignored_is_not_handed_out(start, work, docs, owner):
    session = work(start())
    (docs / ".gitignore").write_text("storage.md")
    assert owner.browser.get(cited(session)).status_code == 409


def test_a_citation_from_before_originals_were_noted_gets_its_own(uploads, owner, work):
    session = work(begin(owner, uploads))
    Original.objects.all().delete()
    LibraryFile.objects.update(readers="")
    refresh(uploads)
    assert owner.browser.get(cited(session)).content == PDF


def test_nobody_else_gets_a_private_file(uploads, owner, work, viewer, client):
    session = work(begin(owner, uploads))
    share(session, "reviewer", user="viewer")
    by_api = f"sessions/{session.pk}/versions/1/citations/1/original"
    assert viewer.browser.get(cited(session)).status_code == 403
    assert viewer.api.call("GET", by_api).status_code == 403
    assert "original" not in viewer.browser.get(cited(session, "evidence")).text
    assert "original" not in client.get(f"{publish_link(session).url}1/1/").text


@pytest.mark.parametrize("name", ["a.html", "a.xhtml", "a.md", "报告.htm"])
def test_markup_is_a_download_and_never_a_page(owner, name):
    content = f"<p>{ON_DISK}</p><svg onload='alert(1)'></svg>"
    refresh(collections.add_uploads(owner, [file(name, content)]))
    reply = owner.browser.get(reverse("source-original", args=[Source.objects.get().pk]))
    assert (reply.text, reply["Content-Type"]) == (content, "application/octet-stream")
    assert reply["Content-Disposition"].startswith("attachment")
    assert reply["X-Content-Type-Options"] == "nosniff"


def test_a_pdf_from_the_web_is_kept_for_all_who_see_the_session(on_the_web, viewer):
    session = on_the_web("/download.php", PDF, "application/octet-stream")
    share(session, "viewer", user="viewer")
    reply = viewer.browser.get(cited(session))
    assert (reply.content, reply["Content-Disposition"]) == (PDF, 'inline; filename="download.pdf"')


def test_a_web_page_is_a_download_whatever_its_address_says(on_the_web, owner):
    session = on_the_web("/a%0D%0Ab.pdf", f"<p>{ON_DISK}</p>", "text/html")
    disposition = owner.browser.get(cited(session))["Content-Disposition"]
    assert disposition == 'attachment; filename="ab.html"'


def test_a_cached_page_has_its_original_after_the_first_session_has_gone(on_the_web, owner, site):
    first, second = (on_the_web("/a.pdf", PDF, "application/pdf") for _ in range(2))
    delete_session(first.pk)
    assert [request.path for request in site.requests].count("/a.pdf") == 1
    assert owner.browser.get(cited(second)).content == PDF
    delete_session(second.pk)
    assert not Original.objects.exists()


def test_a_web_page_with_a_secret_is_not_kept(on_the_web):
    on_the_web("/a", f"{ON_DISK} The token is {TOKEN}.", "text/plain")
    assert (Source.objects.count(), Original.objects.count()) == (1, 0)
