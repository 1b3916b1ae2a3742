"""Has a library's vectors made while a person waits at the terminal."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from deepthink_site.cli.progress import ProgressLine
from deepthink_site.supervisor.models import models_for_command
from engine.errors import Outage
from sessions_app.library.embedding import coverage, embed_some
from sessions_app.library.search_models import SearchModels, are_wanted, search_models
from sessions_app.models import Collection

_TOLD_AFTER_SECONDS = 1  # a few files take no time worth mentioning


@contextmanager
def running_search_models(line: ProgressLine) -> Iterator[SearchModels | None]:
    with models_for_command(are_wanted(), line.show) as process:
        yield search_models(process, for_person=True)


def embed_all(collections: Sequence[Collection], models: SearchModels, line: ProgressLine) -> None:
    """Raises `Outage` if the embedder cannot be had."""
    name, quiet_until = models.embedder.name, None
    for collection in collections:
        while (own := coverage([collection], name)).done < own.total:
            if not embed_some(collection.pk, models):
                time.sleep(0.05)  # it is being loaded
                continue
            quiet_until = quiet_until or time.monotonic() + _TOLD_AFTER_SECONDS
            if time.monotonic() > quiet_until:
                line.show("Preparing search by meaning, once", coverage(collections, name).share)
    _await_loading(models)


def _await_loading(models: SearchModels) -> None:
    """A search by itself would not wait for a slow download."""
    with suppress(Outage):  # the search names the cause
        while False in [one.is_ready() for one in (models.embedder, models.reranker) if one]:
            time.sleep(0.05)
