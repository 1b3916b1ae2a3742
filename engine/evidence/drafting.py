"""Has the LLM draw claims from passages, and judges each against the passage that it cites."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pydantic import RootModel

from engine.desk import Desk, overlap
from engine.evidence.passages import paragraphs
from engine.evidence.sentences import one_line, sentences
from engine.evidence.terms import coverage, keywords, terms
from engine.ports import Case
from engine.rules.queries import subject_of
from engine.values import Claim, Judgement, Passage, StepKind, Verdict

_MAX_CLAIM_CHARACTERS = 400
_MOST_PER_KEY = 3
_MOST_PARAGRAPHS = 5
_SAME_CLAIM = 0.8
_OWN_CITATION = re.compile(r"\s*(?:\[[PS]?\d+(?:,\s*[PS]?\d+)*\]|\(P\d+\))(?=[\s.,;。]|$)")
_UNKNOWN_KEY = Judgement(Verdict.UNVERIFIED, reason="it cites a passage that was never given")


@dataclass(frozen=True)
class _Keyed:
    """What the LLM sees under one key, and the passage that this is, or is a part of."""

    shown: Passage
    whole: Passage


def draft_claims(
    desk: Desk,
    position: str,
    question: str,
    topic: str,
    passages: Sequence[Passage],
    known: Iterable[Claim] = (),
    objection: str = "",
) -> list[Claim]:
    """The new claims, judged. Any that repeats a `known` one is left out."""
    whole = desk.appetite.selects_facts
    parts = [_Keyed(shown, p) for p in passages for shown in ([p] if whole else _telling(p, topic))]
    size = desk.appetite.passages_per_call

    def read(number: int, start: int) -> list[Claim]:
        batch = parts[start : start + size]
        places = dict.fromkeys(part.whole.place for part in batch)
        desk.notebook.think(StepKind.OBSERVATION, f"Reading {'; '.join(places)}")
        return _propose(desk, f"draft/{position}/{number}", question, batch, objection)

    batches = overlap(read, range(0, len(parts), size), desk.appetite.calls_at_once)
    claims = _new([claim for batch in batches for claim in batch], known)
    cases = {c: Case(c.text, (c.cited,)) for c in claims if c.cited}
    judgements = dict(zip(cases, desk.judge.judge(position, list(cases.values())), strict=True))
    judged = [replace(claim, judgement=judgements.get(claim, _UNKNOWN_KEY)) for claim in claims]
    for claim in judged:
        desk.notebook.think(StepKind.HYPOTHESIS, f"{claim.text} ({claim.judgement.verdict})")
    return judged


def _telling(passage: Passage, topic: str) -> list[Passage]:
    """The paragraphs that are on the subject. Given them all at once, a small model reads one."""
    prose = [part for part in paragraphs(passage) if len(keywords(part.text)) > 4]
    prose = [part for part in prose if not part.text.endswith(":")] or prose or [passage]
    shares = {part: coverage(subject_of(topic), part.text) for part in prose}
    # The items of a list are on its subject without naming it.
    least = 0 if passage.lead else max(shares.values()) / 2
    return [part for part in prose if shares[part] >= least][:_MOST_PARAGRAPHS]


def _propose(
    desk: Desk, position: str, question: str, parts: Sequence[_Keyed], objection: str
) -> list[Claim]:
    keyed = {f"P{number}": part for number, part in enumerate(parts, 1)}
    text = {"type": "string", "maxLength": _MAX_CLAIM_CHARACTERS}
    lists = {
        key: {"type": "array", "items": text, **_how_many(part, desk.appetite.selects_facts)}
        for key, part in keyed.items()
    }
    reply = desk.ask(
        position,
        RootModel[dict[str, list[str]]],
        {"": {"properties": lists, "required": list(lists), "additionalProperties": False}},
        question=question,
        passages={key: part.shown for key, part in keyed.items()},
        objection=objection,
        selects=desk.appetite.selects_facts,
    )
    unjudged = Judgement(Verdict.UNCHECKED)
    return [
        Claim(_as_sentence(text), keyed[key].whole if key in keyed else None, unjudged)
        for key, texts in reply.root.items()
        for text in texts[:_MOST_PER_KEY]
        if keywords(without_citations(text))
    ]


def _how_many(part: _Keyed, selects_facts: bool) -> dict[str, int]:
    if selects_facts:
        return {"maxItems": _MOST_PER_KEY}
    # Asked for more facts than a paragraph has, a small model makes some up.
    count = min(_MOST_PER_KEY, max(1, len(sentences(part.shown.text)) // 2))
    return {"minItems": count, "maxItems": count}


def _as_sentence(text: str) -> str:
    text = without_citations(text)[: 2 * _MAX_CLAIM_CHARACTERS]
    return f"{text}." if text[-1].isascii() and text[-1].isalnum() else text


def without_citations(text: str) -> str:
    """Numbers that the LLM adds would pass for ours."""
    return one_line(_OWN_CITATION.sub("", text))


def _new(claims: Iterable[Claim], known: Iterable[Claim]) -> list[Claim]:
    seen = [claim.text for claim in known]
    fresh = []
    for claim in claims:
        if not any(says_the_same(claim.text, text) for text in seen):
            seen.append(claim.text)
            fresh.append(claim)
    return fresh


def says_the_same(one: str, other: str) -> bool:
    """Nearly the same words, and neither a figure nor a "not" that the other lacks."""
    ours, theirs = terms(one), terms(other)
    telling = re.compile(r"\d+|\bnot?\b|n't|\bnever\b|\bcannot\b|[不没无]")
    return len(ours & theirs) >= _SAME_CLAIM * len(ours | theirs) and (
        sorted(telling.findall(one.lower())) == sorted(telling.findall(other.lower()))
    )
