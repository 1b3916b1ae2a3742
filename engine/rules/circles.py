"""Finds reasoning that rests on itself."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.text.statements import says_the_same

LOOP, RESTATED = "it depends on itself", "it only restates what it rests on"


class Link(NamedTuple):
    text: str
    rests_on: Sequence[str]
    """Keys of other links, or of anything that is given."""


def circular(links: Mapping[str, Link]) -> dict[str, str]:
    """Those to cut, each with its fault. What rests on one of them goes with it."""
    reach = {key: _reach(key, links) for key in links}
    faults = {key: LOOP for key in links if key in reach[key]}
    for key, link in links.items():
        if any(says_the_same(link.text, links[other].text) for other in reach[key]):
            faults.setdefault(key, RESTATED)
    fallen = {key for key in links if reach[key] & faults.keys()}
    return {
        key: faults.get(key, "it rests on a circle") for key in links if key in {*faults, *fallen}
    }


def _reach(key: str, links: Mapping[str, Link]) -> set[str]:
    reached: set[str] = set()
    waiting = [key]
    while waiting:
        new = {other for other in links[waiting.pop()].rests_on if other in links} - reached
        reached |= new
        waiting += new
    return reached
