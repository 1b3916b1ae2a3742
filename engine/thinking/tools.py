"""Follows up a lead with the tool that suits it, and drafts claims from what that finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.drafting.extraction import draft_claims
from engine.evidence.searching.gathering import gather
from engine.evidence.searching.retrieval import find
from engine.evidence.searching.survey import survey, worth_reading
from engine.ports import Notebook, Search
from engine.rules.queries import REMEDY, subject_of, wants_explanation, wants_remedy
from engine.rules.sharing import interleaved
from engine.text.statements import points_back
from engine.thinking.code import code_context, scope_in
from engine.thinking.values import Thought, Tool, Weakness
from engine.values import Draft, Passage, Question, Section, StepKind

_SOURCE_TYPES = {Tool.DOCS: ("vendor docs",), Tool.ACADEMIC: ("papers", "preprints")}
_MAX_OBSERVED = 500  # characters


def follow(
    desk: Desk, position: str, question: Question, draft: Draft, lead: Weakness
) -> tuple[Draft, Thought]:
    """Only the additions, and the observation that sums them up."""
    desk = _equipped(desk.after(lead.step), lead)
    asked = question
    if lead.from_person:
        anchor = replace(question.anchor, question=lead.query)
        asked = replace(question, topic=lead.query, anchor=anchor)
    passages = _passages(desk, position, question, draft, lead)
    criticism = "" if lead.is_private else lead.text  # or a claim might repeat it
    try:
        added = draft_claims(desk, position, asked, passages, draft, criticism=criticism)
    except BadReply as failure:
        desk.notebook.gap(f"“{lead.text}” was not followed up. {failure}")
        added = Draft()
    else:
        if not any(claim.confirmed for claim in added.claims):
            _report_nothing_new(desk, lead)
    found = " ".join(claim.text for claim in added.claims if claim.confirmed)[:_MAX_OBSERVED]
    query = lead.public_query
    text = f"Found on “{query}”: {found}" if found else f"Nothing new on: {query}"
    observation = Thought(
        desk.notebook.think(StepKind.OBSERVATION, text), StepKind.OBSERVATION, text
    )
    return replace(added, read=tuple(p for p in added.read if p not in draft.read)), observation


@dataclass(frozen=True)
class _AtHand:
    """A search that fetches nothing more."""

    back_end: Search
    reaches_out: bool = False

    def gather(self, position: str, query: str, language: str, sites: Sequence[str] = ()) -> None:
        pass

    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[Passage]:
        return self.back_end.search(position, query, limit, within)

    def contents(self, source: int) -> list[Section]:
        return self.back_end.contents(source)

    def section(self, source: int, section: Section) -> list[Passage]:
        return self.back_end.section(source, section)

    def around(self, passage: Passage, characters: int) -> list[Passage]:
        return self.back_end.around(passage, characters)

    def among(self, source_types: Sequence[str]) -> Search:
        return self


@dataclass(frozen=True)
class _Discreet:
    """A notebook for a private lead, whose words a gap or a parked question would quote."""

    notebook: Notebook

    def think(self, kind: StepKind, text: str, confidence: float | None = None) -> int:
        return self.notebook.think(kind, text, confidence)

    def observe(self, text: str, passages: Sequence[Passage]) -> int:
        return self.notebook.observe(text, passages)

    def after(self, *steps: int | None) -> Notebook:
        return _Discreet(self.notebook.after(*steps))

    def on_branch(self, name: str) -> Notebook:
        return _Discreet(self.notebook.on_branch(name))

    def about(self, task: int) -> Notebook:
        return _Discreet(self.notebook.about(task))

    def gap(self, text: str, location: str = "") -> None:
        self.notebook.gap("A remembered finding was not followed up in full.")

    def filtered(self, passage: Passage) -> None:
        self.notebook.filtered(passage)

    def park(self, question: str) -> None:
        pass


def _equipped(desk: Desk, lead: Weakness) -> Desk:
    may_go_out = lead.from_person or (desk.options.thinking.auto_web_search and not lead.is_private)
    search = desk.search.among(_SOURCE_TYPES.get(lead.tool, ()))
    notebook = _Discreet(desk.notebook) if lead.is_private else desk.notebook
    return replace(desk, search=search if may_go_out else _AtHand(search), notebook=notebook)


def _passages(
    desk: Desk, position: str, question: Question, draft: Draft, lead: Weakness
) -> list[Passage]:
    wants_code = lead.tool is Tool.CODE and desk.options.thinking.auto_context_retrieval
    if wants_code and (code := _from_code(desk, position, lead, draft)):
        return code
    if lead.from_person:
        passages = _for_challenge(desk, position, question, lead)
    else:
        passages = _for_critic(desk, position, question, lead, draft)
    return passages[: desk.appetite.passages_per_weakness]


def _from_code(desk: Desk, position: str, lead: Weakness, draft: Draft) -> list[Passage]:
    context = code_context(desk, position, lead.query, scope_in(lead.query))
    for relation, passages in context.items():
        if places := "; ".join(passage.place for passage in passages[:3]):
            desk.notebook.observe(f"{relation.capitalize()}: {places}", passages[:3])
    unread = [passage for passage in interleaved(context.values()) if passage not in draft.read]
    return unread[: 2 * desk.appetite.passages_per_weakness]


def _for_challenge(
    desk: Desk, position: str, question: Question, challenge: Weakness
) -> list[Passage]:
    """Those already read count too: a person may be pointing at what the draft passed over."""
    query = _query(question, challenge)
    return interleaved(
        [hit.passage for hit in find(desk.search, desk.ranker, position, one, question.authority)]
        for one in (query, challenge.query, *gather(desk, position, query, question))
    )


def _for_critic(
    desk: Desk, position: str, question: Question, weakness: Weakness, draft: Draft
) -> list[Passage]:
    leads = worth_reading(desk, position, _query(question, weakness), question)
    topics = question.thread or [question.topic]
    at_hand = replace(desk, search=_AtHand(desk.search))
    shares, reserves = survey(at_hand, [replace(question, topic=topic) for topic in topics])
    others = (passage for topic in topics if topic != question.topic for passage in shares[topic])
    # Asked something else, a large model may find more in a passage that it passed over.
    taken = {*(claim.cited for claim in draft.claims), *others}
    if not desk.appetite.discerning:
        taken.update(draft.read)
        leads = _close_by(question, draft, leads, reserves[question.topic])
    return [passage for passage in dict.fromkeys(leads) if passage not in taken]


def _close_by(
    question: Question, draft: Draft, leads: Sequence[Passage], reserve: Sequence[Passage]
) -> list[Passage]:
    """A small critic wanders. Its lead may only choose within the documents already read, or open
    one whose title the question or the draft names."""
    read = {passage.source for passage in draft.read}
    said = " ".join([question.topic, *(claim.text for claim in draft.claims)]).casefold()
    named = [p for p in (*leads, *reserve) if p.source not in read and _subject(p.title) in said]
    reserve = [passage for passage in reserve if passage.source in read]
    if wants_explanation(question.topic):  # further off lie special cases, which only confuse
        reserve = [p for p in reserve if any(_follows(p, passage) for passage in draft.read)]
    if wants_remedy(question.topic):
        reserve = [p for p in reserve if REMEDY.search(p.text)]
    return [*named, *(passage for passage in leads if passage in reserve), *reserve]


def _subject(title: str) -> str:
    """Without what tells it from its namesakes, as in "Mercury (planet)"."""
    return title.partition(" (")[0].casefold()


def _follows(later: Passage, earlier: Passage) -> bool:
    same_section = (later.source, later.heading) == (earlier.source, earlier.heading)
    is_next = 0 <= later.start - earlier.end <= len("\n\n")
    return same_section and is_next and not points_back(later.text)


def _query(question: Question, weakness: Weakness) -> str:
    """With the task's subject, which "What about backups?" does not name."""
    return f"{weakness.query} {subject_of(question.topic)}"


def _report_nothing_new(desk: Desk, weakness: Weakness) -> None:
    if weakness.from_person:
        desk.notebook.gap(f"The sources gave nothing new on the challenge “{weakness.text}”")
    elif weakness.query.endswith(("?", "？")):
        desk.notebook.park(weakness.query)
