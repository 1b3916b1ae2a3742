"""Lays the findings out as Markdown: the answer first, then its doubts, then the detail."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from engine.evidence.passages import page_range
from engine.evidence.sentences import one_line
from engine.evidence.statements import without_opening
from engine.report.findings import Findings, Section
from engine.rules.plan import even_groups
from engine.rules.relevance import missing_words
from engine.values import Claim, Passage, Ruling, Sentence, Verdict

_PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
_LOW_CONFIDENCE = 0.5
_SENTENCES_PER_PARAGRAPH = 5
_MAX_TITLE_CHARACTERS = 300
# An underscore inside a word, as in page_size, is plain text already.
_MARKUP = re.compile(r"[\\`*\[\]~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+=-]|(?<=\s)#+$")
_NUMBERED = re.compile(r"^(\d+)([.)])(?=\s)")


@dataclass(frozen=True)
class Report:
    markdown: str
    citations: tuple[Passage, ...]
    """The quote behind [1], [2] and so on."""


def render(findings: Findings) -> Report:
    writer = _Writer(findings)
    return Report("\n\n".join(writer.blocks()) + "\n", tuple(writer.numbers))


def plain(text: str) -> str:
    """Text from users, documents and LLMs stays text, with no tag, image, link or citation."""
    escaped = _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text)))
    return re.sub(r"<(?=\S)", "&lt;", escaped)


class _Writer:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.numbers: dict[Passage, int] = {}
        self._phrases: dict[str, str] = _PHRASES.get(findings.language, _PHRASES["en"])
        self._told: set[Passage] = set()

    def blocks(self) -> Iterator[str]:
        goal = one_line(self.findings.goal)
        yield f"# {plain(goal[:_MAX_TITLE_CHARACTERS])}{'…' * (len(goal) > _MAX_TITLE_CHARACTERS)}"
        yield f"## {self._say('answer')}"
        yield from self._answer() or [self._no_answer()]
        yield from self._listed("doubts", self._doubts())
        for section in self.findings.sections:
            yield from self._section(section)
        yield from self._listed("doubtful", self._doubtful())
        yield from self._listed("unfinished", self._unfinished())
        yield from self._listed("sources", self._sources())
        yield f"*{' '.join(self._colophon())}*"

    def _colophon(self) -> Iterator[str]:
        yield self._say("written_by", llm=plain(self.findings.llm))
        if any(passed := self.findings.automatic):
            yield self._say("automatic", automatic=sum(passed), checkpoints=len(passed))

    def _answer(self) -> list[str]:
        findings = self.findings
        if not findings.answer_by_task or len(findings.sections) == 1:
            return self._paragraphs(findings.answer)
        topics = {claim: section.topic for section in findings.sections for claim in section.claims}
        by_topic = groupby(findings.answer, key=lambda sentence: topics[sentence.claims[0]])
        return [
            f"**{plain(topic)}** {self._prose(list(sentences))}" for topic, sentences in by_topic
        ]

    def _no_answer(self) -> str:
        """A failure is not a finding."""
        findings = self.findings
        unchecked = any(c.judgement.verdict is Verdict.UNCHECKED for c in findings.doubtful)
        if unchecked or not findings.documents or any(s.error for s in findings.sections):
            return self._say("no_answer_with_gaps")
        found = any(section.sentences for section in findings.sections)
        caveat = [self._say("unread_may_answer")] if findings.unread else []
        return " ".join([self._say("beside_the_point" if found else "no_evidence"), *caveat])

    def _doubts(self) -> Iterator[str]:
        findings = self.findings
        for section in findings.sections:
            if not section.sentences:
                yield self._say("open", topic=plain(section.topic))
            elif section.confidence < _LOW_CONFIDENCE:
                yield self._say("weak", topic=plain(section.topic), confidence=section.confidence)
        if findings.absent_words:
            yield self._say("absent", words=plain(", ".join(findings.absent_words)))
        stated = [s for section in findings.sections for s in section.sentences]
        if quotes := _quotes(claim for sentence in stated for claim in sentence.claims):
            if names := _unmentioned_names(findings, quotes):
                yield self._say("unmentioned", words=plain(", ".join(names)))
            sources = len({quote.source for quote in quotes})
            yield self._say(
                "extent" if sources > 1 else "one_source", quotes=len(quotes), sources=sources
            )
        if findings.claims:
            confirmed = sum(claim.confirmed for claim in findings.claims)
            yield self._say("tally", confirmed=confirmed, claims=len(findings.claims))
        if any(self._unfinished()):
            yield self._say("has_gaps")

    def _section(self, section: Section) -> Iterator[str]:
        yield f"## {plain(section.topic)}"
        # Tasks work apart, and may both have come upon the same passage.
        new = [s for s in section.sentences if not self._told.issuperset(_quotes(s.claims))]
        self._told.update(_quotes(claim for sentence in new for claim in sentence.claims))
        if not section.sentences:
            yield self._say("section_failed" if section.error else "no_section")
            return
        yield from self._paragraphs(new) or [self._say("only_repeats")]
        authorities = plain(self._say("and").join(section.authorities))
        note = self._say("section_note", authorities=authorities, confidence=section.confidence)
        yield f"*{note}*"

    def _doubtful(self) -> Iterator[str]:
        for claim in self.findings.doubtful:
            judgement = claim.judgement
            label = self._say(judgement.verdict)
            if claim.ruling is Ruling.ACCEPTED:
                label = self._say("accepted", name=plain(claim.ruled_by), verdict=label.lower())
            usual = self._say("contradicted" if judgement.evidence else "not_backed")
            why = plain(judgement.reason) or usual
            yield f"**{label}** ({why}): {plain(claim.text)} {self._cite([claim])}".strip()
        for claim in self.findings.rejected:
            yield f"**{self._say('rejected', name=plain(claim.ruled_by))}**: {plain(claim.text)}"

    def _unfinished(self) -> Iterator[str]:
        for location, cause in self.findings.unread:
            yield f"{plain(location)}: {plain(cause)}"
        for section in self.findings.sections:
            if section.error:
                yield f"{plain(section.topic)} {plain(section.error)}"
        yield from map(plain, self.findings.gaps)

    def _sources(self) -> Iterator[str]:
        for source in dict.fromkeys(quote.source for quote in self.numbers):
            origin = self.findings.origins[source]
            quotes = [quote for quote in self.numbers if quote.source == source]
            read = self._say("read_on", date=origin.read_on)
            lines = [f"**{plain(quotes[0].title)}**, {plain(origin.location)}, {read}"]
            for quote in quotes:
                pages = page_range(origin.page_starts, quote.start, quote.end)
                place = self._say("page", pages=pages) if pages else quote.heading
                cited = plain(f"“{quote.text}” ({place})" if place else f"“{quote.text}”")
                lines.append(f"[{self.numbers[quote]}] {cited}")
            yield "\n  - ".join(lines)

    def _paragraphs(self, sentences: Sequence[Sentence]) -> list[str]:
        return [self._prose(group) for group in even_groups(sentences, _SENTENCES_PER_PARAGRAPH)]

    def _prose(self, sentences: Sequence[Sentence]) -> str:
        # The sentence that an opening "Also" followed may not have passed the gate.
        texts = [without_opening(sentences[0].text), *(s.text for s in sentences[1:])]
        cited = zip(texts, sentences, strict=True)
        return " ".join(f"{plain(text)} {self._cite(sentence.claims)}" for text, sentence in cited)

    def _cite(self, claims: Iterable[Claim]) -> str:
        numbers = (self.numbers.setdefault(q, len(self.numbers) + 1) for q in _quotes(claims))
        # With spaces between, since Markdown reads [1][2] as one link.
        return " ".join(f"[{number}]" for number in sorted(numbers))

    def _listed(self, heading: str, items: Iterable[str]) -> Iterator[str]:
        if lines := [f"- {item}" for item in items]:
            yield f"## {self._say(heading)}"
            yield "\n".join(lines)

    def _say(self, phrase: str, **values: object) -> str:
        return self._phrases[phrase].format(**values)


def _quotes(claims: Iterable[Claim]) -> list[Passage]:
    return list(dict.fromkeys(e.quote for claim in claims for e in claim.judgement.evidence))


def _unmentioned_names(findings: Findings, quotes: list[Passage]) -> list[str]:
    """Names and years in the goal that the evidence is silent on. Plain words have synonyms."""
    names = re.findall(r"(?<=[a-z,] )[A-Z]\w+|\b(?:19|20)\d\d\b", findings.goal)
    authorities = [name for section in findings.sections for name in section.authorities]
    texts = [*authorities, *(quote.in_context for quote in quotes)]
    return [
        name
        for name in dict.fromkeys(names)
        if missing_words(name, [*texts, *findings.absent_words])
    ][:8]
