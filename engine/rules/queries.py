"""Turns a question into the searches that find its answer."""

import re
import tomllib
from pathlib import Path

from engine.evidence.sentences import one_line
from engine.evidence.terms import keywords

_ASPECTS = [
    (re.compile(rf"(?<![a-z])(?:{'|'.join(row['cues'])})(?![a-z])", re.IGNORECASE), row["words"])
    for row in tomllib.loads(Path(__file__).with_name("aspects.toml").read_text("utf-8"))["aspect"]
]
# These say that something is being asked, not what about.
_ASKING = re.compile(
    r"\b(associated|best|between|compared?|differ(s|ences?)?|explain|get|main|many|much|over"
    r"|please|possible|potential|tell|use[ds]?|using|versus|vs|ways?)\b",
    re.IGNORECASE,
)


def subject_of(question: str) -> str:
    """The words that any answer can be expected to hold."""
    subject = question
    for cue in (*(cue for cue, _ in _ASPECTS), _ASKING):
        subject = cue.sub(" ", subject)
    return one_line(subject) if keywords(subject) else question


def aspect_words(question: str) -> list[str]:
    return list(dict.fromkeys(w for cue, words in _ASPECTS if cue.search(question) for w in words))


def without_authority(question: str, authority: str) -> str:
    """Inside SQLite's own manual, "in SQLite" only favours the pages that happen to say it."""
    names = "|".join(map(re.escape, keywords(authority)))
    if not names:
        return question
    bare = re.sub(
        rf"\s+(in|of|for|with) ({names})(?=[,?.]|$)|\b({names})['’]s ", "", question, flags=re.I
    )
    return bare if keywords(subject_of(bare)) else question


def for_ranking(question: str, authority: str) -> str:
    """In a document's own words, where a ranker would take "cost" for money."""
    bare = without_authority(question, authority)
    aspects = [words[0] for cue, words in _ASPECTS if cue.search(question)]
    if not aspects:
        return bare
    return f"What are the {' and '.join(aspects)} of {' '.join(keywords(subject_of(bare)))}?"
