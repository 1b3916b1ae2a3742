"""What every kind of report needs: safe text, numbered citations and the list of sources."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

from engine.evidence.tables.rows import is_table, rows_of
from engine.phrases import Phrasebook
from engine.report.findings import Findings
from engine.rules.verdicts import distinct_conflicts
from engine.source_code import is_code
from engine.sources.ocr_marks import is_by_ocr
from engine.sources.passages import page_range
from engine.text.sentences import one_line
from engine.values import Claim, Conflict, ConflictState, Passage, Stance
from engine.web.values import Form
from engine.works.values import Lookup

PHRASES = Phrasebook(Path(__file__).with_name("phrases.toml"))
_MAX_TITLE_CHARACTERS = 300
# An underscore inside a word, as in page_size, is plain text already.
_MARKUP = re.compile(
    r"[\\`*\[\]~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+=]|^-(?!\$?\d)|(?<=\s)#+$"
)
_NUMBERED = re.compile(r"^(\d+)([.)])(?=\s)")


@dataclass(frozen=True)
class Report:
    markdown: str
    citations: tuple[Passage | Claim, ...]
    """The quote or the derived claim behind [1], [2] and so on."""
    body: str = ""
    """The part that a person may edit."""


def plain(text: str) -> str:
    """Text from users, documents and LLMs stays text, with no tag, image, link or citation."""
    escaped = _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text)))
    return re.sub(r"<(?=\S)", "&lt;", escaped)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (heads, ["---"] * len(heads), *rows)
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |" for line in lines)


class Pen:
    def __init__(self, findings: Findings) -> None:
        self._language = findings.language
        self._origins = findings.origins
        self._translations = findings.translations
        self._numbers: dict[Passage | Claim, int] = {}

    def report(self, title: str, blocks: Iterable[str]) -> Report:
        title = one_line(title)
        cut = "…" * (len(title) > _MAX_TITLE_CHARACTERS)
        text = "\n\n".join([f"# {plain(title[:_MAX_TITLE_CHARACTERS])}{cut}", *blocks])
        return Report(f"{text}\n", tuple(self._numbers))

    def say(self, phrase: str, **values: object) -> str:
        return PHRASES(self._language, phrase, **values)

    def cite(self, quotes: Iterable[Passage | Claim]) -> str:
        numbers = {self._numbers.setdefault(quote, len(self._numbers) + 1) for quote in quotes}
        # With spaces between, since Markdown reads [1][2] as one link.
        return " ".join(f"[{number}]" for number in sorted(numbers))

    def cite_claims(self, claims: Iterable[Claim]) -> str:
        return self.cite(basis for claim in claims for basis in basis_of(claim))

    def calculations(self) -> Iterator[str]:
        lines: list[str] = []
        # Citing one's inputs may add others.
        while left := [one for one in self._numbers if isinstance(one, Claim)][len(lines) :]:
            claim = left[0]
            inputs = [self.cite_claims(claim.inputs), *(plain(f"“{g}”") for g in claim.givens)]
            values = {"text": plain(claim.text), "formula": plain(claim.formula)}
            said = self.say("calculation", **values, inputs=" ".join(inputs).strip())
            lines.append(f"{self.cite([claim])} {said}")
        return self.listed("calculations", lines)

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
        by_source: dict[int, list[Passage]] = {}
        for quote in (one for one in self._numbers if isinstance(one, Passage)):
            by_source.setdefault(quote.source, []).append(quote)
        return self.listed("sources", map(self._source, by_source.values()))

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
        headers = f"{quote.lead} " * is_table(quote)
        return f"{plain(f'{headers}“{quote.text}”')} {self.cite([quote])}{self._translation(quote)}"

    def _source(self, quotes: Sequence[Passage]) -> str:
        origin = self._origins[quotes[0].source]
        about = (
            plain(origin.location),
            plain(origin.author),
            origin.published,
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
            if is_by_ocr(origin.page_starts, origin.ocr_pages, quote.start, quote.end):
                place = ", ".join(filter(None, [place, self.say("by_ocr")]))
            lines.append(f"[{self._numbers[quote]}] {self._excerpt(quote, place)}")
        return "\n  - ".join(lines)

    def _excerpt(self, quote: Passage, place: str) -> str:
        where = f" ({place})" * bool(place)
        if rows := list(rows_of(quote)):
            above = " › ".join(filter(None, [rows[0].caption or self.say("row"), rows[0].group]))
            heads = list(map(plain, rows[0].headers))
            shown = table(heads, (list(map(plain, row.texts)) for row in rows))
            return f"{plain(above + where)}\n\n{indent(shown, '    ')}\n"
        return plain(f"“{quote.text}”{where}") + self._translation(quote)

    def _translation(self, quote: Passage) -> str:
        text = self._translations.get(quote.text)
        return f" *{self.say('translation')}* {plain(text)}" if text else ""


def basis_of(claim: Claim) -> Sequence[Passage | Claim]:
    """What its citations open."""
    return [claim] if claim.formula else claim.support
