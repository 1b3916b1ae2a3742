import httpx
import pytest

from engine.backends.pages import WebPages
from engine.errors import Gone, Unreadable

ALLOWED = WebPages(["127.0.0.1"])


def test_a_private_host_is_not_contacted_unless_it_is_allowed(site):
    url = site.add("/a", "<p>Hello.</p>")
    with pytest.raises(Unreadable, match="DEEPTHINK_FETCH_ALLOW"):
        WebPages().read(url)
    assert site.asked == []
    assert ALLOWED.read(url).content == b"<p>Hello.</p>"


def test_each_hop_is_checked_and_goes_to_the_address_that_was_checked():
    addresses = {"public.example": ["8.8.8.8"], "inner.example": ["8.8.8.8", "127.0.0.1"]}
    seen = []

    def answer(request):
        seen.append((request.url.host, request.headers["host"]))
        return httpx.Response(302, headers={"Location": "http://inner.example/"})

    pages = WebPages(resolve=addresses.__getitem__, transport=httpx.MockTransport(answer))
    with pytest.raises(Unreadable, match="private host"):
        pages.read("http://public.example/a")
    assert set(seen) == {("8.8.8.8", "public.example")}


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ({"status": 403}, "403 Forbidden"),
        ({"status": 503}, "503"),
        ({"kind": "image/png"}, "image/png"),
        ({"status": 302, "Location": "/a"}, "redirects more than 5"),
        ({"status": 302, "Location": "file:///notes.txt"}, "not an http"),
        ({"body": bytes(21 * 2**20)}, "20 MB"),
    ],
)
def test_a_page_that_cannot_be_read_has_its_cause_and_is_not_called_gone(site, page, cause):
    with pytest.raises(Unreadable, match=cause) as raised:
        ALLOWED.read(site.add("/a", **{"body": "x"} | page))
    assert not isinstance(raised.value, Gone)


def test_robots_txt_is_obeyed(site):
    site.add("/robots.txt", "User-agent: *\nDisallow: /a", "text/plain")
    with pytest.raises(Unreadable, match="robots"):
        WebPages(["127.0.0.1"]).read(site.add("/a", "x"))
    assert site.asked == ["/robots.txt"]
