from datetime import date

import pytest

from engine.errors import BadInput
from engine.web.bounds import Bounds, typed_reach
from engine.web.urls import canonical, cleaned


@pytest.mark.parametrize(
    "typed",
    [
        ".gov, Example.org",
        "*.gov example.org",
        "gov；https://www.example.org/",
        "site:gov\n example.org.",
    ],
)
def test_domains_are_taken_as_people_type_them(typed):
    assert typed_reach(allow=[typed]).bounds.allowed == ("gov", "example.org")


@pytest.mark.parametrize(
    ("url", "admitted"),
    [
        ("https://www.nasa.gov/a", True),
        ("https://NASA.GOV.:8443/a", True),
        ("https://nasa.gov.example.com/", False),
        ("https://example.com/nasa.gov", False),
        ("https://nasa.gov@example.com/", False),
        ("https://notgov/", False),
        ("https://old.irs.gov/", False),
        ("https://theirs.gov/", True),
    ],
)
def test_a_domain_stands_for_itself_and_its_subdomains_only(url, admitted):
    assert Bounds(("gov",), ("irs.gov",)).admits(url) == admitted


def test_a_year_or_a_month_stands_for_all_its_days():
    bounds = typed_reach(since="2023", until="２０２４年2月").bounds
    assert (bounds.since, bounds.until) == (date(2023, 1, 1), date(2024, 2, 29))


def test_addresses_are_taken_as_people_paste_them():
    pasted = "<https://a.example/x,y#top>\r\nb.example/?utm_source=z&id=1, https://a.example/x,y"
    assert typed_reach(urls=[pasted]).urls == ("https://a.example/x,y", "https://b.example/?id=1")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"allow": ["github.com/django"]}, "not a domain"),
        ({"allow": ["a.gov"], "block": ["gov"]}, "both allowed and blocked"),
        ({"block": ["reddit"]}, "like reddit.com"),
        ({"since": "03/04/2025"}, "not a date"),
        ({"since": "2025-02-30"}, "not a date"),
        ({"since": "2025", "until": "2024"}, "before it starts"),
        ({"urls": ["file:///notes.txt"]}, "not a web address"),
        ({"urls": ["https://a.example"], "allow": ["gov"]}, "do not allow"),
        ({"urls": [f"https://a.example/{n}" for n in range(51)]}, "limit of 50"),
    ],
)
def test_what_is_ambiguous_or_at_odds_is_refused_with_the_cause(typed, cause):
    with pytest.raises(BadInput, match=cause):
        typed_reach(**typed)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("http://www.a.example/b/?y=2&x=1#c", "https://A.example:443/b?x=1&y=2&utm_medium=z", True),
        ("https://a.example/b/index.html", "https://m.a.example/b", True),
        ("https://arxiv.org/pdf/2601.00001v2.pdf", "http://arxiv.org/abs/2601.00001", True),
        ("https://a.example/?id=1", "https://a.example/?id=2", False),
        ("https://a.example/B", "https://a.example/b", False),
    ],
)
def test_spellings_of_one_address_are_one_page(one, other, same):
    assert (canonical(cleaned(one)) == canonical(cleaned(other))) == same
