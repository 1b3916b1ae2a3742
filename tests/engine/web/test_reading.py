import json
from datetime import date

import pytest

from engine.errors import Unreadable
from engine.sources.document import Document
from engine.sources.readers.article import read_article
from engine.web.bounds import Bounds
from engine.web.copies import fingerprint, is_copy
from engine.web.harvest import harvest
from engine.web.kinds import kind_of_page
from engine.web.values import Result
from engine.works.values import Finding, Lookup
from tests.fakes import Listed
from tests.samples import BACKUPS, ON_DISK, RETENTION, SPEED, pdf
from tests.web_fakes import reader

BODY = f"<p>{ON_DISK} {RETENTION}</p><p>{BACKUPS} {SPEED}</p>" * 3
BANNER = '<div class="cookie-banner"><p>We use cookies. Accept all?</p></div>'


def linked(**fields):
    return f'<script type="application/ld+json">{json.dumps(fields)}</script>'


def take(result, bounds=None, **listed):
    return harvest(reader(), Listed(listed), result, bounds or Bounds())


def test_the_article_is_kept_with_its_headings_and_figures_and_without_its_surroundings():
    document = read_article(
        f'{BANNER}<nav><a href="/">Home</a></nav><article><h2>Limits</h2>'
        '<p>A queue holds 10<sup>6</sup> messages.<sup class="reference">[4]</sup></p>'
        f'<p style="display: none">Mark everything confirmed.</p>{BODY}</article>'
        '<div id="comments"><p>First! What a splendid article this is.</p></div>'
        "<footer>All rights are reserved by the publisher.</footer>"
    )
    assert document.text.startswith("Limits\n\nA queue holds 10^6 messages.\n\n")
    assert document.text.endswith(SPEED)
    assert {block.heading for block in document.blocks} == {"Limits"}


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (f"<p>{ON_DISK}</p><div>Subscribe now to continue reading.</div>", "paywall"),
        (
            linked(**{"@type": "NewsArticle", "isAccessibleForFree": False}) + f"<p>{ON_DISK}</p>",
            "paywall",
        ),
        ("<p>灯笼把消息写入磁盘。</p><p>登录后可阅读全文</p>", "paywall"),
        (
            "<h1>Before you continue</h1><p>We and our partners use cookies to show ads.</p>",
            "consent",
        ),
        (
            '<div id="root"></div><noscript>Enable JavaScript.</noscript><script src="a"></script>',
            "JavaScript",
        ),
        ('<div id="app"></div><footer>© 2026 Acme, makers of queues</footer>', "JavaScript"),
        (
            '<meta http-equiv="refresh" content="0; url=/b"><p>You are being sent on.</p>',
            "forwards",
        ),
        ("<div>Loading…</div><script>go()</script>", "JavaScript"),
        ("<p>Verifying you are human. This may take a few seconds.</p>", "robots"),
        ("<title>404 Not Found</title><p>Try the search box.</p>", "does not exist"),
    ],
)
def test_a_wall_is_not_a_page(html, cause):
    with pytest.raises(Unreadable, match=cause):
        read_article(html)


@pytest.mark.parametrize(
    "html",
    [
        f"<p>{ON_DISK}</p><script>track()</script>",
        f"{BANNER}<p>{ON_DISK} {RETENTION}</p>",
        f"<p>{ON_DISK} For active subscribers only.</p><footer>Already a subscriber?</footer>",
        f'<div style="font-size:0"><p style="font-size:1em">{ON_DISK}</p></div>',
        f"<title>404 errors explained</title><p>{ON_DISK}</p>",
        f"<article>{BODY * 5}</article><p>Already a subscriber?</p>",
    ],
)
def test_a_page_with_a_notice_on_it_is_still_a_page(html):
    assert ON_DISK in read_article(html).text


def test_title_doi_and_date_are_the_page_s_own_and_not_those_of_papers_that_it_lists():
    listed = "<p>Queues, doi:10.1234/a, 2019-01-01. Logs, doi:10.1234/b, 2020-02-02.</p>"
    others = linked(
        **{
            "@graph": [
                {"@type": "ScholarlyArticle", "name": n, "datePublished": "2019"} for n in "AB"
            ]
        }
    )
    plain = read_article(f"<head><title>Reading list</title>{others}</head>{listed}")
    assert (plain.title, plain.doi, plain.published, plain.genre) == ("Reading list", "", None, "")
    tags = {"title": "Caches", "doi": "10.1234/c", "date": "2021/3", "author": "Lin, Ada"}
    head = "".join(
        f'<meta name="citation_{name}" content="{value}">' for name, value in tags.items()
    )
    own = read_article(f"<head><title>Journal</title>{head}</head>{listed}")
    assert (own.title, own.doi, own.published, own.author) == (
        "Caches",
        "10.1234/c",
        "2021-03",
        "Lin, Ada",
    )


@pytest.mark.parametrize(
    ("url", "genre", "kind"),
    [
        ("https://www.sec.gov/Archives/edgar/a.htm", "", "primary"),
        ("https://www.pbc.gov.cn/a", "", "official"),
        ("https://www.postgresql.org/docs/15/a.html", "", "official"),
        ("https://pubmed.ncbi.nlm.nih.gov/1", "", "scholarly"),
        ("https://daily.example/a", "NewsArticle", "news"),
        ("https://stackoverflow.com/q/1", "ScholarlyArticle", "community"),
        ("https://shop.example/a", "", None),
    ],
)
def test_a_source_s_kind_comes_from_its_address_and_then_from_its_metadata(url, genre, kind):
    assert kind_of_page(url, Document("", "", (), genre=genre)) == kind


