"""Writes the deliverable that the brief names, part by part, from its template."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from engine.deliverables.choices import matrix, pick, reversals
from engine.deliverables.code import code
from engine.deliverables.figures import figures
from engine.deliverables.kinds import KINDS, OUTLINE, Slot
from engine.deliverables.lead import lead
from engine.deliverables.material import Material
from engine.deliverables.objections import critiqued
from engine.deliverables.proposals import proposals
from engine.deliverables.review import review
from engine.deliverables.schedule import schedule
from engine.deliverables.themes import themes
from engine.deliverables.values import Piece
from engine.desk import Desk
from engine.figures.calculations import calculations
from engine.figures.cells import figure_of
from engine.figures.series import ledgers
from engine.figures.values import figures_in
from engine.plans import Brief
from engine.values import Claim, Sentence

_WRITERS: dict[str, Callable[[Desk, Slot, Material], list[Piece]]] = {
    "answer": lead,
    **{
        writer.__name__: writer
        for writer in (code, figures, matrix, pick, proposals, reversals, review, schedule, themes)
    },
}
_LEAD = Slot(writer="answer")


def material_for(
    brief: Brief,
    goal: str,
    language: str,
    drafted: Mapping[str, Sequence[Claim]],
    prose: Sequence[Sentence] = (),
) -> Material:
    """`drafted` are all claims, by topic."""
    uses_asides = KINDS[brief.deliverable].uses_asides
    seen: set[str] = set()
    sections: dict[str, list[Claim]] = {}
    for topic, claims in drafted.items():
        usable = (c for c in claims if c.usable and (c.relevant or uses_asides))
        sections[topic] = [claim for claim in usable if claim.text not in seen]
        seen.update(claim.text for claim in sections[topic])
    everything = [claim for claims in sections.values() for claim in claims]
    asked = " ".join([brief.question, *sections])
    return Material(brief, goal, sections, prose, ledgers(asked, everything, language))


def compose(desk: Desk, material: Material) -> list[Piece]:
    material = with_calculations(desk, material)
    first, *rest = KINDS[OUTLINE if material.brief.outline else material.brief.deliverable].parts
    written = _WRITERS[first.writer](desk, first, material)
    if not (written and written[0].heading):  # the answer stands in, with any note on why
        written = [*lead(desk, _LEAD, material), *written]
    for slot in rest:
        written += _WRITERS[slot.writer](desk, slot, replace(material, written=written))
    return critiqued(desk, material, written)


def compose_unaided(desk: Desk, material: Material) -> list[Piece]:
    """At a cap, where the LLM may be asked nothing."""
    written = lead(desk, _LEAD, material, may_ask=False)
    slot = next(s for s in KINDS[OUTLINE].parts if s.writer == "figures")
    written += figures(desk, slot, replace(material, written=written))
    return written + themes(desk, _LEAD, replace(material, written=written), may_ask=False)


def with_calculations(desk: Desk, material: Material) -> Material:
    tabled = [figure for ledger in material.ledgers for figure in ledger.figures]
    prose = [c for c in material.claims if not c.formula and not figure_of(c)]
    said: list[Claim | str] = [*material.brief.circumstances, *prose]
    found = [figure for one in said for figure in figures_in(one)]
    done = [claim for figure in tabled if (claim := figure.claim) and claim.formula]
    calculated, refusals = calculations(
        desk, material.question, [*tabled, *found], [*done, *material.derived]
    )
    return replace(material, calculated=calculated, refusals=refusals)
