"""Has the LLM think a few steps further, and cuts those that go round in a circle."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from pydantic import BaseModel

from engine.appetite import Appetite
from engine.ask import Hints
from engine.desk import Desk
from engine.errors import BadReply
from engine.language import estimate_tokens
from engine.rules.circles import Link, circular
from engine.text.sentences import one_line
from engine.text.terms import keywords
from engine.thinking.values import Remark, Thought, Tool, Urgency, Weakness
from engine.values import Claim, Question, StepKind

NEED_HINTS: Hints = {
    "question": {"maxLength": 200},
    "tool": {"enum": list(Tool)},
    "urgency": {"enum": list(Urgency)},
}

_SHARE_OF_WINDOW = 0.15
_MAX_CHARACTERS = 300


class Needy(BaseModel):
    """A part of a reply that may ask for a search."""

    tool: str = Tool.GENERAL
    urgency: str = Urgency.HELPFUL

    def lead(self, text: str, query: str) -> Weakness:
        tool = Tool(self.tool) if self.tool in tuple(Tool) else Tool.GENERAL
        urgency = Urgency(self.urgency) if self.urgency in tuple(Urgency) else Urgency.HELPFUL
        return Weakness(text, query, remark=Remark.MISSING, tool=tool, urgency=urgency)


class _Thinking(BaseModel):
    thought: str
    rests_on: list[str]
    question: str


class _Step(Needy, _Thinking):
    pass


class _Reply(BaseModel):
    steps: list[_Step]


def within_window(thoughts: Sequence[Thought], appetite: Appetite) -> dict[str, Thought]:
    """By key: the newest that fit, however long the chain. The draft holds what the rest found."""
    room, kept = appetite.window * _SHARE_OF_WINDOW, []
    for thought in reversed(thoughts):
        short = replace(thought, text=thought.text[: 2 * _MAX_CHARACTERS])
        if (room := room - estimate_tokens(f"[N00] {short.kind}: {short.text}")) < 0:
            break
        kept.append(short)
    return {f"N{number}": thought for number, thought in enumerate(reversed(kept), 1)}


def reason(
    desk: Desk,
    position: str,
    question: Question,
    claims: Sequence[Claim],
    thoughts: Sequence[Thought],
    most: int,
    apart: bool = False,
) -> tuple[list[Thought], list[Weakness]]:
    """The new steps, and the searches that they ask for. Steps that are `apart` form no chain."""
    notes, own = within_window(thoughts, desk.appetite), [f"T{n}" for n in range(1, most + 1)]
    hints: Hints = {
        "steps": {"minItems": 1, "maxItems": most},
        "thought": {"maxLength": _MAX_CHARACTERS},
        "rests_on": {"maxItems": 3},
        "rests_on[]": {"enum": [*notes, *own]},
        **NEED_HINTS,
    }
    shown = {"topic": question.topic, "claims": claims[-desk.appetite.claims_in_answer * 2 :]}
    try:
        reply = desk.ask(
            f"reason/{position}", _Reply, hints, thoughts=notes, most=most, apart=apart, **shown
        )
    except BadReply as failure:
        desk.notebook.gap(f"A step of reasoning is missing. {failure}")
        return [], []
    steps = {key: s for key, s in zip(own, reply.steps, strict=False) if keywords(s.thought)}
    links = {
        key: Link(one_line(s.thought)[: 2 * _MAX_CHARACTERS], s.rests_on)
        for key, s in steps.items()
    }
    cut = circular({key: Link(note.text, ()) for key, note in notes.items()} | links)
    for key, fault in cut.items():
        desk.notebook.think(StepKind.CRITIQUE, f"Cut as circular, since {fault}: {links[key].text}")
    sound = {key: link.rests_on for key, link in links.items() if key not in cut}
    kind = StepKind.HYPOTHESIS if apart else StepKind.REASONING
    for key in (key for key in TopologicalSorter(sound).static_order() if key in sound):
        basis = [notes[other].id for other in sound[key] if other in notes]
        notebook = desk.notebook.after(*basis) if basis else desk.notebook
        notes[key] = Thought(notebook.think(kind, links[key].text), kind, links[key].text)
    return [notes[key] for key in sound], [
        replace(steps[key].lead(links[key].text, query), step=notes[key].id)
        for key in sound
        if keywords(query := one_line(steps[key].question)[:400])
    ]
