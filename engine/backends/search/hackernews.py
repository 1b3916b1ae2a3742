"""Hacker News, through Algolia: the pages that stories link to, and what people wrote."""

from engine.backends.replies import day_of_timestamp, dig, from_html, items, line, timestamps
from engine.backends.search.base import BATCH, Searcher
from engine.web.values import Batch, Pace, Query, Result


class HackerNews(Searcher):
    name, title, url = "hackernews", "Hacker News", "https://hn.algolia.com"
    serves = ("forums", "blogs", "talks", "reviews", "interviews", "benchmarks", "docs", "press")
    english_only = needs_every_word = True
    pace = Pace(150, 60)

    def search(self, query: Query, patience: float) -> Batch:
        params = {
            "query": query.text,
            "tags": "(story,comment)",
            "hitsPerPage": BATCH,
            "page": query.page,
        }
        if query.bounds.has_dates:
            span = timestamps(query.bounds.span)
            params["numericFilters"] = "created_at_i>={},created_at_i<={}".format(*span)
        reply = self.fetch("/api/v1/search", patience, "hits", params=params)
        results = (result for row in items(reply, "hits") if (result := _result(row)))
        pages = dig(reply, "nbPages")
        return Batch(tuple(results), has_more=isinstance(pages, int) and query.page + 1 < pages)


def _result(row: object) -> Result | None:
    title = line(row, "title") or line(row, "story_title")
    if link := line(row, "url"):  # neither the poster nor the day of posting is the page's own
        return Result(link, title)
    if not (said := from_html(row, "comment_text") or from_html(row, "story_text")):
        return None
    return Result(
        url=f"https://news.ycombinator.com/item?id={line(row, 'objectID')}",
        title=title,
        snippet=said,
        published=day_of_timestamp(row, "created_at_i"),
        author=line(row, "author"),
        full_text=said,
        is_post=True,
    )
