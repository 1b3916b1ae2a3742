"""Finds a report's factual sentences, and ties each to what it cites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.audit.formats.marks import IN_CODE, LINK_OPENS, is_list_heading
from engine.audit.references import LINK, URL, clean_location, split_off
from engine.audit.values import Paper, Reference, Standing, Statement
from engine.sources.document import Paragraph
from engine.text.sentences import LIST_MARK, one_line, sentence_spans
from engine.text.statements import is_transition
from engine.text.terms import keywords

_NUMBERS = r"\d{1,3}(?: ?[,，、;–-] ?\d{1,3})*"
_CITATION = re.compile(
    rf" *(?:\((?:[^(){LINK_OPENS}]{{0,40}}{LINK.pattern})+\)"
    rf"|\((?:[Ss]ource:?|see)? *(?P<bracketed>{URL.pattern})\)"
    rf"|{LINK.pattern}|(?P<bare>{URL.pattern})"
    rf"|\((?:[^()\[]{{1,40}} )\[(?P<labelled>\d+)\]\)"
    rf"|[\[【［](?P<keys>{_NUMBERS}|\^[^\]\s]+)(?:†[^】]*)?[\]】］]"
    # Raised digits, but not those of 10^6, and what is left of them in plain text: "grew.3 The".
    rf"|(?<!\d)\^(?P<raised>\d+)"
    r"|(?:(?<=[A-Za-z%)\"”][.,])|(?<=\d{4}\.))(?P<flat>\d\d?)(?= [A-Z]|$)"
    r"|\((?P<authors>[A-Z][^()]{1,60}?,? (?:19|20)\d\d[^()]{0,200})\))"
)
_ADVICE = re.compile(
    r"(?:I|We) (?:advise|believe|propose|recommend|suggest|think)\b|In (?:my|our) (?:opinion|view)"
    r"|Judgement:|This (?:document|memo|report)\b|我们?(?:认为|建议)|本(?:文|报告)"
)
_FEWEST_WORDS = 3
_WIDEST_RANGE = 20
_NOT_LISTED = "the report cites it, but its list of references has no such entry"
_NO_LIST = "no list of references was found in the report"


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
    references = tuple(dict.fromkeys([*entries, *cited]))
    headings = (p.text for p in body if p.is_heading and not is_list_heading(p.text))
    return Paper(tuple(dict.fromkeys(statements)), references, tuple(headings))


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
            return [entry for work in found["authors"].split(";") for entry in self._authored(work)]
        if number := found["raised"] or found["flat"]:
            return [entry for entry in self.entries if entry.label.lstrip("^") == number][:1]
        if written := found["keys"] or found["labelled"]:
            keys = list(_keys(written))
            references = [self._keyed(key) for key in keys]
            # An interval, [12, 18], or an index, rows[3].
            glued = re.match(r"[a-z_]\[\d+\] [a-z]", found.string[max(0, found.start() - 1) :])
            is_listed = any(reference in self.entries for reference in references)
            return references * ("0" not in keys and (is_listed or not (len(keys) > 1 or glued)))
        targets = LINK.findall(found[0]) or [found["bracketed"] or found["bare"]]
        return [self._linked(clean_location(target)) for target in targets]

    def _authored(self, work: str) -> list[Reference]:
        wanted = {*keywords(work)[:1], *re.findall(r"(?:19|20)\d\d", work)[:1]}
        return [entry for entry in self.entries if wanted <= set(keywords(entry.text))][:1]

    def _linked(self, location: str) -> Reference:
        listed = (entry for entry in self.entries if entry.location == location)
        return next(listed, Reference(location=location))

    def _keyed(self, key: str) -> Reference:
        same = [entry for entry in self.entries if entry.label.lstrip("^") == key.lstrip("^")]
        # Where no list was found at all, the fault may be ours.
        standing, cause = (
            (Standing.INVENTED, _NOT_LISTED) if self.entries else (Standing.UNCHECKED, _NO_LIST)
        )
        unlisted = Reference(key, standing=standing, cause=cause)
        return min(same, key=lambda entry: entry.label != key, default=unlisted)


def _keys(written: str) -> Iterator[str]:
    if written.startswith("^"):
        yield written
        return
    for part in re.split(r"[,，、;]", written):
        first, *rest = map(int, re.split("[–-]", part))
        last = rest[-1] if rest else first
        yield from map(
            str, range(first, last + 1) if 0 <= last - first < _WIDEST_RANGE else [first]
        )
