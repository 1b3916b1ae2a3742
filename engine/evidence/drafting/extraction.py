"""Has the LLM draw claims from passages, and judges each against the passage that it cites."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic import Field, RootModel

from engine.desk import Desk
from engine.errors import BadReply, CapReached, Filtered, joined
from engine.evidence.drafting.claims import atoms, loses_context, with_trouble_named
from engine.evidence.drafting.fidelity import in_source_wording
from engine.evidence.drafting.portions import MOST_FACTS, Portion, by_paragraph
from engine.evidence.guards.prose import objection
from engine.figures.cells import cell_claims
from engine.figures.ratios import figures_asked
from engine.overlap import overlap
from engine.ports import Case
from engine.rules.queries import (
    asks_for_aspect,
    could_answer,
    subject_phrase,
    wants_explanation,
    without_authority,
)
from engine.rules.relevance import CONVINCING, is_on_topic
from engine.rules.verdicts import weigh
from engine.text.statements import as_claim, is_nameless, is_signpost, says_the_same
from engine.text.terms import keywords, words
from engine.values import Assessment, Claim, Draft, Passage, Question, Stage, StepKind, Verdict

_MAX_CLAIM_CHARACTERS = 350
# What a small model may copy out. It writes each claim twice, here and in the report, slowly.
_DRAFT_TOKENS = 370
_LEAD_TOKENS = 100
# A remark on its task, or a line of code or of a log.
_NO_CLAIM = re.compile(r"^(?:The passage|It does not mention)\b|^[A-Z]{4,}: |;\.$")
_BLANK = Passage(0, "", 0, "")
_UNKNOWN_KEY = Assessment(Verdict.UNVERIFIED, reason="it cites a passage that was never given")
_INVENTED = Assessment(Verdict.UNVERIFIED, reason="most of its words are not in the passage")
_NAMELESS = Assessment(Verdict.UNVERIFIED, reason="it does not say what it is about")


class _Facts(RootModel[dict[str, list[str]]]):
    """By the key of the passage that each rests on."""

    root: dict[str, list[str]] = Field(min_length=1)


def draft_claims(
    desk: Desk,
    position: str,
    question: Question,
    passages: Sequence[Passage],
    known: Draft,
    *,
    stage: Stage = Stage.SURVEY,
    is_first: bool = False,
    is_wide: bool = False,
    criticism: str = "",
) -> Draft:
    """What was read, and the new claims, judged. Any that repeats a `known` one is left out.

    A small model copies out as much for a draft that `is_wide` as for a first one.
    """
    appetite, size = desk.appetite, desk.appetite.passages_per_call
    from_cells = _from_cells(desk, question, passages, stage)
    prose = [p for p in passages if not any(claim.cited == p for claim in from_cells)]
    if appetite.discerning:
        portions = [Portion(passage, passage) for passage in prose]
    else:
        portions = by_paragraph(
            prose, question, _DRAFT_TOKENS if is_first or is_wide else _LEAD_TOKENS
        )
    batches = [portions[start : start + size] for start in range(0, len(portions), size)]
    unusable: list[tuple[Sequence[Portion], BadReply]] = []
    readings: dict[Passage | None, int] = {}
    filtered: set[Passage] = set()

    def propose(place: str, batch: Sequence[Portion]) -> list[Claim]:
        with suppress(Filtered):
            return _propose(desk, place, question, batch, criticism, known.gaps)
        claims, refused = _around_filter(
            desk, place, question, batch, bool(criticism or known.gaps)
        )
        for passage in refused:
            filtered.add(passage)
            desk.notebook.filtered(passage)
        return claims

    def read(number: int, batch: Sequence[Portion]) -> list[Claim]:
        places = "; ".join(dict.fromkeys(portion.whole.place for portion in batch))
        step = desk.notebook.observe(f"Reading {places}", [portion.whole for portion in batch])
        readings.update({portion.whole: step for portion in batch})
        try:
            return propose(f"{position}/{number}", batch)
        except BadReply as failure:
            unusable.append((batch, failure))
        except CapReached:
            pass  # what has been drafted by now is still judged, and the job runs again later
        return []

    drafted = overlap(read, batches, appetite.calls_at_once)
    if batches and len(unusable) == len(batches):
        raise joined([failure for _, failure in unusable])
    for batch, failure in unusable:
        for whole in dict.fromkeys(portion.whole for portion in batch):
            location = desk.registry.provenance(whole.source).location
            desk.notebook.gap(f"No claims were drawn from {whole.place}. {failure}", location)
    claims = _new([claim for batch in drafted for claim in batch], known.claims)
    if not appetite.discerning:
        claims = _to_the_point(claims, question.topic, keep_some=is_first)
    had = {claim.text for claim in known.claims}
    judged = [claim for claim in from_cells if claim.text not in had]
    judged += _judged(desk, position, claims, stage)
    for claim in judged:
        view, notebook = claim.assessment, desk.notebook.after(readings.get(claim.cited))
        notebook.think(StepKind.HYPOTHESIS, f"{claim.text} ({view.verdict})", view.confidence)
    return Draft(tuple(p for p in passages if p not in filtered), tuple(judged))


def _around_filter(
    desk: Desk, place: str, question: Question, batch: Sequence[Portion], had_leads: bool
) -> tuple[list[Claim], list[Passage]]:
    """The claims that can be had, and the passages that the provider's filter refuses.

    The filter does not say what it refused, so each passage is tried alone, without the critic's
    leads. Raises `Filtered` if it is the question.
    """
    claims: list[Claim] = []
    refused = [portion.whole for portion in batch]
    if had_leads or len(batch) > 1:
        for number, portion in enumerate(batch, 1):
            with suppress(Filtered):
                claims += _propose(desk, f"{place}/{number}", question, [portion], "", ())
                refused.remove(portion.whole)
    if len(refused) == len(batch):
        _propose(desk, f"{place}/question", question, [Portion(_BLANK, _BLANK)], "", ())
    return claims, refused


def _from_cells(
    desk: Desk, question: Question, passages: Sequence[Passage], stage: Stage
) -> list[Claim]:
    claims = cell_claims(figures_asked(question), passages, desk.ask.language, stage)
    provenance = desk.registry.provenance
    return [replace(c, assessment=weigh(c.text, [c.assessment], provenance)) for c in claims]


def _judged(desk: Desk, position: str, claims: Sequence[Claim], stage: Stage) -> list[Claim]:
    citing = {claim: claim.cited for claim in claims if claim.cited}
    known = {claim: found for claim in citing if (found := desk.registry.recall(claim.text))}
    cases = {c: Case(c.text, (cited,)) for c, cited in citing.items() if c not in known}
    for claim, view in zip(cases, desk.judge.judge(position, list(cases.values())), strict=True):
        known[claim] = weigh(claim.text, [view.found_in(stage)], desk.registry.provenance)
    return [replace(claim, assessment=known.get(claim, claim.assessment)) for claim in claims]


def _propose(
    desk: Desk,
    position: str,
    question: Question,
    portions: Sequence[Portion],
    criticism: str,
    gaps: Sequence[str],
) -> list[Claim]:
    keyed = {f"P{number}": portion for number, portion in enumerate(portions, 1)}
    most = portions[0].facts
    if desk.appetite.discerning:
        prompt, asked, sizes = "draft", question.anchor.question, {"maxItems": most}
    else:
        prompt, asked, sizes = "note", _neutral(question), {"minItems": most, "maxItems": most}
    facts = {
        "type": "array",
        "items": {"type": "string", "maxLength": _MAX_CLAIM_CHARACTERS},
        **sizes,
    }
    reply = desk.ask(
        f"{prompt}/{position}",
        _Facts,
        {
            "": {
                "properties": dict.fromkeys(keyed, facts),
                "required": list(keyed),
                "additionalProperties": False,
            }
        },
        question=asked,
        passages={key: portion.shown for key, portion in keyed.items()},
        criticism=criticism,
        gaps=gaps,
        told_apart=question.told_apart,
        out_of_scope=question.out_of_scope,
        most=most,
        mixed=len(question.anchor.languages) > 1,
    )
    discerning = desk.appetite.discerning
    claims = (
        _claim(text, keyed.get(key), question, discerning)
        for key, texts in reply.root.items()
        for drafted in map(as_claim, texts[:MOST_FACTS])
        for text in (atoms(drafted) if discerning else [drafted])
        if keywords(text)
    )
    # A question, or a bare name or two, states nothing that could be checked.
    stated = [one for one in claims if len(words(one.text)) > 2 and one.text[-1] not in "?？"]
    return _relevant_by_meaning(desk, question, stated)


def _relevant_by_meaning(desk: Desk, question: Question, claims: list[Claim]) -> list[Claim]:
    """A claim may answer a question without sharing a word with it."""
    doubted = {c: f"{c.cited.place}. {c.text}" for c in claims if c.cited and not c.relevant}
    scores = desk.ranker.relevance(question.topic, list(doubted.values()))
    bearing = [claim for claim, score in zip(doubted, scores, strict=True) if score > CONVINCING]
    return [replace(claim, relevant=True) if claim in bearing else claim for claim in claims]


def _claim(text: str, portion: Portion | None, question: Question, may_reword: bool) -> Claim:
    if portion is None:
        return Claim(text, None, _UNKNOWN_KEY)
    worded = in_source_wording(text, portion.shown, portion.whole, question.topic)
    if is_nameless(text) or not may_reword:
        if not worded:
            return Claim(text, None, _INVENTED)
        text = worded
    elif worded and loses_context(text, portion.shown) and not objection(text, worded):
        text = worded
    text = with_trouble_named(text, question, portion.whole)
    if is_nameless(text):
        return Claim(text, None, _NAMELESS)
    relevant = is_on_topic(question.topic, question.authority, text, portion.whole)
    return Claim(text, portion.whole, Assessment(Verdict.UNCHECKED), relevant=relevant)


def _neutral(question: Question) -> str:
    """Asked what something costs, a small model finds a cost in any paragraph.

    Asked why or how, it answers from memory.
    """
    if not asks_for_aspect(question.topic) and not wants_explanation(question.topic):
        return question.anchor.question
    subject = subject_phrase(without_authority(question.topic, question.authority))
    return f"What does the passage say about {subject}?"


def _to_the_point(claims: Sequence[Claim], topic: str, keep_some: bool) -> list[Claim]:
    """A small model must fill its quota, and does so with whatever is there."""
    whole = [c for c in claims if not is_signpost(c.text) and not _NO_CLAIM.search(c.text)]
    telling = [claim for claim in whole if could_answer(topic, claim.text)]
    return whole if keep_some and not telling else telling


def _new(claims: Iterable[Claim], known: Iterable[Claim]) -> list[Claim]:
    seen = [claim.text for claim in known]
    fresh: list[Claim] = []
    for claim in claims:
        if not any(claim.text in text or says_the_same(claim.text, text) for text in seen):
            seen.append(claim.text)
            fresh = [*(earlier for earlier in fresh if earlier.text not in claim.text), claim]
    return fresh
