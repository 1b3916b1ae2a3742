"""What every kind of report needs: safe text, numbered citations and the list of sources."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.evidence.passages import page_range
from engine.evidence.sentences import one_line
from engine.phrases import Phrasebook
from engine.report.findings import Origin
from engine.rules.verdicts import distinct_conflicts
from engine.source_code import is_code
from engine.values import Claim, Conflict, ConflictState, Passage, Stance
from engine.web.values import Form
from engine.works.values import Lookup

_PHRASES = Phrasebook(Path(__file__).with_name("phrases.toml"))
_MAX_TITLE_CHARACTERS = 300
# An underscore inside a word, as in page_size, is plain text already.
_MARKUP = re.compile(r"[\\`*\[\]~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+=-]|(?<=\s)#+$")
_NUMBERED = re.compile(r"^(\d+)([.)])(?=\s)")


@dataclass(frozen=True)
class Report:
    markdown: str
    citations: tuple[Passage, ...]
    """The quote behind [1], [2] and so on."""


def plain(text: str) -> str:
    """Text from users, documents and LLMs stays text, with no tag, image, link or citation."""
    escaped = _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text)))
    return re.sub(r"<(?=\S)", "&lt;", escaped)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (heads, ["---"] * len(heads), *rows)
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |" for line in lines)


class Pen:
    def __init__(self, language: str, origins: Mapping[int, Origin]) -> None:
        self._language = language
        self._origins = origins
        self._numbers: dict[Passage, int] = {}

    def report(self, title: str, blocks: Iterable[str]) -> Report:
        title = one_line(title)
        cut = "…" * (len(title) > _MAX_TITLE_CHARACTERS)
        text = "\n\n".join([f"# {plain(title[:_MAX_TITLE_CHARACTERS])}{cut}", *blocks])
        return Report(f"{text}\n", tuple(self._numbers))

    def say(self, phrase: str, **values: object) -> str:
        return _PHRASES(self._language, phrase, **values)

    def cite(self, quotes: Iterable[Passage]) -> str:
        numbers = {self._numbers.setdefault(quote, len(self._numbers) + 1) for quote in quotes}
        # With spaces between, since Markdown reads [1][2] as one link.
        return " ".join(f"[{number}]" for number in sorted(numbers))

    def listed(self, heading: str, items: Iterable[str]) -> Iterator[str]:
        if lines := [f"- {item}" for item in items]:
            yield f"## {self.say(heading)}"
            yield "\n".join(lines)

    def conflicts(self, claims: Iterable[Claim]) -> Iterator[str]:
        distinct = distinct_conflicts(c for claim in claims for c in claim.assessment.conflicts)
        if distinct:
            yield f"## {self.say('conflicts')}"
        for conflict in distinct:
            sides = conflict.supporting, conflict.opposing
            heads = [self._dated(side) for side in sides]
            yield self._outcome(conflict)
            yield table(heads, [list(map(self._quoted, sides))])

    def works(self, works: Iterable[tuple[str, Lookup]]) -> Iterator[str]:
        lines = (
            f"**{self.say(f'work_{lookup.finding}')}**: {plain(f'{name} ({lookup.detail})')}"
            for name, lookup in works
        )
        return self.listed("works", lines)

    def sources(self) -> Iterator[str]:
        return self.listed(
            "sources", map(self._source, dict.fromkeys(q.source for q in self._numbers))
        )

    def _outcome(self, conflict: Conflict) -> str:
        if conflict.state is not ConflictState.RESOLVED:
            return self.say("flagged", id=conflict.id)
        side = self.say("left" if conflict.prevails is Stance.SUPPORTS else "right")
        phrase = "decided" if conflict.decided_by else "resolved"
        name, reason = plain(conflict.decided_by), plain(conflict.reason.rstrip(".。"))
        return self.say(phrase, id=conflict.id, side=side, name=name, reason=reason)

    def _dated(self, quote: Passage) -> str:
        origin = self._origins[quote.source]
        return (
            f"{plain(quote.title)}, {origin.published or self.say('read_on', date=origin.read_on)}"
        )

    def _quoted(self, quote: Passage) -> str:
        return f"{plain(f'“{quote.text}”')} {self.cite([quote])}"

    def _source(self, source: int) -> str:
        origin = self._origins[source]
        quotes = [quote for quote in self._numbers if quote.source == source]
        about = (
            plain(origin.location),
            plain(origin.author),
            str(origin.published or ""),
            origin.kind and self.say(f"kind_{origin.kind}"),
            origin.form is not Form.WHOLE and self.say(f"form_{origin.form}"),
            self.say("read_on", date=origin.read_on),
        )
        lines = [", ".join([f"**{plain(quotes[0].title)}**", *(part for part in about if part)])]
        for quote in quotes:
            pages = page_range(origin.page_starts, quote.start, quote.end)
            place = (
                self.say("line" if is_code(quote.title) else "page", pages=pages)
                if pages
                else quote.heading
            )
            cited = plain(f"“{quote.text}” ({place})" if place else f"“{quote.text}”")
            lines.append(f"[{self._numbers[quote]}] {cited}")
        return "\n  - ".join(lines)
