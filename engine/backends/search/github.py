"""GitHub's repositories. What is read is each one's page, with its README."""

import time

import httpx

from engine.backends.http import retry_after
from engine.backends.replies import day, items, line
from engine.backends.search.base import BATCH, Searcher
from engine.errors import Outage
from engine.web.values import Batch, Pace, Query, Result

_UNTOLD_WAIT = 60  # seconds, as its docs advise


class GitHub(Searcher):
    name, title, url = "github", "GitHub", "https://api.github.com"
    variable = "DEEPTHINK_GITHUB_TOKEN"
    serves = ("repositories", "source code", "test suites", "implementations", "package registries")
    site, needs_every_word = "github.com", True

    @property
    def pace(self) -> Pace:  # type: ignore[override]
        return Pace(30 if self.setting else 10, 60, at_once=1)

    @property
    def headers(self) -> dict[str, str]:
        token = {"Authorization": f"Bearer {self.setting}"} if self.setting else {}
        return {"Accept": "application/vnd.github+json", **token}

    def search(self, query: Query, patience: float) -> Batch:
        params = {"q": query.text, "per_page": BATCH, "page": query.page + 1}
        rows = items(self.fetch("/search/repositories", patience, "items", params=params), "items")
        return Batch(tuple(map(_result, rows)), has_more=len(rows) == BATCH)

    def refusal(self, response: httpx.Response) -> Outage:
        if response.status_code not in (httpx.codes.FORBIDDEN, httpx.codes.TOO_MANY_REQUESTS):
            return super().refusal(response)
        wait, reset = retry_after(response), response.headers.get("x-ratelimit-reset", "")
        if (
            wait is None
            and response.headers.get("x-ratelimit-remaining") == "0"
            and reset.isdecimal()
        ):
            wait = max(1, int(reset) - time.time())
        return self.throttled(_UNTOLD_WAIT if wait is None else wait)


def _result(row: object) -> Result:
    return Result(
        url=line(row, "html_url"),
        title=line(row, "full_name"),
        snippet=line(row, "description"),
        published=day(row, "pushed_at"),
        author=line(row, "owner", "login"),
    )
