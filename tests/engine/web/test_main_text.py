"""Which of a web page's blocks are its main text."""

import json

from engine.sources.readers.article import read_article

LEAD = "The weir will reopen in May, two months later than the wardens had promised last autumn."
SENTENCES = [
    f"The crew on the {side} bank walks the site after each storm, and notes every crack it finds."
    for side in ("north", "south", "east", "west", "upper", "lower", "near", "far", "high", "low")
]
BODY = "".join(f"<p>{sentence}</p>" for sentence in SENTENCES)


def described(**fields):
    about = json.dumps({"@type": "NewsArticle", **fields})
    return f'<script type="application/ld+json">{about}</script>'


def test_the_title_and_lead_above_the_body_are_kept_and_the_lines_around_it_are_not():
    text = read_article(
        f"<header><h1>Weir</h1><p>{LEAD}</p></header><article><p>5 March 2024</p>{BODY}"
        '<div class="newsletter"><p>Get our letter each week.</p></div><h2>More</h2></article>'
    ).text
    assert text.split("\n\n") == ["Weir", LEAD, *SENTENCES]


def test_a_last_line_with_a_figure_is_kept():
    assert read_article(f"<article>{BODY}<p>Toll: $45</p></article>").text.endswith("Toll: $45")


def test_a_whole_article_that_is_marked_as_paid_is_no_paywall():
    page = f"{described(isAccessibleForFree=False)}<article>{BODY}</article>"
    assert SENTENCES[-1] in read_article(f"{page}<aside>Subscribe to keep reading</aside>").text


def test_a_page_that_scripts_draw_is_read_from_the_text_that_it_gives_search_engines():
    for spare in (f"<noscript>{BODY}</noscript>", described(articleBody="\n".join(SENTENCES))):
        assert read_article(f'<div id="root"></div>{spare}').text.split("\n\n") == SENTENCES


def test_a_page_that_hides_itself_until_it_has_loaded_is_read():
    assert SENTENCES[0] in read_article(f'<main style="visibility:hidden">{BODY}</main>').text
