"""A task's table of trade-offs and its council's debate, as Markdown."""

from collections.abc import Iterator, Sequence

from engine.plans import Grade
from engine.report.writing import Pen, plain, table
from engine.rules.deliberation import ranked
from engine.thinking.values import Branch, Debate, Exploration, Position
from engine.values import Claim, Verdict

_PER_CELL = 3
_COLUMNS = ("rank", "approach", "pros", "cons", "complexity", "performance")
_ORDER = (Verdict.CONFIRMED, Verdict.UNVERIFIED, Verdict.UNCHECKED, Verdict.DISPUTED)


def trade_offs(pen: Pen, exploration: Exploration) -> Iterator[str]:
    """Ranked again here, since a claim may have fallen at verification."""
    yield f"## {pen.say('trade_offs')}"
    rows = [_row(pen, rank, branch) for rank, branch in enumerate(ranked(exploration.branches), 1)]
    yield table([pen.say(f"column_{name}") for name in _COLUMNS], rows)
    yield f"*{pen.say('trade_offs_note')}*"
    basis = exploration.hybrid_basis
    if exploration.hybrid and all(claim.usable for claim in basis):
        yield pen.say("hybrid", text=plain(exploration.hybrid), basis=_cited(pen, basis))


def debate(pen: Pen, topic: str, held: Debate) -> Iterator[str]:
    yield f"## {pen.say('council', topic=plain(topic))}"
    yield f"*{pen.say('council_note' if held.positions else 'council_empty')}*"
    positions = sorted(held.positions, key=lambda position: _ORDER.index(_standing(position)))
    lines = [_position(pen, position) for position in positions]
    lines += [pen.say("agreed", point=plain(point)) for point in held.agreements]
    for one in held.disagreements:
        settled = pen.say("settled_by", evidence=plain(one.settled_by)) if one.settled_by else ""
        lines.append(f"{pen.say('disagreed', point=plain(one.point))} {settled}".strip())
    if lines:
        yield "\n".join(f"- {line}" for line in lines)


def _row(pen: Pen, rank: int, branch: Branch) -> list[str]:
    def facts(claims: Sequence[Claim]) -> str:
        usable = [claim for claim in claims if claim.usable][:_PER_CELL]
        return " ".join(f"{plain(claim.text)} {_cited(pen, [claim])}" for claim in usable)

    def grade(given: Grade | None) -> str:
        return pen.say(f"grade_{given or 'unknown'}")

    has_evidence = any(claim.usable for claim in branch.claims)
    nothing = pen.say("branch_failed" if branch.error else "none_found")
    return [
        str(rank) if has_evidence else "–",
        plain(branch.approach),
        facts(branch.pros) or nothing,
        facts(branch.cons) or nothing,
        grade(branch.complexity),
        f"{grade(branch.performance)} {facts(branch.figures)}".strip(),
    ]


def _standing(position: Position) -> Verdict:
    fallen = position.verdict is Verdict.CONFIRMED and not any(c.usable for c in position.claims)
    return Verdict.UNVERIFIED if fallen else position.verdict


def _position(pen: Pen, position: Position) -> str:
    standing = _standing(position)
    basis = _cited(pen, position.claims) if standing is Verdict.CONFIRMED else ""
    label = pen.say(f"position_{standing}")
    opening = f"**{plain(position.expert)}** ({label}): {plain(position.opening)}"
    if not position.opening:
        opening = pen.say("no_position", expert=plain(position.expert))
    rebuttal = position.rebuttal and pen.say("rebuttal", text=plain(position.rebuttal))
    return " ".join(filter(None, [opening, basis, rebuttal]))


def _cited(pen: Pen, claims: Sequence[Claim]) -> str:
    return pen.cite(quote for claim in claims if claim.usable for quote in claim.support)
