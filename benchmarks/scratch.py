"""A throwaway installation, so that a benchmark never touches the user's own.

With DATABASE_URL, it is a new database on the same server.
"""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from deepthink_site.boot import boot


@contextmanager
def scratch_installation(**variables: str) -> Iterator[Path]:
    """Models can be imported only inside this block. Search goes by words, unless told else."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        if server := os.environ.get("DATABASE_URL"):
            os.environ["DATABASE_URL"] = stack.enter_context(scratch_database(server))
        os.environ.setdefault("DEEPTHINK_EMBEDDER", "none")
        os.environ.update(variables, DEEPTHINK_HOME=str(Path(folder, "home")))
        boot()
        yield Path(folder)


@contextmanager
def scratch_database(server: str, copy_of: str = "") -> Iterator[str]:
    """Its address. It is empty, unless it is a copy of the database at another address."""
    name = f"scratch_{secrets.token_hex(8)}"
    _run(server, f"CREATE DATABASE {name} TEMPLATE {urlsplit(copy_of).path[1:] or 'template1'}")
    try:
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
    finally:
        _run(server, f"DROP DATABASE {name} WITH (FORCE)")


def _run(server: str, statement: str) -> None:
    import psycopg

    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(statement)
