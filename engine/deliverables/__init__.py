"""What a report is to be, and a writer for each kind of part that it can have."""

from pathlib import Path

from engine.phrases import Phrasebook

say = Phrasebook(Path(__file__).with_name("phrases.toml"))
