"""Tavily. Its `content` may be a summary; only `raw_content` is the page's own text."""

import httpx

from engine.backends.replies import day, items, line, text
from engine.backends.search.base import BATCH, Searcher
from engine.errors import Outage
from engine.web.values import Batch, Pace, Query, Result

_OVER_THE_PLAN = (432, 433)


class Tavily(Searcher):
    name, title, url = "tavily", "Tavily", "https://api.tavily.com"
    variable, needs_setting = "TAVILY_API_KEY", True
    pace = Pace(100, 60)

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.setting}"}

    def search(self, query: Query, patience: float) -> Batch:
        bounds = query.bounds
        # It takes no bare ending such as "gov".
        allowed = bounds.allowed if all("." in domain for domain in bounds.allowed) else ()
        body = {
            "query": query.text,
            "max_results": 2 * BATCH if bounds else BATCH,  # there is no second page
            "search_depth": "basic",
            "include_raw_content": "text",
            "include_domains": allowed,
            "exclude_domains": [domain for domain in bounds.blocked if "." in domain],
            "start_date": bounds.since and bounds.since.isoformat(),
            "end_date": bounds.until and bounds.until.isoformat(),
        }
        reply = self.fetch(
            "/search", patience, "results", json={k: v for k, v in body.items() if v}
        )
        return Batch(tuple(map(_result, items(reply, "results"))))

    def refusal(self, response: httpx.Response) -> Outage:
        if response.status_code in _OVER_THE_PLAN:
            return Outage("Tavily's credits are used up. Raise the limit in its dashboard.")
        return super().refusal(response)


def _result(row: object) -> Result:
    return Result(
        url=line(row, "url"),
        title=line(row, "title"),
        snippet=line(row, "content"),
        published=day(row, "published_date"),
        full_text=text(row, "raw_content"),
    )
