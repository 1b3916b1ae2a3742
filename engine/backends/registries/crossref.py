"""Crossref, where most papers' DOIs are registered."""

import re
from typing import ClassVar
from urllib.parse import quote

from engine.backends.replies import dig, from_html, items, line
from engine.backends.service import Service
from engine.errors import Outage
from engine.web.values import Pace
from engine.works.values import Listing, Mention, Scheme

_GONE_BACK_ON = ("retraction", "withdrawal", "removal")
_DATES = ("issued", "published-print", "published-online")


class Crossref(Service):
    name, title, url = "crossref", "Crossref", "https://api.crossref.org"
    lists: ClassVar[tuple[Scheme, ...]] = (Scheme.DOI, Scheme.PAPER, Scheme.BOOK, Scheme.TITLE)

    @property
    def pace(self) -> Pace:  # type: ignore[override]
        """That of its searches, which is the stricter."""
        return Pace(3, 1, at_once=3) if self.http.contact else Pace(1, 1, at_once=1)

    def listings(self, mention: Mention, patience: float) -> list[Listing]:
        email = re.search(r"[\w.+-]+@[\w.-]+", self.http.contact)
        params = {"mailto": email[0]} if email else {}
        if not mention.key:
            asked = {
                "query.bibliographic": " ".join([mention.title, *mention.surnames]),
                "rows": "5",
            }
            reply = self.fetch("/works", patience, "message", params=params | asked)
            return list(map(_listing, items(reply, "message", "items")))
        path = f"/works/{quote(mention.key, safe='')}"
        if reply := self.fetch(path, patience, "message", params=params, may_lack=True):
            return [_listing(reply["message"])]
        # A 404 also covers the real DOIs of other agencies.
        if other := self.fetch(f"{path}/agency", patience, "message", params=params, may_lack=True):
            agency = line(other, "message", "agency", "label") or "another agency"
            raise Outage(f"that DOI is registered with {agency}, whose details Crossref lacks")
        return []


def _listing(work: object) -> Listing:
    years = (dig(work, name, "date-parts", 0, 0) for name in _DATES)
    people = (
        line(one, "name") or f"{line(one, 'given')} {line(one, 'family')}"
        for one in items(work, "author")
    )
    return Listing(
        title=": ".join(
            filter(None, [from_html(work, "title", 0), from_html(work, "subtitle", 0)])
        ),
        url=f"https://doi.org/{line(work, 'DOI')}",
        authors=tuple(name.strip() for name in people),
        years=tuple(year for year in years if isinstance(year, int)),
        retracted=any(line(one, "type") in _GONE_BACK_ON for one in items(work, "updated-by")),
    )
