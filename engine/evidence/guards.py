"""Checks in code for changes that a judge reads past."""

import re
import unicodedata
from decimal import Decimal

from engine.evidence.sentences import sentences
from engine.evidence.terms import coverage

_NUMBER = re.compile(r"(?<![A-Za-z\d.])(\d{1,3}(?:,\d{3})+(?!\d)|\d+)((?:\.\d+)*)")
_SCALED = re.compile(r"(\d[\d,]*(?:\.\d+)?) ?(thousand|million|billion|trillion|万|亿)")
_SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "万": 4, "亿": 8}
_SPELLED = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_HEDGE = re.compile(r"\b(?:may|might|perhaps|possibly)\b|可能|也许")
_ANY_DOUBT = re.compile(
    r"\b(?:can|could|likely|may|might|perhaps|possibl[ey]|potential(?:ly)?|risks?|sometimes)\b|可|也许",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"(?:https?://|www\.|\b10\.\d{4,}/)[^\s)\]>,]*[\w/]")


def objection(statement: str, evidence: str) -> str:
    """Why the evidence cannot confirm the statement, whatever a judge thinks. Empty if it can."""
    if invented := [link for link in _REFERENCE.findall(statement) if link not in evidence]:
        return f"the source does not give {invented[0]}"
    spelled = {
        str(n) for n, word in enumerate(_SPELLED) if re.search(rf"\b{word}\b", evidence, re.I)
    }
    if changed := sorted(_numbers(statement) - _numbers(evidence) - spelled):
        return f"the source does not give the number {changed[0]}"
    closest = max(sentences(evidence), key=lambda text: coverage(statement, text), default="")
    if (hedge := _HEDGE.search(closest)) and not _ANY_DOUBT.search(statement):
        return f"the source only says “{hedge[0]}”"
    return ""


def _numbers(text: str) -> set[str]:
    """In one spelling each, so that 1.2 million, 1,200,000 and 120万 agree."""
    text = _SCALED.sub(_multiplied, unicodedata.normalize("NFKC", text))
    return {
        whole.replace(",", "").lstrip("0").rjust(1, "0") + re.sub(r"\.?0+$", "", rest)
        if rest.count(".") < 2
        else whole + rest  # a version, whose every digit counts
        for whole, rest in _NUMBER.findall(text)
    }


def _multiplied(found: re.Match[str]) -> str:
    return f"{Decimal(found[1].replace(',', '')).scaleb(_SCALES[found[2]]):f} "
