"""One round of a thread: it searches, reads and drafts claims for all the thread's tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.desk import Desk
from engine.evidence.drafting.exploring import explore
from engine.evidence.drafting.extraction import draft_claims
from engine.evidence.drafting.gaps import gaps_in
from engine.evidence.drafting.portions import few_enough
from engine.evidence.searching.survey import survey, worth_reading
from engine.evidence.tables.rows import rows_of
from engine.figures.ratios import figures_asked, line_of, lines_asked
from engine.overlap import SEARCHES_AT_ONCE, overlap
from engine.rules.queries import without_authority
from engine.rules.sharing import interleaved
from engine.values import Draft, Passage, Question, Round, StepKind

_MOST_INHERITED = 4
_HITS_PER_LINE = 60
_BEARS = 0.7


def generate(
    desk: Desk, drafts: Mapping[Question, Draft | None], this: Round
) -> dict[Question, Draft]:
    """Each task's whole draft after the round. None stands for a task that no round has served."""
    desk = desk.for_round(this)
    # A small model reads so few passages that none may be there only for its type of source.
    source_types = this.source_types if desk.appetite.discerning else ()
    shares = survey(desk, [q for q in drafts if drafts[q] is None], source_types).shares

    def serve(_: int, question: Question) -> Draft:
        own, position = desk.for_task(question), f"task-{question.id}"
        if (draft := drafts[question]) is None:
            return _first_draft(own, position, question, shares[question.topic], this)
        return explore(own, position, question, draft, this)

    return dict(zip(drafts, overlap(serve, drafts, desk.appetite.calls_at_once), strict=True))


def _first_draft(
    desk: Desk, position: str, question: Question, share: Sequence[Passage], this: Round
) -> Draft:
    extra = overlap(
        lambda number, query: worth_reading(desk, f"{position}/{number}", query, question),
        question.anchor.queries,
        SEARCHES_AT_ONCE,
    )
    passages = interleaved([share, *extra])[: desk.appetite.passages]
    if not desk.appetite.discerning:
        passages = list(few_enough(passages, question.topic))
    passages = list(dict.fromkeys([*passages, *_statements(desk, position, question)]))
    if not passages:
        desk.notebook.think(StepKind.OBSERVATION, "No passage bears on this question.")
    draft = _inherited(desk, question)
    draft += draft_claims(
        desk, position, question, passages, draft, stage=this.stage, is_first=True
    )
    return replace(draft, gaps=gaps_in(desk, position, question, draft))


def _statements(desk: Desk, position: str, question: Question) -> list[Passage]:
    """A question on margins shares no word with the rows that answer it."""
    lines = lines_asked(figures_asked(question))
    return [
        passage
        for line, query in lines.items()
        for passage in desk.search.search(f"{position}/{line}", query, _HITS_PER_LINE)
        if any(line_of(cell) == line for row in rows_of(passage) for cell in row.cells)
    ]


def _inherited(desk: Desk, question: Question) -> Draft:
    """What the session that this one follows up has already found on the question."""
    if not (findings := desk.registry.inherited()):
        return Draft()
    asked = without_authority(question.topic, question.authority)
    scores = dict(
        zip(findings, desk.ranker.relevance(asked, [c.text for c in findings]), strict=True)
    )
    bearing = sorted((c for c in findings if scores[c] >= _BEARS), key=lambda c: -scores[c])
    claims = tuple(bearing[:_MOST_INHERITED])
    for claim in claims:
        desk.notebook.think(StepKind.OBSERVATION, f"Known from the earlier session: {claim.text}")
    return Draft(tuple(claim.cited for claim in claims if claim.cited), claims)
