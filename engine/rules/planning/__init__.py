"""The rules of the brief and the plan. The LLM proposes, and these decide."""

from pathlib import Path

from engine.phrases import Phrasebook

say = Phrasebook(Path(__file__).with_name("phrases.toml"))
