"""Which way a statement points: up or down, yes or no."""

import re

from engine.text.terms import words

NEGATION = re.compile(
    r"\b(?:cannot|false that|never|no|not(?! only)|untrue that)\b|n['’]t\b"
    r"|不(?![仅但同过断少])|[没未]|无法",
    re.IGNORECASE,
)
LOSS = re.compile(r"\b(?:deficits?|loss(?:es)?|lost|outflows?)\b|亏|赤字|流出", re.IGNORECASE)

CHANGE = re.compile(
    r"\b(?:change|(?:de|in)crease|growth|variance|versus|vs|yoy)\b|同比|环比|变动|增", re.IGNORECASE
)
_UP = """
boost boosted boosts climbed faster gained grew grow growing grows growth higher increase increased
increases increasing jumped larger raised raises rise risen rises rising rose soared surged
上升 上涨 增加 增长 提升 提高 高于
"""
_DOWN = """
decline declined declines declining decrease decreased decreases decreasing dropped fall fallen
falling falls fell lower lowered lowers plunged reduce reduced reduces reducing shrank slower
slumped smaller 下滑 下跌 下降 低于 减少 降低
"""
_OPPOSITES = [
    tuple(
        re.compile(rf"(?<![a-z])(?:{side})(?![a-z])", re.IGNORECASE) for side in line.split(" / ")
    )
    for line in (
        r"up(?= (?:by )?\d) / down(?= (?:by )?\d)",
        r"(?:at least|more than|over)(?= \W?\d) / (?:at most|(?:fewer|less) than|under)(?= \W?\d)",
        "maximum|最大 / minimum|最小",
        "improve[ds]? / worsen(?:ed|s)?",
        "profits?|盈利 / loss(?:es)?|亏损",
        "enabled|启用 / disabled|禁用",
        "include[ds]? / exclude[ds]?",
    )
]
BY_SO_MUCH = (
    r"(?:\b(?:climbed|(?:de|in)creased?|declined?|down|dropped|fell|grew|rose|up) (?:by |of )?"
    r"(?:about )?|(?:上[升涨]|下[降滑跌]|增[长加]|减少)了?)"
)
"""What stands before the size of a change."""
_DIRECTIONS = frozenset(_UP.split()), frozenset(_DOWN.split())


def direction(text: str) -> int:
    """1 for up, -1 for down, and 0 for neither or both."""
    up, down = (not signs.isdisjoint(words(text)) for signs in _DIRECTIONS)
    return up - down


def opposed(one: str, other: str) -> bool:
    """Whether one has a word, such as "profit", and the other only its opposite."""
    return any(
        ours.search(one) and theirs.search(other) and not (theirs.search(one) or ours.search(other))
        for pair in _OPPOSITES
        for ours, theirs in (pair, reversed(pair))
    )


def is_negated(text: str) -> bool:
    return len(NEGATION.findall(text)) % 2 == 1


def opposites(text: str) -> list[str]:
    """Words for the other direction, to search for whoever disagrees."""
    return {1: "fell decreased lower 下降", -1: "grew increased higher 增长", 0: ""}[
        direction(text)
    ].split()
