"""SearXNG, a metasearch engine that users host themselves."""

import httpx

from engine.backends.replies import day, items, line
from engine.backends.search.base import Searcher, with_site
from engine.errors import Hiccup, Outage
from engine.web.values import Batch, Query, Result


class SearXNG(Searcher):
    name, title, url = "searxng", "SearXNG", ""
    variable, needs_setting = "DEEPTHINK_SEARXNG_URL", True

    @property
    def base(self) -> str:
        """People paste the address of its search page, too."""
        return self.setting.partition("?")[0].rstrip("/").removesuffix("/search")

    def search(self, query: Query, patience: float) -> Batch:
        params = {
            "q": with_site(query),
            "format": "json",
            "pageno": query.page + 1,
            "language": query.language,
        }
        rows = items(self.fetch("/search", patience, "results", params=params), "results")
        results = (
            Result(
                line(row, "url"),
                line(row, "title"),
                line(row, "content"),
                day(row, "publishedDate"),
            )
            for row in rows
        )
        return Batch(tuple(results), has_more=bool(rows))

    def parsed(self, response: httpx.Response, expects: str) -> object:
        reply = super().parsed(response, expects)
        if not reply["results"] and (silent := items(reply, "unresponsive_engines")):
            causes = ", ".join(f"{line(one, 0)}: {line(one, 1)}" for one in silent)[:200]
            raise Hiccup(f"SearXNG got no answer from its engines ({causes}). Try later.")
        return reply

    def refusal(self, response: httpx.Response) -> Outage:
        if response.status_code == httpx.codes.FORBIDDEN:
            return Outage("SearXNG refuses JSON. Add json to search.formats in its settings.yml.")
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            throttled = super().refusal(response)
            assert isinstance(throttled, Hiccup)
            fix = "Or turn off server.limiter in its settings.yml."
            return Hiccup(f"{throttled} {fix}", throttled.retry_after)
        if response.is_server_error:
            return super().refusal(response)
        return Outage(f"SearXNG answered {response.status_code}. Check {self.variable}.")
