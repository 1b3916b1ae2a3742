"""Bocha (博查), a general search that works in mainland China."""

import httpx

from engine.backends.replies import day, dig, items, line
from engine.backends.search.base import BATCH, Searcher
from engine.backends.service import json_of
from engine.errors import Outage
from engine.web.values import Batch, Pace, Query, Result

_MOST_DOMAINS = 20


class Bocha(Searcher):
    name, title, url = "bocha", "Bocha", "https://api.bocha.cn"
    variable, needs_setting = "BOCHA_API_KEY", True
    pace = Pace(1, 1)

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.setting}"}

    def search(self, query: Query, patience: float) -> Batch:
        bounds = query.bounds
        # There is no second page.
        body = {"query": query.text, "count": 3 * BATCH if bounds else BATCH, "summary": False}
        for side, domains in (("include", bounds.allowed), ("exclude", bounds.blocked)):
            if 0 < len(domains) <= _MOST_DOMAINS and all("." in domain for domain in domains):
                body[side] = "|".join(domains)
        if bounds.has_dates:
            body["freshness"] = "{}..{}".format(*bounds.span)
        reply = self.fetch("/v1/web-search", patience, "data", json=body)
        results = (
            Result(
                line(row, "url"), line(row, "name"), line(row, "snippet"), day(row, "datePublished")
            )
            for row in items(reply, "data", "webPages", "value")
        )
        return Batch(tuple(results))

    def parsed(self, response: httpx.Response, expects: str) -> object:
        code = str(dig(json_of(response), "code"))
        if code.isdecimal() and code != "200":
            raise self.refusal(httpx.Response(int(code)))
        return super().parsed(response, expects)

    def refusal(self, response: httpx.Response) -> Outage:
        if response.status_code == httpx.codes.FORBIDDEN:
            return Outage("Bocha's balance is used up. Top it up in its dashboard.")
        return super().refusal(response)
