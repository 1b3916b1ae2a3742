"""Has the LLM draw claims from passages, and judges each against the passage that it cites."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pydantic import Field, RootModel

from engine.desk import Desk, overlap
from engine.evidence.fidelity import in_source_wording
from engine.evidence.passages import paragraphs
from engine.evidence.sentences import sentences
from engine.evidence.statements import as_claim, is_nameless, says_the_same
from engine.evidence.terms import coverage, keywords
from engine.language import estimate_tokens
from engine.ports import Case
from engine.rules.queries import aspect_words, subject_of, subject_phrase, without_authority
from engine.values import Claim, Judgement, Passage, Question, StepKind, Verdict

_MAX_CLAIM_CHARACTERS = 350
_MOST_PER_KEY = 3
_FEWEST_WORDS = 4
# What a small model may copy out. It writes each claim twice, here and in the report, slowly.
_DRAFT_TOKENS = 330
_LEAD_TOKENS = 100
_UNKNOWN_KEY = Judgement(Verdict.UNVERIFIED, reason="it cites a passage that was never given")
_NAMELESS = Judgement(Verdict.UNVERIFIED, reason="it does not say what it is about")


class _Facts(RootModel[dict[str, list[str]]]):
    """By the key of the passage that each rests on."""

    root: dict[str, list[str]] = Field(min_length=1)


@dataclass(frozen=True)
class _Part:
    """What the LLM sees under one key, and the passage that this is, or is a paragraph of."""

    shown: Passage
    whole: Passage
    facts: int


def draft_claims(
    desk: Desk,
    position: str,
    question: Question,
    passages: Sequence[Passage],
    known: Iterable[Claim] = (),
    objection: str = "",
) -> list[Claim]:
    """The new claims, judged. Any that repeats a `known` one is left out."""
    appetite, size = desk.appetite, desk.appetite.passages_per_call
    if appetite.discerning:
        parts = [_Part(passage, passage, _MOST_PER_KEY) for passage in passages]
    else:
        parts = _affordable(
            _telling(passages, question), _LEAD_TOKENS if objection else _DRAFT_TOKENS
        )

    def read(number: int, start: int) -> list[Claim]:
        batch = parts[start : start + size]
        places = dict.fromkeys(part.whole.place for part in batch)
        desk.notebook.think(StepKind.OBSERVATION, f"Reading {'; '.join(places)}")
        return _propose(desk, f"{position}/{number}", question, batch, objection)

    batches = overlap(read, range(0, len(parts), size), appetite.calls_at_once)
    claims = _new([claim for batch in batches for claim in batch], known)
    cases = {c: Case(c.text, (c.cited,)) for c in claims if c.cited}
    judgements = dict(zip(cases, desk.judge.judge(position, list(cases.values())), strict=True))
    judged = [replace(claim, judgement=judgements.get(claim, claim.judgement)) for claim in claims]
    for claim in judged:
        desk.notebook.think(StepKind.HYPOTHESIS, f"{claim.text} ({claim.judgement.verdict})")
    return judged


def _telling(passages: Sequence[Passage], question: Question) -> list[_Part]:
    """The paragraphs that are on the subject. Given several at once, a small model reads one."""
    parts = []
    for passage in passages:
        prose = [p for p in paragraphs(passage) if len(keywords(p.text)) >= _FEWEST_WORDS]
        prose = [p for p in prose if not p.text.endswith(":")] or prose or [passage]
        shares = {p: coverage(subject_of(question.topic), p.text) for p in prose}
        # The items of a list are on its subject without naming it.
        least = 0 if passage.lead else max(shares.values()) / 2
        # Asked for more facts than a paragraph has, it makes some up.
        facts = {p: min(_MOST_PER_KEY, max(1, len(sentences(p.text)) // 2)) for p in prose}
        parts += [_Part(p, passage, facts[p]) for p in prose if shares[p] >= least]
    return parts


def _affordable(parts: Sequence[_Part], tokens: int) -> list[_Part]:
    """The first ones, with as many facts each as the tokens pay for. The very first always."""
    kept: list[_Part] = []
    for part in parts:
        per_fact = 1 + estimate_tokens(part.shown.text) // max(1, len(sentences(part.shown.text)))
        facts = min(part.facts, max(tokens // per_fact, not kept))
        if facts > 0:
            kept.append(replace(part, facts=facts))
            tokens -= facts * per_fact
    return kept


def _propose(
    desk: Desk, position: str, question: Question, parts: Sequence[_Part], objection: str
) -> list[Claim]:
    keyed = {f"P{number}": part for number, part in enumerate(parts, 1)}
    most = parts[0].facts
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
        passages={key: part.shown for key, part in keyed.items()},
        objection=objection,
        most=most,
    )
    return [
        _claim(text, keyed.get(key), desk.appetite.discerning)
        for key, texts in reply.root.items()
        for text in map(as_claim, texts[:_MOST_PER_KEY])
        if keywords(text)
    ]


def _claim(text: str, part: _Part | None, may_reword: bool) -> Claim:
    if part is None:
        return Claim(text, None, _UNKNOWN_KEY)
    if is_nameless(text) or not may_reword:
        text = in_source_wording(text, part.shown, part.whole)
    if is_nameless(text):
        return Claim(text, None, _NAMELESS)
    return Claim(text, part.whole, Judgement(Verdict.UNCHECKED))


def _neutral(question: Question) -> str:
    """Asked what something costs, a small model finds a cost in any paragraph."""
    if not aspect_words(question.topic):
        return question.anchor.question
    subject = subject_phrase(without_authority(question.topic, question.authority))
    return f"What does the passage say about {subject}?"


def _new(claims: Iterable[Claim], known: Iterable[Claim]) -> list[Claim]:
    seen = [claim.text for claim in known]
    fresh: list[Claim] = []
    for claim in claims:
        if not any(claim.text in text or says_the_same(claim.text, text) for text in seen):
            seen.append(claim.text)
            fresh = [*(earlier for earlier in fresh if earlier.text not in claim.text), claim]
    return fresh
