"""What a person may ask of a finished report. All of it works from the stored evidence alone."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from engine.deliverables.values import Piece
from engine.phrases import Phrasebook

say = Phrasebook(Path(__file__).with_name("phrases.toml"))


class Ask(StrEnum):
    EDIT = "edit"
    INSTRUCTION = "instruction"
    QUESTION = "question"


@dataclass(frozen=True)
class Outcome:
    pieces: tuple[Piece, ...] = ()
    """Empty where it could not be done."""
    message: str = ""
