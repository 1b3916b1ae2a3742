"""Groups tasks into threads that do not collide, whatever grouping the LLM proposed."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count

from engine.language import is_chinese
from engine.plans import MAX_TASKS_PER_THREAD, MAX_THREADS, SubQuestion, ThreadPlan
from engine.rules.planning import say, stages
from engine.rules.planning.briefing import named_in
from engine.rules.planning.budget import Difficulty
from engine.rules.sharing import even_groups
from engine.text.terms import keywords, terms
from engine.values import Stage

MAX_ASPECT_CHARACTERS = 80

_ASPECT_PHRASES = 4
_WORD_OR_MARK = re.compile(r"\w[\w'’-]*|\S")


@dataclass(frozen=True)
class Sketch:
    """A thread on its way into the plan. Sketches are listed by priority, the highest first."""

    tasks: tuple[SubQuestion, ...]
    aspect: str = ""
    kind: str = ""
    difficulty: Difficulty = field(default_factory=dict)
    depends_on: tuple[SubQuestion, ...] = ()
    subjects: tuple[str, ...] = ()
    assigned: frozenset[Stage] = frozenset()

    @property
    def text(self) -> str:
        return " ".join(task.topic for task in self.tasks)


def collide(one: Sketch | ThreadPlan, other: Sketch | ThreadPlan) -> bool:
    return (
        terms(one.aspect) == terms(other.aspect)
        and bool(set(one.subjects) & set(other.subjects))
        and bool(one.assigned & other.assigned)
    )


def aspect_of(tasks: Sequence[SubQuestion], names: Sequence[str]) -> str:
    """What its tasks ask about their subjects, in their own words. It may be empty."""
    text = ";".join(task.topic for task in tasks)
    for name in names:
        text = re.sub(re.escape(name), ";", text, flags=re.IGNORECASE)
    phrases, seen = [""], set[str]()
    for token in _WORD_OR_MARK.findall(text):
        if terms(token) - seen:
            phrases[-1] += f" {token}"
            seen |= terms(token)
        else:
            phrases.append("")
    kept = [phrase.strip() for phrase in phrases if phrase][:_ASPECT_PHRASES]
    return ("、" if is_chinese(text) else ", ").join(kept)[:MAX_ASPECT_CHARACTERS].strip()


class Grouping:
    """Each step leaves fewer faults than it found and makes none of an earlier kind, so it ends."""

    def __init__(
        self, tasks: Sequence[SubQuestion], names: Sequence[str], language: str, parallel: bool
    ) -> None:
        """Without `parallel`, tasks that are in no thread share as few as can be."""
        self._tasks, self._names, self._language = tasks, names, language
        self._size = math.ceil(len(tasks) / MAX_THREADS) if parallel else MAX_TASKS_PER_THREAD
        self.repairs: list[str] = []

    def __call__(self, proposed: Sequence[Sketch]) -> list[Sketch]:
        threads = self._with_dependents_merged(self._each_task_once(proposed))
        threads = self._at_most_five([part for one in threads for part in self._split(one)])
        return self._apart(self._with_subjects(threads))

    def _note(self, phrase: str, **values: object) -> None:
        if (repair := say(self._language, phrase, **values)) not in self.repairs:
            self.repairs.append(repair)

    def _each_task_once(self, proposed: Sequence[Sketch]) -> list[Sketch]:
        left, threads = list(self._tasks), []
        for thread in proposed:
            own = tuple(task for task in dict.fromkeys(thread.tasks) if task in left)
            for task in thread.tasks:
                if task not in own:
                    self._note("repeated", topic=task.topic)
            left = [task for task in left if task not in own]
            threads += [replace(thread, tasks=own)] if own else []
        for task in left if threads else ():
            self._note("placed", topic=task.topic)
        return threads + [Sketch(tuple(group)) for group in even_groups(left, self._size)]

    def _with_dependents_merged(self, threads: Sequence[Sketch]) -> list[Sketch]:
        merged: list[Sketch] = []
        for thread in threads:
            tied = [one for one in merged if _depends(one, thread) or _depends(thread, one)]
            place = merged.index(tied[0]) if tied else len(merged)
            merged = [one for one in merged if one not in tied]
            merged.insert(place, _joined(*tied, thread))
            if tied:
                self._note("dependent")
        return merged

    def _split(self, thread: Sketch) -> list[Sketch]:
        groups = even_groups(thread.tasks, MAX_TASKS_PER_THREAD)
        if len(groups) == 1:
            return [thread]
        self._note("split", count=len(thread.tasks))
        return [replace(thread, tasks=tuple(group), aspect="") for group in groups]

    def _at_most_five(self, threads: list[Sketch]) -> list[Sketch]:
        while len(threads) > MAX_THREADS:
            smallest = min(reversed(threads), key=lambda thread: len(thread.tasks))
            threads.remove(smallest)
            self._note(
                "dissolved",
                aspect=smallest.aspect[:MAX_ASPECT_CHARACTERS] or smallest.tasks[0].topic,
            )
            for task in smallest.tasks:  # five threads of three hold every task
                roomy = [one for one in threads if len(one.tasks) < MAX_TASKS_PER_THREAD]
                host = _closest(roomy, task.topic)
                threads[threads.index(host)] = replace(host, tasks=(*host.tasks, task))
        return threads

    def _with_subjects(self, threads: Sequence[Sketch]) -> list[Sketch]:
        names = self._names
        # A task that names no subject, such as "What does each cost?", is about them all.
        own = [named_in(thread.text, names) or tuple(names) for thread in threads]
        for name in names:
            if not any(name in subjects for subjects in own):
                own[threads.index(_closest(threads, name))] += (name,)
        return [
            replace(
                thread,
                subjects=subjects,
                aspect=self._aspect(thread),
                assigned=stages.usual(thread.tasks),
            )
            for thread, subjects in zip(threads, own, strict=True)
        ]

    def _aspect(self, thread: Sketch) -> str:
        proposed = thread.aspect[:MAX_ASPECT_CHARACTERS].strip()
        if keywords(proposed):
            return proposed
        return aspect_of(thread.tasks, self._names) or thread.text[:MAX_ASPECT_CHARACTERS].strip()

    def _apart(self, threads: Sequence[Sketch]) -> list[Sketch]:
        waiting, settled = list(threads), list[Sketch]()
        while waiting:
            thread = waiting.pop(0)
            if rival := next((one for one in settled if collide(one, thread)), None):
                place = settled.index(rival)
                parted = self._parted(rival, thread, settled)
                # They are looked at again, as either may now meet a third.
                settled, waiting = (
                    settled[:place],
                    [parted[0], *settled[place + 1 :], *parted[1:], *waiting],
                )
            else:
                settled.append(thread)
        return settled

    def _parted(self, first: Sketch, second: Sketch, others: Sequence[Sketch]) -> list[Sketch]:
        taken = {terms(one.aspect) for one in others}
        own = aspect_of(second.tasks, self._names)
        if own and terms(own) not in taken:
            self._note("own_aspect", aspect=own)
            return [first, replace(second, aspect=own)]
        if not stages.required(first.tasks) & (needed := stages.required(second.tasks)):
            self._note("own_stages", aspect=first.aspect)
            kept = first.assigned - needed
            return [replace(first, assigned=kept), replace(second, assigned=second.assigned - kept)]
        if len(first.tasks) + len(second.tasks) <= MAX_TASKS_PER_THREAD:
            self._note("merged", aspect=first.aspect)
            return [_joined(first, second)]
        return [first, replace(second, aspect=numbered(second.aspect, [o.aspect for o in others]))]


def numbered(aspect: str, taken: Sequence[str]) -> str:
    """The aspect, told apart from those that are taken."""
    candidates = chain([aspect], (f"{aspect} ({number})" for number in count(2)))
    return next(one for one in candidates if terms(one) not in map(terms, taken))


def _depends(thread: Sketch, on: Sketch) -> bool:
    return bool(set(thread.depends_on) & set(on.tasks))


def _closest(threads: Sequence[Sketch], text: str) -> Sketch:
    return max(threads, key=lambda one: (len(terms(one.text) & terms(text)), -len(one.tasks)))


def _joined(*threads: Sketch) -> Sketch:
    return replace(
        threads[0],
        tasks=tuple(task for thread in threads for task in thread.tasks),
        depends_on=tuple(task for thread in threads for task in thread.depends_on),
        subjects=tuple(dict.fromkeys(name for thread in threads for name in thread.subjects)),
        assigned=frozenset(stage for thread in threads for stage in thread.assigned),
    )
