"""Which of a sentence's years or names goes with which of its figures."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.text.sentences import Span

_COMPARING = r"\b(?:after|against|compared (?:to|with)|from|than|versus|vs)\b|[从由较比]|[高低]于"
_JOINT = re.compile(
    rf"{_COMPARING}|\b(?:and|but|to|whereas|while)\b|[,;](?!\d)|[，；、至到而和]"
    r"|[(（](?=[^()]*(?:[:：]|\d\D* (?:for|in) ))",
    re.IGNORECASE,
)
_COORDINATED = re.compile(r"(?:,? (?:and|to) (?:the )?|, |[-–和与及至到、])")
_TOUCHING = re.compile(r"(?:['’]s|的|[:：])? ?| (?:for|in|on|with) (?:the )?")


@dataclass(frozen=True)
class Clauses:
    text: str
    starts: tuple[int, ...]

    def around(self, span: Span) -> Span:
        start = max(start for start in self.starts if start <= span[0])
        return start, min((later for later in self.starts if later > start), default=len(self.text))

    def text_around(self, span: Span) -> str:
        return self.text[slice(*self.around(span))]

    def compares(self, span: Span) -> bool:
        """Whether it is what something else is set against, as in "up from 12"."""
        return bool(re.match(_COMPARING, self.text_around(span), re.IGNORECASE))

    def attach(self, figures: Sequence[Span], names: Sequence[Span]) -> list[Span | None]:
        """For each figure its name, from its own clause or else from the nearest that has one."""
        if self._is_list(figures, names):
            return [names[n % len(names)] for n in range(len(figures))]
        return [
            self._own(figure, figures, names) or self._near(figure, names) for figure in figures
        ]

    def _is_list(self, figures: Sequence[Span], names: Sequence[Span]) -> bool:
        """As in "4 and 5 in 2023 and 2024"."""
        gaps = [self.text[one[1] : other[0]] for one, other in pairwise(names)]
        return bool(gaps) and len(figures) == len(names) and all(map(_COORDINATED.fullmatch, gaps))

    def _own(self, figure: Span, figures: Sequence[Span], names: Sequence[Span]) -> Span | None:
        clause = self.around(figure)
        ours, own = ([s for s in spans if self.around(s) == clause] for spans in (figures, names))
        if len(ours) == len(own):
            return own[ours.index(figure)]
        gaps = {name: self.text[min(name[1], figure[1]) : max(name[0], figure[0])] for name in own}
        return next(iter([name for name in own if _TOUCHING.fullmatch(gaps[name])] or own), None)

    def _near(self, figure: Span, names: Sequence[Span]) -> Span | None:
        main = [name for name in names if not self.compares(name)] or names
        before = [name for name in main if name < figure]
        # The first name in a clause is its subject.
        nearest = [name for name in before if self.around(name) == self.around(before[-1])]
        return next(iter(nearest or main), None)


def clauses_of(text: str, whole: Iterable[Span]) -> Clauses:
    """Never cut inside the `whole` spans, such as "research and development"."""
    kept = {offset for span in whole for offset in range(*span)}
    joints = (joint.start() for joint in _JOINT.finditer(text) if joint.start() not in kept)
    return Clauses(text, (0, *joints))


def overlap(one: Span, others: Iterable[Span]) -> bool:
    return any(one[0] < other[1] and other[0] < one[1] for other in others)
