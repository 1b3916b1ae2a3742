"""Translations that stand beside quotes in another language. No verdict rests on one."""

from collections.abc import Iterable, Sequence

from pydantic import RootModel

from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.tables.rows import is_table
from engine.language import NAMES, is_chinese
from engine.overlap import overlap
from engine.rules.sharing import even_groups
from engine.source_code import is_code
from engine.text import numbers
from engine.text.sentences import one_line
from engine.values import Passage


class _Reply(RootModel[dict[str, str]]):
    """By the quote's key."""


def translations(desk: Desk, quotes: Iterable[Passage]) -> dict[str, str]:
    """By the original's text. One that changes a figure is left out."""
    in_chinese = desk.ask.language == "zh"
    foreign = {
        quote.text: None
        for quote in quotes
        if is_chinese(quote.text) != in_chinese and not is_code(quote.title) and not is_table(quote)
    }
    if not desk.appetite.discerning:
        return {}
    batches = even_groups(list(foreign), 2 * desk.appetite.passages_per_call)
    done = overlap(lambda _, batch: _translated(desk, batch), batches, desk.appetite.calls_at_once)
    return {original: text for own in done for original, text in own.items()}


def _translated(desk: Desk, originals: Sequence[str]) -> dict[str, str]:
    keyed = {f"Q{number}": text for number, text in enumerate(originals, 1)}
    shape = {
        "properties": {key: {"type": "string"} for key in keyed},
        "required": list(keyed),
        "additionalProperties": False,
    }
    into = NAMES.get(desk.ask.language or "en", desk.ask.language)
    try:
        reply = desk.ask("quotes", _Reply, {"": shape}, quotes=keyed, into=into)
    except BadReply as failure:
        desk.notebook.gap(f"{len(keyed)} quotes were not translated. {failure}")
        return {}
    pairs = ((text, one_line(reply.root.get(key, ""))) for key, text in keyed.items())
    return {original: text for original, text in pairs if _is_faithful(original, text)}


def _is_faithful(original: str, text: str) -> bool:
    months = {str(number) for number in range(1, 13)} if "月" in original + text else set()
    return (
        bool(text)
        and is_chinese(text) != is_chinese(original)
        and numbers.stated(text) - months <= numbers.possible(original)
        and numbers.stated(original) - months <= numbers.possible(text)
    )
