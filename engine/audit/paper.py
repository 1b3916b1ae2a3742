"""Finds a report's factual sentences, and ties each to what it cites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.audit.formats import IN_CODE, LINK_OPENS
from engine.audit.references import LINK, URL, clean_location, split_off
from engine.audit.values import Paper, Reference, Standing, Statement
from engine.evidence.documents.document import Paragraph
from engine.evidence.sentences import LIST_MARK, one_line, sentence_spans
from engine.evidence.statements import is_transition
from engine.evidence.terms import keywords

_NUMBERS = r"\d{1,3}(?: ?[,，;–-] ?\d{1,3})*"
_CITATION = re.compile(
    rf" *(?:\((?:[^(){LINK_OPENS}]{{0,40}}{LINK.pattern})+\)"
    rf"|\((?:[Ss]ource:?|see)? *(?P<bracketed>{URL.pattern})\)"
    rf"|{LINK.pattern}|(?P<bare>{URL.pattern})"
    rf"|[\[【](?P<keys>{_NUMBERS}|\^[^\]\s]+)[\]】]"
    # Raised digits, but not those of 10^6, and their remains in a PDF: "grew.3 The".
    rf"|(?<![\d ])\^(?P<raised>\d+)|(?<=[a-z%)][.,])(?P<flat>\d{{1,2}})(?= [A-Z]|$)"
    r"|\((?P<authors>[A-Z][^()]{1,60}?),? (?P<year>(?:19|20)\d\d)[a-z]?\))"
)
_ADVICE = re.compile(
    r"(?:I|We) (?:advise|believe|propose|recommend|suggest|think)\b|In (?:my|our) (?:opinion|view)"
    r"|Judgement:|This (?:document|memo|report)\b|我们?(?:认为|建议)|本(?:文|报告)"
)
_FEWEST_WORDS = 3
_WIDEST_RANGE = 20
_NOT_LISTED = "the report cites it, but its list of references has no such entry"


def read_paper(paragraphs: Sequence[Paragraph]) -> Paper:
    body, entries = split_off(paragraphs)
    citations = _Citations(entries)
    statements: list[Statement] = []
    heading = ""
    for paragraph in body:
        if paragraph.is_heading:
            heading = citations.stripped(paragraph.text)[0]
        else:
            statements += _statements(*citations.stripped(paragraph.text), heading)
    cited = (reference for statement in statements for reference in statement.references)
    return Paper(tuple(dict.fromkeys(statements)), tuple(dict.fromkeys([*entries, *cited])))


def _statements(
    text: str, marks: Sequence[tuple[int, Reference]], heading: str
) -> Iterator[Statement]:
    spans = sentence_spans(text)
    # A mark after the full stop belongs to the sentence before it.
    owners = [sum(start < offset for start, _ in spans[1:]) for offset, _ in marks]
    for number, (start, end) in enumerate(spans):
        # One without a mark of its own leans on the next, as a paragraph's closing mark covers it.
        owner = min((owner for owner in owners if owner >= number), default=None)
        references = (mark[1] for mark, its in zip(marks, owners, strict=True) if its == owner)
        sentence = one_line(text[start:end].replace(IN_CODE, ""))
        if _is_factual(sentence, cited=owner == number):
            yield Statement(sentence, heading, tuple(dict.fromkeys(references)))


def _is_factual(sentence: str, cited: bool) -> bool:
    if sentence.endswith(("?", "？")) or _ADVICE.match(sentence) or is_transition(sentence):
        return False
    words = len(keywords(sentence))
    return words > 1 if cited else words >= _FEWEST_WORDS and not sentence.endswith((":", "："))


@dataclass(frozen=True)
class _Citations:
    entries: Sequence[Reference]

    def stripped(self, marked: str) -> tuple[str, list[tuple[int, Reference]]]:
        """The text alone, and the offset in it of each citation."""
        bullet = LIST_MARK.match(marked)
        text, marks, done = "", [], bullet.end() if bullet else 0
        for found in _CITATION.finditer(marked, done):
            if references := self._meant(found):
                text += marked[done : found.start()]
                marks += [(len(text), reference) for reference in references]
                done = found.end()
        return text + marked[done:], marks

    def _meant(self, found: re.Match[str]) -> list[Reference]:
        """Empty for what only looks like a citation."""
        if found["authors"]:
            name = keywords(found["authors"])[:1]
            return [e for e in self.entries if {*name, found["year"]} <= set(keywords(e.text))][:1]
        if number := found["raised"] or found["flat"]:
            return [entry for entry in self.entries if entry.label.lstrip("^") == number][:1]
        if found["keys"]:
            return [self._keyed(key) for key in _keys(found["keys"])]
        targets = LINK.findall(found[0]) or [found["bracketed"] or found["bare"]]
        return [self._linked(clean_location(target)) for target in targets]

    def _linked(self, location: str) -> Reference:
        listed = (entry for entry in self.entries if entry.location == location)
        return next(listed, Reference(location=location))

    def _keyed(self, key: str) -> Reference:
        same = [entry for entry in self.entries if entry.label.lstrip("^") == key.lstrip("^")]
        unlisted = Reference(key, standing=Standing.INVENTED, cause=_NOT_LISTED)
        return min(same, key=lambda entry: entry.label != key, default=unlisted)


def _keys(written: str) -> Iterator[str]:
    if written.startswith("^"):
        yield written
        return
    for part in re.split(r"[,，;]", written):
        first, *rest = map(int, re.split("[–-]", part))
        last = rest[-1] if rest else first
        yield from map(
            str, range(first, last + 1) if 0 <= last - first < _WIDEST_RANGE else [first]
        )
