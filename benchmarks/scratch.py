"""A throwaway installation, so that a benchmark never touches the user's state folder."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deepthink_site.boot import boot


@contextmanager
def scratch_installation(**variables: str) -> Iterator[Path]:
    """Models can be imported only inside this block."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(variables, DEEPTHINK_HOME=str(Path(folder, "home")))
        boot()
        yield Path(folder)
