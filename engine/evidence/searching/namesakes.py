"""Keeps what is about a namesake out of every search, so that it can never become evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.plans import Subject
from engine.ports import Search
from engine.rules.identity import known_namesake
from engine.values import Namesake, Passage, Section


@dataclass(frozen=True)
class WithoutNamesakes:
    back_end: Search
    subjects: Sequence[Subject]
    set_aside: Sequence[Namesake]

    @property
    def reaches_out(self) -> bool:
        return self.back_end.reaches_out

    def gather(self, position: str, query: str, language: str, sites: Sequence[str] = ()) -> None:
        self.back_end.gather(position, query, language, sites)

    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[Passage]:
        # Or a namesake with much written about it could fill every place.
        found = self.back_end.search(
            position, query, limit * (1 + 2 * bool(self.set_aside)), within
        )
        return self._on_subject(found)[:limit]

    def contents(self, source: int) -> list[Section]:
        return self.back_end.contents(source)

    def section(self, source: int, section: Section) -> list[Passage]:
        return self._on_subject(self.back_end.section(source, section))

    def around(self, passage: Passage, characters: int) -> list[Passage]:
        return self._on_subject(self.back_end.around(passage, characters))

    def among(self, source_types: Sequence[str]) -> Search:
        return replace(self, back_end=self.back_end.among(source_types))

    def _on_subject(self, passages: Sequence[Passage]) -> list[Passage]:
        others = {namesake.source for namesake in self.set_aside}
        return [
            passage
            for passage in passages
            if passage.source not in others
            and not any(known_namesake(subject, passage) for subject in self.subjects)
        ]
