"""Lays the findings out as Markdown: the answer first, then its doubts, then the detail."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from engine.evidence.statements import without_opening
from engine.plans import Clarification
from engine.report import deliberation
from engine.report.findings import Findings, Section
from engine.report.writing import Pen, Report, plain
from engine.rules.convergence import at_least
from engine.rules.planning.clauses import asked_in
from engine.rules.relevance import missing_words
from engine.rules.sharing import even_groups
from engine.values import Claim, Passage, Ruling, Sentence, Verdict

_LOW_CONFIDENCE = 0.5
_SENTENCES_PER_PARAGRAPH = 5


def render(findings: Findings) -> Report:
    pen = Pen(findings.language, findings.origins)
    return pen.report(findings.goal, _Writer(findings, pen).blocks())


class _Writer:
    def __init__(self, findings: Findings, pen: Pen) -> None:
        self.findings = findings
        self._pen = pen
        self._say = pen.say
        self._told: set[Passage] = set()

    def blocks(self) -> Iterator[str]:
        pen = self._pen
        yield f"## {self._say('answer')}"
        first, *rest = self._answer() or [self._no_answer()]
        yield " ".join([first, *(f"**{warning}**" for warning in self._shortfalls())])
        yield from rest
        for judgement in (s for s in self.findings.answer if s.is_judgement):
            basis = pen.cite(_quotes(judgement.claims))
            yield self._say("judgement", text=plain(judgement.text), basis=basis)
        yield from pen.listed("assumptions", map(self._assumption, self.findings.assumptions))
        yield from pen.listed("doubts", self._doubts())
        for explored in (s.exploration for s in self.findings.sections if s.exploration):
            yield from deliberation.trade_offs(pen, explored)
        for section in self.findings.sections:
            yield from self._section(section)
            if section.debate:
                yield from deliberation.debate(pen, section.topic, section.debate)
        yield from pen.conflicts(claim for claim in self.findings.claims if not claim.rejected)
        yield from pen.listed("doubtful", self._doubtful())
        yield from pen.works(self.findings.works)
        yield from pen.listed("unfinished", self._unfinished())
        yield from pen.listed("namesakes", self._namesakes())
        skills = (self._say("skill", name=plain(name)) for name in self.findings.skills)
        yield from pen.listed("next_steps", skills)
        yield from pen.sources()
        if colophon := " ".join(self._colophon()):
            yield f"*{colophon}*"

    def _shortfalls(self) -> Iterator[str]:
        findings = self.findings
        if findings.cap:
            unit, size = findings.cap
            yield self._say("cut_short", cap=self._say(f"cap_{unit}", size=size))
        if findings.missed:
            yield self._say("missed", missed=len(findings.missed), tasks=len(findings.sections))

    def _assumption(self, one: Clarification) -> str:
        return self._say("assumed", question=plain(one.question), assumption=plain(one.assumption))

    def _colophon(self) -> Iterator[str]:
        if self.findings.llm:
            yield self._say("written_by", llm=plain(self.findings.llm))
        if confirmed := [claim for claim in self.findings.claims if claim.confirmed]:
            calibrated = all(claim.assessment.calibrated for claim in confirmed)
            yield self._say("calibrated" if calibrated else "uncalibrated")
        if any(passed := self.findings.automatic):
            yield self._say("automatic", automatic=sum(passed), checkpoints=len(passed))

    def _answer(self) -> list[str]:
        findings = self.findings
        answer = [sentence for sentence in findings.answer if not sentence.is_judgement]
        if not findings.answer_by_task or len(findings.sections) == 1:
            return self._paragraphs(answer)
        topics = {claim: section.topic for section in findings.sections for claim in section.claims}
        by_topic = groupby(answer, key=lambda sentence: topics[sentence.claims[0]])
        return [
            f"**{plain(topic)}** {self._prose(list(sentences))}" for topic, sentences in by_topic
        ]

    def _no_answer(self) -> str:
        """A failure is not a finding."""
        findings = self.findings
        unchecked = any(c.assessment.verdict is Verdict.UNCHECKED for c in findings.doubtful)
        unfinished = findings.cap or any(s.error or not s.finished for s in findings.sections)
        # A search that finds nothing is an answer of a kind. One that failed is not.
        blind = bool(findings.unread) if findings.on_the_web else True
        if unchecked or unfinished or (blind and not findings.documents):
            return self._say("no_answer_with_gaps")
        if findings.conflicted:
            return self._say("only_conflicts")
        found = any(section.sentences for section in findings.sections)
        caveat = [self._say("unread_may_answer")] if findings.unread else []
        return " ".join(
            [self._say("beside_the_point" if found else self._fit("no_evidence")), *caveat]
        )

    def _fit(self, phrase: str) -> str:
        """For phrases that speak of the user's documents."""
        return f"{phrase}_web" if self.findings.on_the_web else phrase

    def _doubts(self) -> Iterator[str]:
        findings = self.findings
        if findings.conflicted:
            yield self._say("has_conflicts")
        for section in findings.sections:
            yield from self._doubts_on(section)
        if findings.unanswered_subjects and any(s.sentences for s in findings.sections):
            yield self._say("no_subject", names=plain(", ".join(findings.unanswered_subjects)))
        if findings.absent_words:
            yield self._say(self._fit("absent"), words=plain(", ".join(findings.absent_words)))
        stated = [s for section in findings.sections for s in section.sentences]
        if quotes := _quotes(claim for sentence in stated for claim in sentence.claims):
            if names := _unmentioned_names(findings, quotes):
                yield self._say("unmentioned", words=plain(", ".join(names)))
            sources = len({quote.source for quote in quotes})
            yield self._say(
                self._fit("extent") if sources > 1 else "one_source",
                quotes=len(quotes),
                sources=sources,
            )
        if findings.claims:
            confirmed = sum(claim.confirmed for claim in findings.claims)
            yield self._say("tally", confirmed=confirmed, claims=len(findings.claims))
        if findings.bounds.allowed:
            yield self._say("only_domains", domains=plain(", ".join(findings.bounds.allowed)))
        if findings.bounds.has_dates:
            since, until = findings.bounds.since or "…", findings.bounds.until or "…"
            yield self._say("only_dates", since=since, until=until)
        if findings.lacks_general_search:
            yield self._say("narrow_search")
        if any(self._unfinished()):
            yield self._say("has_gaps")

    def _doubts_on(self, section: Section) -> Iterator[str]:
        topic, standing = plain(section.topic), section.standing
        if not section.sentences:
            yield self._say("open", topic=topic)
            return
        if section.confidence < _LOW_CONFIDENCE:
            yield self._say("weak", topic=topic, confidence=section.confidence)
        if standing and not at_least(standing.level, standing.target):
            level, target = (self._say(f"level_{one}") for one in (standing.level, standing.target))
            yield self._say("below_target", topic=topic, level=level, target=target)
        elif standing and not section.meets_target and not standing.gaps:
            yield self._say("stopped_early", topic=topic)
        for gap in standing.gaps if standing else ():
            yield self._say("gap", gap=plain(gap))

    def _section(self, section: Section) -> Iterator[str]:
        yield f"## {plain(section.topic)}"
        # Tasks work apart, and may both have come upon the same passage.
        new = [s for s in section.sentences if not self._is_told(s)]
        new = new if any(sentence.claims for sentence in new) else []
        self._told.update(_quotes(claim for sentence in new for claim in sentence.claims))
        if section.skipped_by:
            yield self._say("skipped", name=plain(section.skipped_by))
            return
        if not section.sentences:
            yield self._say(
                "no_section" if section.finished and not section.error else "section_failed"
            )
            return
        yield from self._paragraphs(new) or [self._say("only_repeats")]
        authorities = plain(self._say("and").join(section.authorities))
        note = self._say("section_note", authorities=authorities, confidence=section.confidence)
        if not section.finished:
            checked = all(c.assessment.cross_checked for s in new for c in s.claims)
            note = f"{self._say('partial' if checked else 'partial_unchecked')} {note}"
        yield f"*{note}*"

    def _is_told(self, sentence: Sentence) -> bool:
        return bool(sentence.claims) and self._told.issuperset(_quotes(sentence.claims))

    def _doubtful(self) -> Iterator[str]:
        for claim in self.findings.doubtful:
            assessment = claim.assessment
            label = self._say(assessment.verdict)
            if claim.ruling is Ruling.ACCEPTED:
                label = self._say("accepted", name=plain(claim.ruled_by), verdict=label.lower())
            usual = self._say("contradicted" if assessment.evidence else "not_backed")
            why = self._say("conflicted") if assessment.conflicts else plain(assessment.reason)
            quotes = self._pen.cite(evidence.quote for evidence in assessment.evidence)
            yield f"**{label}** ({why or usual}): {plain(claim.text)} {quotes}".strip()
        for claim in self.findings.rejected:
            yield f"**{self._say('rejected', name=plain(claim.ruled_by))}**: {plain(claim.text)}"

    def _unfinished(self) -> Iterator[str]:
        for location, cause in self.findings.unread:
            yield f"{plain(location)}: {plain(cause)}"
        for section in self.findings.sections:
            if section.error:
                yield f"{plain(section.topic)} {plain(section.error)}"
        yield from map(plain, self.findings.gaps)
        if self.findings.cap:
            yield self._say("rest_after_cap")

    def _namesakes(self) -> Iterator[str]:
        for title, name, sign in self.findings.namesakes:
            yield self._say("namesake", title=plain(title), name=plain(name), sign=plain(sign))

    def _paragraphs(self, sentences: Sequence[Sentence]) -> list[str]:
        return [self._prose(group) for group in even_groups(sentences, _SENTENCES_PER_PARAGRAPH)]

    def _prose(self, sentences: Sequence[Sentence]) -> str:
        # The sentence that an opening "Also" followed may not have passed the gate.
        texts = [without_opening(sentences[0].text), *(s.text for s in sentences[1:])]
        cited = zip(texts, sentences, strict=True)
        return " ".join(
            f"{plain(text)} {self._pen.cite(_quotes(sentence.claims))}".strip()
            for text, sentence in cited
        )


def _quotes(claims: Iterable[Claim]) -> list[Passage]:
    return list(dict.fromkeys(quote for claim in claims for quote in claim.support))


def _unmentioned_names(findings: Findings, quotes: list[Passage]) -> list[str]:
    """Names and years in the goal that the evidence is silent on. Plain words have synonyms."""
    names = re.findall(r"(?<=[a-z,] )[A-Z]\w+|\b(?:19|20)\d\d\b", asked_in(findings.goal))
    authorities = [name for section in findings.sections for name in section.authorities]
    texts = [*authorities, *(quote.in_context for quote in quotes)]
    return [
        name
        for name in dict.fromkeys(names)
        if missing_words(name, [*texts, *findings.absent_words])
    ][:8]
