"""A source's tree of sections, which its passages' heading paths spell out."""

from collections.abc import Iterable
from dataclasses import replace

from engine.values import PATH_SEPARATOR, Section


def sections_of(spans: Iterable[tuple[str, int, int]]) -> list[Section]:
    """From each passage's heading, start and end, in order. A section comes before its parts."""
    sections: list[Section] = []
    opened: list[int] = []
    for heading, start, end in spans:
        titles = heading.split(PATH_SEPARATOR) if heading else []
        for depth in range(len(titles)):
            path = tuple(titles[: depth + 1])
            if depth >= len(opened) or sections[opened[depth]].path != path:
                opened[depth:] = [len(sections)]
                sections.append(Section(path, start, end))
            sections[opened[depth]] = replace(sections[opened[depth]], end=end)
        del opened[len(titles) :]
    return sections
