"""Stack Overflow. Only answers are kept: a question often states what its asker has got wrong."""

import re
from typing import Any

import httpx

from engine.backends.replies import day_of_timestamp, dig, from_html, items, line, timestamps
from engine.backends.search.base import BATCH, Searcher
from engine.backends.service import json_of
from engine.errors import Outage
from engine.web.values import Batch, Pace, Query, Result


class StackExchange(Searcher):
    name, title, url = "stackexchange", "Stack Exchange", "https://api.stackexchange.com"
    variable = "STACKEXCHANGE_KEY"
    serves = ("Q&A sites", "forums", "tutorials", "docs")
    site, english_only, needs_every_word = "stackoverflow.com", True, True
    pace = Pace(10, 1)

    def search(self, query: Query, patience: float) -> Batch:
        params = {"q": query.text, "sort": "relevance", "answers": 1, "pagesize": BATCH}
        if query.bounds.until:
            params["todate"] = timestamps(query.bounds.span)[1]
        reply = self._ask("/search/advanced", patience, params | {"page": query.page + 1})
        questions = {line(row, "question_id"): row for row in items(reply, "items")}
        if not (ids := [number for number in questions if number.isdecimal()]):
            return Batch(())
        wanted = {"sort": "votes", "filter": "withbody", "pagesize": 5 * BATCH}
        answers = items(self._ask(f"/questions/{';'.join(ids)}/answers", patience, wanted), "items")
        best = {line(row, "question_id"): row for row in reversed(answers) if _is_upheld(row)}
        results = (_result(questions[number], best[number]) for number in ids if number in best)
        return Batch(tuple(results), dig(reply, "has_more") is True)

    def _ask(self, path: str, patience: float, params: dict[str, Any]) -> object:
        params = (
            params | {"site": "stackoverflow"} | ({"key": self.setting} if self.setting else {})
        )
        reply = self.fetch(f"/2.3{path}", patience, "items", params=params)
        if isinstance(seconds := dig(reply, "backoff"), int):
            self.turnstile.hold(self.identity, seconds)
        return reply

    def refusal(self, response: httpx.Response) -> Outage:
        """It answers 400 to everything, and says what it means in the body."""
        error = json_of(response)
        if line(error, "error_name") == "throttle_violation":
            wait = re.search(r"(\d+) seconds", line(error, "error_message"))
            return self.throttled(int(wait[1]) if wait else None)
        if self.setting and "key" in f"{line(error, 'error_name')} {line(error, 'error_message')}":
            return self.bad_key()
        return super().refusal(response)


def _is_upheld(answer: object) -> bool:
    return not line(answer, "score").startswith("-")


def _result(question: object, answer: object) -> Result:
    said = from_html(answer, "body")
    return Result(
        url=line(question, "link"),
        title=from_html(question, "title"),
        snippet=said,
        published=day_of_timestamp(answer, "creation_date"),
        author=from_html(answer, "owner", "display_name"),
        full_text=said,
        is_post=True,
    )
