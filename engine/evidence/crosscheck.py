"""Looks beyond the passage that a claim cites: for sources that agree, and any that do not."""

from collections.abc import Sequence
from dataclasses import replace

from engine.desk import Desk
from engine.evidence import numbers
from engine.evidence.judges.selection import overlap_of
from engine.evidence.polarity import NEGATION, opposites
from engine.evidence.sentences import sentences
from engine.evidence.terms import coverage
from engine.language import is_chinese
from engine.ports import Case
from engine.rules.verdicts import MOST_OTHER_SOURCES, weigh
from engine.values import Assessment, Claim, Passage, Stage, Verdict

_HITS = 8
_MOST_OPPOSING = 2
# The share of a claim's words that two neighbouring sentences must hold to be worth judging.
_WORTH_JUDGING = 0.5
_CORRECTIONS = "however incorrect correction longer", "然而 并非 更正 不再"


def cross_check(
    desk: Desk, claims: Sequence[Claim], read: Sequence[Passage], anywhere: bool = False
) -> list[Claim]:
    """Unless support is sought `anywhere`, a claim that cites nothing gets no citation from us."""
    due = [c for c in claims if _is_due(c) and (anywhere or c.cited or c.assessment.evidence)]
    leads = {claim: _leads(desk, number, claim, read) for number, claim in enumerate(due, 1)}
    cases = [Case(claim.text, (lead,)) for claim in due for lead in leads[claim]]
    views = iter(desk.judge.judge("cross", cases))
    checked = {
        claim: _weighed(desk, claim, [_found_at_verify(next(views)) for _ in leads[claim]])
        for claim in due
    }
    return [replace(claim, assessment=checked.get(claim, claim.assessment)) for claim in claims]


def _is_due(claim: Claim) -> bool:
    judged = claim.assessment.verdict is not Verdict.UNCHECKED
    return judged and not claim.assessment.cross_checked and not claim.rejected


def _leads(desk: Desk, number: int, claim: Claim, read: Sequence[Passage]) -> list[Passage]:
    # Without its figures, or the search would favour whoever gives the same ones.
    bare = NEGATION.sub(" ", numbers.removed(claim.text))
    against = " ".join([bare, *opposites(claim.text), _CORRECTIONS[is_chinese(claim.text)]])
    agreeing = desk.search.search(f"cross/{number}", claim.text, _HITS)
    opposing = desk.search.search(f"against/{number}", against, _HITS)
    quotes = [evidence.quote for evidence in claim.assessment.evidence]
    found = [
        passage
        for passage in dict.fromkeys([*agreeing, *opposing, *read])
        if passage != claim.cited and not any(map(passage.overlaps, quotes))
    ]
    closeness = {passage: _closeness(bare, passage) for passage in found}
    close = sorted(
        (p for p in found if closeness[p] >= _WORTH_JUDGING), key=lambda p: -closeness[p]
    )
    others = _independent(desk, close, claim.support)
    return others + [passage for passage in close if passage not in others][:_MOST_OPPOSING]


def _closeness(bare: str, passage: Passage) -> float:
    if is_chinese(bare) != is_chinese(passage.text):
        return _WORTH_JUDGING * (coverage(bare, passage.text) > 0)
    own = sentences(passage.text)
    pairs = (" ".join([passage.place, *own[n : n + 2]]) for n in range(len(own)))
    return max((overlap_of(bare, pair) for pair in pairs), default=0.0)


def _independent(desk: Desk, leads: Sequence[Passage], known: Sequence[Passage]) -> list[Passage]:
    """The closest passage of each publisher that does not yet stand behind the claim."""
    publishers = {desk.registry.provenance(quote.source).publisher for quote in known}
    first: dict[str, Passage] = {}
    for lead in leads:
        first.setdefault(desk.registry.provenance(lead.source).publisher, lead)
    return [lead for name, lead in first.items() if name not in publishers][:MOST_OTHER_SOURCES]


def _found_at_verify(view: Assessment) -> Assessment:
    return replace(view, evidence=tuple(replace(e, stage=Stage.VERIFY) for e in view.evidence))


def _weighed(desk: Desk, claim: Claim, views: Sequence[Assessment]) -> Assessment:
    unchecked = [view for view in views if view.verdict is Verdict.UNCHECKED]
    if down := [view for view in unchecked if view.outage]:
        return down[0]  # half a check is none: all of it is tried again
    weighed = weigh(claim.text, [claim.assessment, *views], desk.registry.provenance)
    if unchecked and weighed.verdict is Verdict.UNVERIFIED:
        return unchecked[0]
    if unchecked:
        desk.notebook.gap(
            f"Another passage on “{claim.text}” was not judged. {unchecked[0].reason}"
        )
    return replace(weighed, cross_checked=True, recalled=claim.assessment.recalled)