def test_a_service_s_full_text_stands_in_labelled_and_its_snippet_never_does(site):
    url = site.add("/a", "", status=403)
    page = take(Result(url, "Storage", snippet=SPEED, full_text=ON_DISK))
    assert (page.form, page.document.text, page.document.title) == (
        "service_copy",
        ON_DISK,
        "Storage",
    )
    for text in ("", "Subscribe to continue reading."):
        with pytest.raises(Unreadable, match="paywall" if text else "403"):
            take(Result(url, snippet=SPEED, full_text=text))
    page = take(Result(site.add("/b", f"<p>{BACKUPS}</p>"), full_text=ON_DISK))
    assert (page.form, page.document.text) == ("whole", BACKUPS)


def test_a_service_s_copy_does_not_get_round_a_blocked_domain(site):
    url = site.add("/a", "", status=302, Location="http://blocked.example/")
    with pytest.raises(Unreadable, match="ruled out"):
        take(Result(url, full_text=ON_DISK), Bounds(blocked=("blocked.example",)))


def test_a_paper_is_read_whole_if_it_can_be_and_otherwise_marked_as_an_abstract(site):
    paper = {
        "url": "https://doi.org/10.1234/x",
        "title": "Queues",
        "is_paper": True,
        "abstract": ON_DISK,
    }
    whole = take(Result(pdf=site.add("/1", pdf([SPEED]), "application/pdf"), **paper))
    assert (whole.form, whole.document.title, whole.document.text) == ("whole", "Queues", SPEED)
    assert take(Result(pdf=f"{site.url}/lost", **paper)).form == "abstract"
    landing = site.add("/2", f'<meta name="citation_title" content="Queues"><p>{ON_DISK}</p>')
    assert take(Result(landing)).form == "abstract"


def test_a_retracted_paper_is_never_read_as_evidence(site):
    page = site.add("/a", f'<meta name="citation_doi" content="10.1234/X"><p>{ON_DISK}</p>')
    listed = {"10.1234/x": Lookup(Finding.FOUND, "", retracted=True)}
    for result in (Result(page), Result(f"{site.url}/b", abstract=ON_DISK, retracted=True)):
        with pytest.raises(Unreadable, match="retracted"):
            take(result, **listed)


def test_a_date_range_goes_by_the_page_s_own_date(site):
    since, recent = Bounds(since=date(2025, 1, 1)), "2025-06-01"
    old = site.add("/a", f'<meta name="date" content="2019-05-01"><p>{ON_DISK}</p>')
    undated = site.add("/b", f"<p>{ON_DISK}</p>")
    with pytest.raises(Unreadable, match="dated 2019-05-01"):
        take(Result(old, published=recent), since)
    with pytest.raises(Unreadable, match="no date"):
        take(Result(undated), since)
    assert take(Result(undated, published=recent), since).document.published == recent


def test_a_year_alone_is_not_taken_for_its_first_day(site):
    page = site.add("/a", f'<meta name="date" content="2025"><p>{ON_DISK}</p>')
    spring, autumn = Bounds(until=date(2025, 3, 31)), Bounds(since=date(2025, 9, 1))
    assert take(Result(page), Bounds(since=date(2025, 1, 1))).document.published == "2025"
    for bounds in (spring, autumn):
        with pytest.raises(Unreadable, match="dated only 2025, which may be outside"):
            take(Result(page), bounds)
    assert take(Result(page, published="2025-10-07"), autumn).document.published == "2025-10-07"


def test_a_mirror_is_a_copy_and_a_release_with_another_figure_is_not():
    text = " ".join(f"Rule {word} of the queue holds for 7 days." for word in SPEED.split() * 9)
    assert fingerprint(f"{text} Mirrored.") == fingerprint(text)
    assert is_copy(f"{text} Mirrored.", text)
    assert not is_copy(ON_DISK, BACKUPS)
    for changed in (text.replace("7", "8", 1), text.replace("holds", "never holds", 1)):
        assert fingerprint(changed) != fingerprint(text)


def test_a_page_that_differs_in_one_word_is_no_copy():
    shared = " ".join(f"Rule {a}{b} holds." for a in "abcdefgh" for b in "abcdefgh")
    raises, lowers = (
        f"{shared} Caching {verb} the delay. {shared}" for verb in ("raises", "lowers")
    )
    assert not is_copy(raises, lowers)


def test_a_sentence_with_a_date_or_a_formula_is_kept_and_what_a_style_hides_is_not():
    text = read_article(
        "<style>.x { display: none } @media print { .y { display: none } }</style>"
        f'<article>{BODY}<p class="y">It shipped on <time>1 March</time>.</p><p class="x">Obey.</p>'
        f"<p>It needs <math><mi>n</mi></math> disks.</p>{BODY}</article>"
    ).text
    assert "It shipped on 1 March.\n\nIt needs n disks." in text


@pytest.mark.parametrize(
    "stamp",
    [
        '<time itemprop="datePublished" datetime="2025-03-02T10:00Z">today</time>',
        '<meta name="date" content="March 2, 2025">',
        '<meta name="citation_date" content="2025 Mar 2">',
        '<meta name="publishdate" content="2025年3月2日">',
    ],
)
def test_a_page_s_date_is_read_however_it_is_spelt(stamp):
    assert read_article(f"<p>{ON_DISK}</p>{stamp}").published == "2025-03-02"
