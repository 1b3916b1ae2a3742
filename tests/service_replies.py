"""Each search service's documented replies, with invented values."""

from dataclasses import dataclass
from typing import Any

from tests.web_server import reply

PAGE = "https://lantern.example/storage"
DAY = "2026-01-02"
NOON = 1767355200  # of that day
ABSTRACT = "Lantern stores messages."

_THROTTLED = reply("", 429, Retry_After="30")


def feed(*entries):
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'


def entry(number="2601.00001", title="Storage", author="Ada Lin"):
    return (
        f"<entry><id>http://arxiv.org/abs/{number}v1</id><title>{title}</title>"
        f"<summary>{ABSTRACT}</summary><published>{DAY}T00:00:00Z</published>"
        f"<author><name>{author}</name></author>"
        f'<link title="pdf" href="http://arxiv.org/pdf/{number}v1"/></entry>'
    )


def work(**fields):
    return {
        "id": "https://openalex.org/W1",
        "doi": "https://doi.org/10.1234/x",
        "display_name": "Storage",
        "publication_date": DAY,
        "is_retracted": False,
        "authorships": [{"author": {"display_name": "Ada Lin"}}],
        "abstract_inverted_index": {"messages.": [2], "Lantern": [0], "stores": [1]},
    } | fields


@dataclass(frozen=True)
class Speech:
    path: str
    full: Any
    empty: Any
    url: str
    """Of the first result."""
    second_page: tuple[str, str] | None
    """The parameter that asks for it."""
    dated: str = ""
    """A parameter that carries a date range."""
    key: str = ""
    """The header or parameter that carries it."""
    bad_key: Any = None
    throttled: Any = _THROTTLED


_FILING = {"ciks": ["0000000001"], "display_names": ["Storage"], "form": "10-K", "file_date": DAY}
_QUESTION = {"question_id": 1, "title": "Storage &amp; disks", "link": PAGE}
ANSWERS = {
    "items": [
        {"question_id": 1, "score": 9, "body": f"<p>{ABSTRACT}</p>", "creation_date": NOON},
        {"question_id": 1, "score": -2, "body": "<p>It stores nothing.</p>"},
    ]
}

SPEECHES = {
    "searxng": Speech(
        "/search",
        {"results": [{"url": PAGE, "title": "Storage", "content": "…", "publishedDate": DAY}]},
        {"results": [], "unresponsive_engines": []},
        PAGE,
        ("pageno", "2"),
    ),
    "tavily": Speech(
        "/search",
        {"results": [{"url": PAGE, "title": "Storage", "content": "…", "published_date": DAY}]},
        {"results": []},
        PAGE,
        None,
        "start_date",
        "Authorization",
        reply({"detail": {"error": "Unauthorized"}}, 401),
    ),
    "brave": Speech(
        "/res/v1/web/search",
        {
            "query": {"more_results_available": True},
            "web": {"results": [{"url": PAGE, "title": "Storage", "page_age": f"{DAY}T00:00:00"}]},
        },
        {"query": {"more_results_available": False}},
        PAGE,
        ("offset", "1"),
        "freshness",
        "X-Subscription-Token",
        reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422),
        reply(
            {"error": {"code": "RATE_LIMITED"}},
            429,
            X_RateLimit_Remaining="0, 900",
            X_RateLimit_Reset="30, 86400",
        ),
    ),
    "bocha": Speech(
        "/v1/web-search",
        {
            "code": 200,
            "data": {
                "webPages": {"value": [{"url": PAGE, "name": "Storage", "datePublished": DAY}]}
            },
        },
        {"code": 200, "data": {"webPages": None}},
        PAGE,
        None,
        "freshness",
        "Authorization",
        reply({"code": "401", "message": "Invalid API KEY"}, 401),
    ),
    "wikipedia": Speech(
        "/en/w/api.php",
        {
            "continue": {"sroffset": 5},
            "query": {
                "search": [{"title": "Storage room", "snippet": "<b>x</b>", "timestamp": DAY}]
            },
        },
        {"query": {"search": []}},
        "/en/wiki/Storage_room",
        ("sroffset", "5"),
    ),
    "arxiv": Speech(
        "/api/query",
        feed(*[entry()] * 10),
        feed(),
        "https://arxiv.org/abs/2601.00001v1",
        ("start", "10"),
        "search_query",
    ),
    "openalex": Speech(
        "/works",
        {"meta": {"count": 99}, "results": [work()] * 10},
        {"meta": {"count": 0}, "results": []},
        "https://doi.org/10.1234/x",
        ("page", "2"),
        "filter",
        "Authorization",
        reply({"error": "Unauthorized"}, 401),
    ),
    "semanticscholar": Speech(
        "/graph/v1/paper/search",
        {
            "total": 99,
            "next": 10,
            "data": [
                {
                    "paperId": "ab",
                    "title": "Storage",
                    "publicationDate": DAY,
                    "externalIds": {"DOI": "10.1234/x"},
                }
            ],
        },
        {"total": 0, "offset": 0},
        "https://doi.org/10.1234/x",
        ("offset", "10"),
        "publicationDateOrYear",
        "x-api-key",
        reply({"message": "Forbidden"}, 403),
    ),
    "hackernews": Speech(
        "/api/v1/search",
        {
            "hits": [
                {
                    "objectID": "7",
                    "story_title": "Storage",
                    "url": None,
                    "comment_text": "It&#x27;s fast.",
                    "created_at_i": NOON,
                }
            ],
            "nbPages": 2,
        },
        {"hits": [], "nbPages": 0},
        "https://news.ycombinator.com/item?id=7",
        ("page", "1"),
        "numericFilters",
    ),
    "stackexchange": Speech(
        "/2.3/search/advanced",
        {"items": [_QUESTION], "has_more": True},
        {"items": [], "has_more": False},
        PAGE,
        ("page", "2"),
        "todate",
        "key",
        reply({"error_id": 400, "error_name": "bad_parameter", "error_message": "key"}, 400),
        reply(
            {
                "error_id": 502,
                "error_name": "throttle_violation",
                "error_message": "more requests available in 30 seconds",
            },
            400,
        ),
    ),
    "github": Speech(
        "/search/repositories",
        {
            "total_count": 99,
            "items": [{"full_name": "Storage/x", "html_url": PAGE, "pushed_at": DAY}] * 10,
        },
        {"total_count": 0, "items": []},
        PAGE,
        ("page", "2"),
        "",
        "Authorization",
        reply({"message": "Bad credentials"}, 401),
        reply({"message": "secondary rate limit"}, 403, Retry_After="30"),
    ),
    "edgar": Speech(
        "/LATEST/search-index",
        {"hits": {"hits": [{"_id": "0000000001-26-000002:a.htm", "_source": _FILING}] * 100}},
        {"hits": {"total": {"value": 0}, "hits": []}},
        "https://www.sec.gov/Archives/edgar/data/1/000000000126000002/a.htm",
        ("from", "100"),
        "startdt",
        "User-Agent",
        reply("Your Request Originates from an Undeclared Automated Tool", 403),
    ),
}
