"""What a search service declares about itself. `SearchService` says what each of these means."""

from typing import ClassVar

from engine.backends.service import Service
from engine.web.values import Batch, Query

BATCH = 10


class Searcher(Service):
    serves: ClassVar[tuple[str, ...]] = ()
    site: ClassVar[str] = ""
    english_only: ClassVar[bool] = False
    needs_every_word: ClassVar[bool] = False

    def search(self, query: Query, patience: float) -> Batch:
        raise NotImplementedError


def with_site(query: Query) -> str:
    """A hint for engines that know the operator. Code filters the results either way."""
    allowed = query.bounds.allowed
    return f"site:{allowed[0]} {query.text}" if len(allowed) == 1 else query.text
