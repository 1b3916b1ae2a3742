"""What a person is shown of a passage that a search has found."""

import html
import re

import pytest
from django.urls import reverse

from sessions_app.actions.collections import add_uploads
from sessions_app.actions.library import refresh
from sessions_app.models import Passage, Source
from sessions_app.selectors.hits import Hit, marked
from tests.samples import ON_DISK, pdf
from tests.sessions_app.library_steps import file

FILLER = "Nothing of note is said here. " * 14


def hit(text, query, page_starts=()):
    return Hit(Passage(source=Source(page_starts=page_starts), start=0, text=text), query)


@pytest.fixture
def shown(owner):
    def search(query, name, content):
        refresh(add_uploads(owner, [file(name, content)]))
        return owner.browser.get(reverse("library"), {"q": query}).text

    return search


@pytest.mark.parametrize(
    ("text", "query", "words"),
    [
        ("It delivers the Messages.", "delivering a message", ["delivers", "Messages"]),
        ("队列把消息保存在磁盘上。", "消息保存", ["消息保存"]),
        ("灯笼队列用Lantern写成", "灯 lantern", ["灯", "Lantern"]),
        ("A cafe\u0301, a café and a ﬁle.", "cafe file", ["cafe\u0301", "café", "ﬁle"]),
        ("It does 12,000 a second.", "12,000", ["12,000"]),
        ("Set page_size first.", "page size", ["page", "size"]),
        ("A plaque ruptures.", "What causes heart attacks?", []),
    ],
)
def test_the_matching_words_are_marked(text, query, words):
    parts = marked(text, query)
    assert [part for part, is_marked in parts if is_marked] == words
    assert "".join(part for part, _ in parts) == text


def test_the_excerpt_is_where_most_of_the_words_are():
    text = f"A warranty. {FILLER}The warranty lasts nine years. {FILLER}"
    excerpt = hit(text, "how long the warranty lasts").excerpt
    assert re.fullmatch("….*The warranty lasts nine years.*…", excerpt)
    assert len(excerpt) <= 302


def test_a_result_without_the_words_shows_its_opening_and_first_page():
    found = hit(FILLER, "guarantee", [0, 200])
    assert (found.excerpt[:15], found.page) == ("Nothing of note", 1)


def test_the_page_is_that_of_the_match():
    text = "The warranty is below.\n\nThe warranty lasts nine years."
    assert hit(text, "warranty years", [0, 24]).page == 2


def test_a_document_s_markup_and_the_query_s_stay_text(shown):
    page = shown("<script>alert", "a.txt", 'Run <script>alert("x")</script> & see.')
    assert "Run &lt;<mark>script</mark>&gt;<mark>alert</mark>(&quot;x" in page
    assert "<script>alert" not in page


def test_a_result_shows_its_whole_path(shown):
    page = shown("seats", "a.md", "# Plans\n\n## Studio\n\n### Limits\n\nIt has five seats.")
    assert "Plans › Studio › Limits" in page


def test_a_row_is_shown_under_its_headers(shown):
    assert "| Plan | Seats |" in shown("studio", "a.csv", "Plan,Seats\nStudio,5\nTeam,20\n")


def test_a_pdf_opens_at_the_page_of_the_match(shown, owner):
    page = shown("warranty", "a.pdf", pdf([ON_DISK], ["The warranty lasts nine years."]))
    assert f"{reverse('source-original', args=[Source.objects.get().pk])}#page=2" in page
    assert owner.api.items("search?q=warranty")[0]["page"] == 2


def test_a_result_opens_in_its_document_for_the_owner_alone(shown, owner, root):
    page = shown("warranty", "a.md", f"# One\n\n{ON_DISK}\n\n# Two\n\nThe warranty lasts.")
    address = html.unescape(re.search(r'href="([^"]+#quote)"', page)[1])
    opened = owner.browser.get(address).text
    assert ON_DISK in opened
    assert 'id="quote" class="found">The <mark>warranty</mark> lasts.</span>' in opened
    assert root.browser.get(address).status_code == 404


@pytest.mark.parametrize("start", ["", "x", "-5", "9" * 30, "9" * 5000], ids=len)
def test_an_odd_offset_still_opens_the_document(shown, owner, start):
    shown("log", "a.md", ON_DISK)
    address = reverse("source-text", args=[Source.objects.get().pk])
    assert ON_DISK in owner.browser.get(address, {"start": start, "end": "0"}).text


def test_a_long_document_is_read_on_from_where_its_page_ends(shown, owner):
    shown("log", "a.md", f"{FILLER}\n\n" * 120 + ON_DISK)
    address = reverse("source-text", args=[Source.objects.get().pk])
    first = owner.browser.get(address).text
    later = owner.browser.get(address + re.search(r'href="(\?start=\d+)#', first)[1]).text
    assert (ON_DISK in first, ON_DISK in later) == (False, True)


def test_the_api_gives_the_offsets_of_the_words(shown, owner):
    shown("logs", "a.md", ON_DISK)
    [result] = owner.api.items("search?q=logs")
    assert [result["text"][start:end] for start, end in result["matches"]] == ["log"]
