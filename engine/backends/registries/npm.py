"""npm's public registry."""

from typing import ClassVar
from urllib.parse import quote

from engine.backends.service import Service
from engine.web.values import Pace
from engine.works.values import Listing, Mention, Scheme


class Npm(Service):
    name, title, url = "npm", "npm", "https://registry.npmjs.org"
    lists: ClassVar[tuple[Scheme, ...]] = (Scheme.NPM,)
    pace = Pace(5, 1)

    def listings(self, mention: Mention, patience: float) -> list[Listing]:
        """By release: a package's whole record can be tens of megabytes, and outlives it."""
        name = mention.key.lower()

        def has(version: str) -> bool:
            path = f"/{quote(name, safe='@')}/{version}"
            return self.fetch(path, patience, "version", may_lack=True) is not None

        if not has("latest"):
            return []
        lacks_version = bool(mention.version) and not has(mention.version)
        return [Listing(name, f"https://www.npmjs.com/package/{name}", lacks_version=lacks_version)]
