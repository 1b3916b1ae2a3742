"""GitHub as a registry. It redirects a repository's old name to its new one."""

from typing import ClassVar

from engine.backends.replies import dig, line
from engine.backends.search.github import GitHub
from engine.web.values import Pace
from engine.works.values import Listing, Mention, Scheme


class GitHubRepositories(GitHub):
    lists: ClassVar[tuple[Scheme, ...]] = (Scheme.REPOSITORY,)

    @property
    def pace(self) -> Pace:  # type: ignore[override]
        return Pace(5000 if self.setting else 60, 3600, at_once=1)

    def listings(self, mention: Mention, patience: float) -> list[Listing]:
        if not (found := self.fetch(f"/repos/{mention.key}", patience, "full_name", may_lack=True)):
            return []
        archived = dig(found, "archived") is True
        return [Listing(line(found, "full_name"), line(found, "html_url"), archived=archived)]
