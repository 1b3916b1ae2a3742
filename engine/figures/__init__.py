"""Figures that code takes from tables and works with. The LLM never does arithmetic."""

from pathlib import Path

from engine.phrases import Phrasebook

say = Phrasebook(Path(__file__).with_name("phrases.toml"))
