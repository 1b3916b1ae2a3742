"""Recasts a report as a person has asked, such as "one page for my CTO"."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from engine import deliverables
from engine.ask import Hints
from engine.deliverables import wishes
from engine.deliverables.material import Material
from engine.deliverables.proposals import grounds
from engine.deliverables.themes import MAX_HEADING_CHARACTERS, Section, safe_heading, sections
from engine.deliverables.values import Layout, Piece, sentences_of
from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.writing.gate import stated
from engine.language import count_words
from engine.revising import Outcome, say
from engine.values import Passing, Sentence

_NEW = "new"
_MOST_SECTIONS = 12
_GLIMPSE = 300  # characters


class _Section(Section):
    keep: str


class _Reply(BaseModel):
    sections: list[_Section]


def by_instruction(desk: Desk, material: Material, instruction: str) -> Outcome:
    language, words = desk.ask.language, wishes.length_in(instruction)
    pieces = _recast(desk, material, instruction, words) if desk.appetite.discerning else []
    if pieces:
        return Outcome(_cut(pieces, words) if words else tuple(pieces))
    if words:
        return Outcome(_cut(material.written, words), say(language, "only_cut"))
    why = "not_followed" if desk.appetite.discerning else "only_shorter"
    return Outcome(message=say(language, why))


def _recast(desk: Desk, material: Material, instruction: str, words: int) -> list[Piece]:
    given = grounds(desk, material)
    parts = {f"B{number}": part for number, part in enumerate(_by_heading(material.written), 1)}
    hints: Hints = {
        "sections": {"minItems": 1, "maxItems": _MOST_SECTIONS},
        "heading": {"maxLength": MAX_HEADING_CHARACTERS},
        "keep": {"enum": [_NEW, *parts]},
        "facts[]": {"enum": [*given.facts] or [_NEW]},
    }
    shown = {key: _described(part) for key, part in parts.items()}
    try:
        reply = desk.ask(
            "recast",
            _Reply,
            hints,
            grounds=given,
            parts=shown,
            instruction=instruction,
            words=words,
        )
    except BadReply:
        return []
    kept = sentences_of(p for one in reply.sections for p in parts.get(one.keep, []))
    said = stated(kept)
    pieces: list[Piece] = []
    for number, section in enumerate(reply.sections[:_MOST_SECTIONS], 1):
        if section.keep in parts:
            pieces += parts.pop(section.keep)
        elif own := [claim for claim in given.claims(section.facts) if claim not in said]:
            said.update(own)
            heading = safe_heading(section.heading, own, f"{material.question} {instruction}")
            heading = heading or deliverables.say(
                desk.ask.language, "further" if pieces else "answer"
            )
            style = f"The user asks for this: {instruction}"
            pieces += sections(desk, f"recast-{number}", {heading: own}, style)
    return pieces


def _by_heading(pieces: Sequence[Piece]) -> list[list[Piece]]:
    parts: list[list[Piece]] = []
    for piece in pieces:
        if piece.heading or not parts:
            parts.append([])
        parts[-1].append(piece)
    return parts


def _described(part: Sequence[Piece]) -> str:
    text = " ".join(sentence.text for sentence in sentences_of(part))
    layouts = ", ".join(dict.fromkeys(piece.layout for piece in part))
    return f"{part[0].heading} ({layouts}; {sum(p.words for p in part)} words): {text[:_GLIMPSE]}"


def _cut(pieces: Sequence[Piece], words: int) -> tuple[Piece, ...]:
    """From the end. Only plain prose is cut inside a part, and the opening is never lost."""
    kept: list[Piece] = []
    for part in _by_heading(pieces):
        room = words - sum(piece.words for piece in kept)
        is_prose = all(p.layout is Layout.PROSE for p in part) and not any(
            s.passing in (Passing.PROPOSED, Passing.NOTE) for s in sentences_of(part)
        )
        if sum(piece.words for piece in part) <= room or not (kept or is_prose):
            kept += part
        elif is_prose and (own := _opening(sentences_of(part), room, at_least=not kept)):
            kept.append(replace(part[0], sentences=tuple(own)))
    return tuple(kept)


def _opening(prose: Sequence[Sentence], words: int, at_least: bool) -> list[Sentence]:
    kept: list[Sentence] = []
    for sentence in prose:
        words -= count_words(sentence.text)
        if words < 0 and (stated(kept) or not at_least):
            break
        kept.append(sentence)
    while kept and not kept[-1].claims:
        kept.pop()
    return kept
