"""The numbers before the items and headings of an OpenDocument file, which holds only the rules."""

from dataclasses import dataclass, field
from typing import Any

from engine.sources.readers.numerals import numbered_like, tick
from engine.sources.readers.odf_styles import Settings, settings_of
from engine.sources.readers.office import local_name

_DEEPEST = 10


@dataclass
class Counter:
    """Of one list, with those that carry it on."""

    counts: dict[int, int] = field(default_factory=dict)
    """By level, from 1."""

    def label(self, style: Any, level: int, start: str | None = None) -> str:
        """Counts the next item."""
        rules = {int(settings_of(one).get("level", 0)): one for one in _children(style)}
        if level not in rules or not 0 < level <= _DEEPEST:
            return ""
        settings = {n: settings_of(one) for n, one in rules.items()}
        firsts = {n: int(settings.get(n, {}).get("start-value", 1)) for n in range(1, level + 1)}
        count = self.counts[level] + 1 if level in self.counts else firsts[level]
        self.counts = {n: self.counts.get(n, first) for n, first in firsts.items()}
        self.counts[level] = int(start) if start else count
        if local_name(rules[level]) in ("list-level-style-bullet", "list-level-style-image"):
            return _tick(rules[level])
        return self._written(settings, level)

    def _written(self, settings: dict[int, Settings], level: int) -> str:
        numerals = {}
        for n, count in self.counts.items():
            example = settings.get(n, {}).get("num-format", "").partition(",")[0]
            numerals[n] = numbered_like(example, count) if example else ""
        own = settings[level]
        if pattern := own.get("num-list-format"):  # LibreOffice's, such as "%1%(%2%)"
            for n, text in numerals.items():
                pattern = pattern.replace(f"%{n}%", text)
            return pattern.strip()
        shown = list(numerals.values())[-int(own.get("display-levels", 1)) :]
        number = ".".join(filter(None, shown)) if numerals[level] else ""
        return f"{own.get('num-prefix', '')}{number}{own.get('num-suffix', '')}".strip()


def _children(style: Any) -> list[Any]:
    return [] if style is None else list(style)


def _tick(rule: Any) -> str:
    look = {key: text for one in (rule, *rule) for key, text in settings_of(one).items()}
    font = look.get("font-family") or look.get("font-name", "")
    return tick(look.get("bullet-char", ""), font)
