"""Tells a mirror or a reprint from a page that only looks alike."""

import hashlib
import re

from engine.text.polarity import NEGATION
from engine.text.terms import words

_SHINGLE = 4
_ALIKE = 0.9


def fingerprint(text: str) -> str:
    """Equal for copies. Two releases of a manual differ in a figure or a "not": both count."""
    telling = [*re.findall(r"\d+", text), str(len(NEGATION.findall(text)))]
    return hashlib.sha256(" ".join(telling).encode()).hexdigest()


def is_copy(text: str, original: str) -> bool:
    """For texts with the same fingerprint."""
    own, other = _shingles(text), _shingles(original)
    return len(own & other) >= _ALIKE * len(own | other)


def _shingles(text: str) -> set[str]:
    said = words(text)
    return {" ".join(said[n : n + _SHINGLE]) for n in range(max(1, len(said) - _SHINGLE + 1))}
