"""Calculations that the LLM asks for. It names an operation and its inputs, and nothing more."""

from collections.abc import Sequence

from pydantic import BaseModel

from engine.ask import Hints
from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.guards.prose import invention
from engine.figures import say
from engine.figures.formulas import MOST_INPUTS, Incalculable, Operation, evaluate, written
from engine.figures.values import Figure
from engine.text.sentences import one_line
from engine.text.terms import keywords
from engine.values import Claim

_MOST = 6
_NAME_CHARACTERS = 80


class _Calculation(BaseModel):
    name: str
    operation: Operation
    inputs: list[str]


class _Reply(BaseModel):
    calculations: list[_Calculation]


def calculations(
    desk: Desk, question: str, figures: Sequence[Figure], done: Sequence[Claim]
) -> tuple[list[Claim], list[str]]:
    """The derived claims, and a message for each that could not be worked out."""
    keyed = {f"N{n}": one for n, one in enumerate(figures[: desk.appetite.claims_in_view], 1)}
    if len(keyed) < 2 or not desk.appetite.discerning:
        return [], []
    hints: Hints = {
        "calculations": {"maxItems": _MOST},
        "name": {"maxLength": _NAME_CHARACTERS},
        "inputs": {"minItems": 2, "maxItems": MOST_INPUTS},
        "inputs[]": {"enum": list(keyed)},
    }
    try:
        reply = desk.ask("calculate", _Reply, hints, question=question, figures=keyed, done=done)
    except BadReply as failure:
        desk.notebook.gap(f"No calculation was chosen. {failure}")
        return [], []
    language = desk.ask.language
    derived: dict[str, Claim] = {}
    refusals: list[str] = []
    for asked in reply.calculations[:_MOST]:
        name = one_line(asked.name)[:_NAME_CHARACTERS].rstrip(".。")
        inputs = [keyed[key] for key in dict.fromkeys(asked.inputs) if key in keyed]
        known = " ".join([question, *(one.context for one in inputs)])
        if len(inputs) < len(asked.inputs) or not keywords(name) or invention(name, known):
            continue
        try:
            result = evaluate(asked.operation, inputs)
        except Incalculable as refusal:
            refusals.append(refusal.message(name, language))
            continue
        # The name is the LLM's, so the sentence itself says what was done.
        measure = say(language, "named_result", measure=name, formula=result.in_words)
        figure = written(result.amount, language)
        phrase = "result_in_period" if result.period else "result"
        text = say(language, phrase, measure=measure, figure=figure, period=result.period)
        if claim := result.as_figure(name, text[0].upper() + text[1:], language).claim:
            derived.setdefault(claim.formula, claim)
    had = {claim.formula for claim in done}
    return [claim for formula, claim in derived.items() if formula not in had], refusals
