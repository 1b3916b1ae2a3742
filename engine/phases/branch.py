"""Explores a design or a choice on several branches at once, and refines the best two."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import BaseModel

from engine.ask import Hints
from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.guards.prose import invention
from engine.language import is_chinese
from engine.overlap import overlap
from engine.plans import Brief, Grade
from engine.rules.deliberation import fits_column, is_choice, names_options, ranked
from engine.rules.planning import say
from engine.rules.planning.briefing import named_in
from engine.rules.planning.topics import distinct_topics
from engine.text.statements import as_claim
from engine.text.terms import keywords
from engine.thinking.enquiry import enquire, keyed
from engine.thinking.values import Branch, Exploration
from engine.values import Claim, Draft, Question, StepKind

_REFINED = 2
_MOST_FACTS = 16
_UNKNOWN = "unknown"


class _Approaches(BaseModel):
    approaches: list[str]


class _Rating(BaseModel):
    complexity: str
    performance: str


class _Weighing(_Rating):
    pros: list[str]
    cons: list[str]


class _Hybrid(BaseModel):
    hybrid: str
    rests_on: list[str]


class _Reversal(BaseModel):
    against: list[str]


def explore(desk: Desk, question: Question, brief: Brief) -> Exploration:
    asked = brief.question if is_choice(brief.question, brief.names) else question.topic
    case = " ".join([asked, *(said for said in brief.circumstances if said not in asked)])
    width, approaches = desk.appetite.calls_at_once, _approaches(desk, asked, brief)

    def grow(number: int, branch: Branch, refine: bool = False) -> Branch:
        own, position = desk.on_branch(branch.approach), f"branch-{number}{'/on' * refine}"
        try:
            grown = _searched(own, position, question, branch, approaches, refine)
            return _rated(own, position, case, grown)
        except BadReply as failure:
            desk.notebook.gap(f"The branch “{branch.approach}” was not finished. {failure}")
            return replace(branch, error="" if refine else str(failure))

    first = ranked(overlap(grow, map(Branch, approaches), width))
    best = [branch for branch in first[:_REFINED] if not branch.error]
    refined = overlap(lambda number, branch: grow(number, branch, refine=True), best, width)
    branches = ranked([*refined, *(branch for branch in first if branch not in best)])
    order = ", ".join(branch.approach for branch in branches)
    desk.notebook.think(StepKind.SYNTHESIS, f"The branches rank as follows: {order}.")
    return Exploration(tuple(branches), *_hybrid(desk, case, branches[:_REFINED]))


def _approaches(desk: Desk, asked: str, brief: Brief) -> Sequence[str]:
    """The options that the user names or, without any, the LLM's. A simple and an elaborate way
    make up for too few."""
    most = desk.options.thinking.max_branches
    if len(options := named_in(asked, brief.names)) > 1 and names_options(asked):
        if left_out := ", ".join(options[most:]):
            desk.notebook.gap(say(_language(asked), "unexplored", most=most, options=left_out))
        return options[:most]
    hints: Hints = {
        "approaches": {"minItems": 2, "maxItems": most},
        "approaches[]": {"maxLength": 60},
    }
    try:
        proposed = desk.ask("approaches", _Approaches, hints, question=asked, most=most).approaches
    except BadReply:
        proposed = []
    named = distinct_topics((name[:100] for name in proposed), most)
    plain = [
        say(_language(asked), way, about=brief.names[0]) for way in ("simple_way", "elaborate_way")
    ]
    return named if len(named) > 1 else plain


def _searched(
    desk: Desk,
    position: str,
    question: Question,
    branch: Branch,
    approaches: Sequence[str],
    refine: bool,
) -> Branch:
    rivals = [other for other in approaches if other != branch.approach]

    def find(aspect: str, *known: Claim) -> tuple[Claim, ...]:
        query = say(_language(question.topic), f"branch_{aspect}", about=branch.approach)
        read = tuple(claim.cited for claim in known if claim.cited)
        found = enquire(
            desk, f"{position}/{aspect}", question, query, Draft(read, known), branch.approach
        )
        return tuple(
            claim
            for claim in found.claims
            if desk.appetite.discerning or fits_column(claim, aspect, branch.approach, rivals)
        )

    if refine and desk.appetite.discerning:
        # Figures first and from every passage, or the other searches would have used them up.
        figures = find("speed", *_unread(branch.claims))
        cons = (*branch.cons, *find("risks", *branch.claims, *_unread(figures)))
        return replace(branch, cons=cons, figures=figures, refined=True)
    if refine:
        cons = (*branch.cons, *find("risks", *branch.claims))
        return replace(branch, cons=cons, figures=find("speed", *branch.pros, *cons), refined=True)
    desk.notebook.think(StepKind.HYPOTHESIS, f"One way: {branch.approach}")
    cons = find("cons")
    return replace(branch, pros=find("pros", *_unread(cons)), cons=cons)


def _unread(claims: Sequence[Claim]) -> list[Claim]:
    """One passage may hold several sides, so it is read again."""
    return [replace(claim, cited=None) for claim in claims]


def _rated(desk: Desk, position: str, case: str, branch: Branch) -> Branch:
    discerning = desk.appetite.discerning
    if not (facts := keyed(branch.claims, _MOST_FACTS * (2 if discerning else 1))):
        return replace(branch, pros=(), cons=()) if discerning else branch
    hints: Hints = {name: {"enum": [*Grade, _UNKNOWN]} for name in _Rating.model_fields} | {
        f"{side}[]": {"enum": list(facts)} for side in ("pros", "cons")
    }
    shown = {"question": case, "approach": branch.approach, "claims": facts}
    reply = desk.ask(f"rating/{position}", _Weighing if discerning else _Rating, hints, **shown)
    grades = {grade.value: grade for grade in Grade}
    branch = replace(
        branch, complexity=grades.get(reply.complexity), performance=grades.get(reply.performance)
    )
    if isinstance(reply, _Weighing):
        # A search for drawbacks finds virtues too. It also finds what is neither.
        pros, cons = _picked(facts, reply.pros), _picked(facts, reply.cons)
        branch = replace(branch, pros=pros, cons=tuple(c for c in cons if c not in pros))
    rating = (
        f"complexity {branch.complexity or _UNKNOWN}, performance {branch.performance or _UNKNOWN}"
    )
    tally = f"{len(branch.pros)} for and {len(branch.cons)} against"
    desk.notebook.think(StepKind.SYNTHESIS, f"{branch.approach}: {tally}; {rating}.")
    return branch


def _hybrid(desk: Desk, case: str, best: Sequence[Branch]) -> tuple[str, tuple[Claim, ...]]:
    """Only one that takes a confirmed virtue from each of the two."""
    virtues = [[claim for claim in branch.pros if claim.usable] for branch in best]
    if len(best) < _REFINED or not all(virtues) or not desk.appetite.discerning:
        return "", ()
    facts = keyed([*virtues[0], *virtues[1], *best[0].cons, *best[1].cons], 2 * _MOST_FACTS)
    hints: Hints = {"hybrid": {"maxLength": 400}, "rests_on[]": {"enum": list(facts)}}
    names = {"first": best[0].approach, "second": best[1].approach}
    try:
        reply = desk.ask("hybrid", _Hybrid, hints, question=case, claims=facts, **names)
    except BadReply as failure:
        desk.notebook.gap(f"No hybrid was weighed. {failure}")
        return "", ()
    basis = _picked(facts, reply.rests_on)
    known = " ".join([case, *names.values(), *(claim.text for claim in basis)])
    draws_on_both = all(set(own) & set(basis) for own in virtues)
    if not keywords(reply.hybrid) or not draws_on_both or invention(reply.hybrid, known):
        return "", ()
    hybrid = as_claim(reply.hybrid)[:600]
    return (hybrid, basis) if _stands(desk, hybrid, facts) else ("", ())


def _stands(desk: Desk, hybrid: str, facts: Mapping[str, Claim]) -> bool:
    """Not put as a claim, which only a sentence with the same subject may contradict."""
    hints: Hints = {"against[]": {"enum": list(facts)}}
    try:
        against = desk.ask("reversal", _Reversal, hints, proposal=hybrid, claims=facts).against
    except BadReply as failure:
        desk.notebook.gap(f"A hybrid was left out, as it could not be checked. {failure}")
        return False
    if against:
        desk.notebook.think(StepKind.CRITIQUE, f"The facts contradict this hybrid: {hybrid}")
    return not against


def _picked(facts: Mapping[str, Claim], keys: Sequence[str]) -> tuple[Claim, ...]:
    return tuple(claim for key, claim in facts.items() if key in keys)


def _language(text: str) -> str:
    return "zh" if is_chinese(text) else "en"
