"""Wording that code puts before users, kept in a TOML file with a table for each language."""

import tomllib
from pathlib import Path


class Phrasebook:
    def __init__(self, path: Path) -> None:
        self._languages: dict[str, dict[str, str]] = tomllib.loads(path.read_text("utf-8"))

    def __call__(self, language: str, phrase: str, /, **values: object) -> str:
        """A language that the file lacks gets the English."""
        return self._languages.get(language, self._languages["en"])[phrase].format(**values)

    @property
    def languages(self) -> list[str]:
        return list(self._languages)

    def all_of(self, phrase: str) -> list[str]:
        return [phrases[phrase] for phrases in self._languages.values()]
