"""A folder, indexed and embedded as `deepthink search` would. For a scratch installation."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deepthink_site.cli.embedding import embed_all, running_search_models
from deepthink_site.cli.progress import ProgressLine
from engine.errors import Outage
from sessions_app.actions.accounts import local_user
from sessions_app.actions.collections import add_folder
from sessions_app.actions.library import refresh
from sessions_app.library.search import LibrarySearch


@contextmanager
def searching(folder: Path) -> Iterator[LibrarySearch]:
    refresh(collection := add_folder(local_user(), folder))
    with ProgressLine("Searching") as line, running_search_models(line) as models:
        if models:
            embed_all([collection], models, line)
        yield LibrarySearch([collection], models=models, on_outage=_stop)


def _stop(outage: Outage) -> None:
    """A figure must not be that of words alone, unnoticed."""
    raise outage
