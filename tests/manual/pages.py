"""Reads the README and docs/."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def tokens(path):
    for token in MarkdownIt().enable("table").parse(path.read_text()):
        yield token
        yield from token.children or []


def scripts(path):
    """The commands of each `sh` block, without their comments."""
    blocks = [one.content for one in tokens(path) if one.type == "fence" and one.info == "sh"]
    return [
        [line for line in re.sub(r"(?m)(^| +)# .*", "", joined).splitlines() if line]
        for joined in (re.sub(r" *\\\n *", " ", block) for block in blocks)
    ]
