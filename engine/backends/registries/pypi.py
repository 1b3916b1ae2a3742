"""The Python Package Index."""

from typing import ClassVar

from engine.backends.replies import line
from engine.backends.service import Service
from engine.web.values import Pace
from engine.works.values import Listing, Mention, Scheme


class PyPI(Service):
    name, title, url = "pypi", "PyPI", "https://pypi.org"
    lists: ClassVar[tuple[Scheme, ...]] = (Scheme.PYPI,)
    pace = Pace(5, 1)

    def listings(self, mention: Mention, patience: float) -> list[Listing]:
        def release(*path: str) -> object:
            return self.fetch(f"/pypi/{'/'.join(path)}/json", patience, "info", may_lack=True)

        if not (package := release(mention.key)):
            return []
        name = line(package, "info", "name")
        lacks_version = bool(mention.version) and not release(mention.key, mention.version)
        return [Listing(name, f"{self.url}/project/{name}/", lacks_version=lacks_version)]
