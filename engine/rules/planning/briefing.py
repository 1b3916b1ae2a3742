"""Makes a whole brief of what the LLM proposed, and reads the rest from the goal itself."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date

from engine import deliverables
from engine.deliverables import wishes
from engine.deliverables.kinds import DEFAULT, KINDS, OUTLINE, kind_cued
from engine.plans import (
    MAX_CLARIFICATIONS,
    MAX_TASKS,
    MAX_TOPIC_CHARACTERS,
    Brief,
    Clarification,
    Subject,
)
from engine.rules.planning import say
from engine.rules.planning.clauses import is_circumstance
from engine.rules.planning.topics import distinct_topics
from engine.rules.queries import subject_phrase
from engine.rules.sharing import even_groups
from engine.text.sentences import one_line, sentences
from engine.text.terms import coverage, keywords, terms

MAX_NAME_CHARACTERS = 80
MOST_SUBJECTS = 12

_MOST_LINES = 8
_OWN_WORDS = 0.6
_NAME = r"[A-Z][\w+#-]*(?:\.\w+)*(?: [A-Z][\w+#-]*)*"
_JOINT = r", |,? (?:vs\.?|versus|against|or|and) | ?(?:[和与或、]|还是[选用]?) ?"
_RIVALS = re.compile(rf"{_NAME}(?:(?:{_JOINT}){_NAME})+", re.ASCII)
_OPPOSED = re.compile(r" (?:vs|versus|against|or)\b|或|还是")
_GIVEN = re.compile(r"\b(?:for (?=an? |my |our )|given (?:that )?)([^?.]+)")
_CRITERION = re.compile(
    r"\b(?:cares? (?:most )?about|in terms of|matters? most is|priorit(?:y is|ies are)) ([^?.]+)"
    r"|(?:看重|关心|在意)([^。？，]+)"
)
_EXCLUDED = re.compile(r"\b(?:[Ee]xclud(?:e|ing)|[Ii]gnor(?:e|ing)|[Ll]eave out) ([^?.,]+)")
_CHOICE = re.compile(r"\b(?:best|better)\b|\b[Ww]hich\b.* should\b|哪.{0,3}更|最好")
_VAGUE_TIME = re.compile(r"\b(?:lately|latest|recent(?:ly)?)\b|最近|最新|近年")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def from_goal(goal: str, today: date, language: str) -> Brief:
    """What the goal says in so many words. It stands in for a model that is too small to ask."""
    told = [
        s
        for s in sentences(goal)
        if is_circumstance(s) and not _CRITERION.match(s, s.find(" ") + 1)
    ]
    criteria = ["".join(found) for found in _CRITERION.findall(goal)]
    unclear = {
        "criteria": _CHOICE.search(goal) and not criteria,
        "period": _VAGUE_TIME.search(goal) and not _YEAR.search(goal),
    }
    return Brief(
        question=goal,
        subjects=(),
        in_scope=(),
        out_of_scope=tuple(_EXCLUDED.findall(goal)),
        givens=(*told, *(part for part in _GIVEN.findall(goal) if part not in " ".join(told))),
        criteria=tuple(criteria),
        clarifications=tuple(
            Clarification(
                question=say(language, f"ask_{name}"),
                assumption=say(language, f"assume_{name}", today=today),
            )
            for name in unclear
            if unclear[name]
        ),
    )


def completed(
    proposed: Brief,
    goal: str,
    told: str,
    topics: Sequence[str],
    answered: Sequence[Clarification],
    language: str,
) -> Brief:
    """`told` is all that the user has said, and a given or a criterion must come from there."""
    subjects = _grounded(proposed.subjects, " ".join([told, *topics]), language)
    keeps_the_goal = len(proposed.question) <= 2 * len(goal) + MAX_TOPIC_CHARACTERS and (
        coverage(goal, proposed.question) >= _OWN_WORDS
    )
    return Brief(
        question=proposed.question if keeps_the_goal else goal,
        subjects=subjects or _subjects_in(goal, proposed.authority, language),
        in_scope=_lines(proposed.in_scope) or (say(language, "in_scope"),),
        out_of_scope=_lines(proposed.out_of_scope) or (say(language, "out_of_scope"),),
        givens=_lines(line for line in proposed.givens if coverage(line, told) >= _OWN_WORDS),
        criteria=_lines(line for line in proposed.criteria if coverage(line, told) >= _OWN_WORDS),
        clarifications=_clarifications(proposed.clarifications, answered),
        authority=proposed.authority[:MAX_NAME_CHARACTERS],
    )


def with_edits(brief: Brief, edited: Brief) -> Brief:
    """What a person has written into a brief outlasts its being planned again."""
    lists = {
        name: distinct_topics([*getattr(edited, name), *getattr(brief, name)], MAX_TASKS)
        for name in ("givens", "criteria")
    }
    subjects = {one.name.casefold(): one for one in (*brief.subjects, *edited.subjects)}
    kept = ("in_scope", "out_of_scope", "deliverable", "reader", "words", "outline")
    scope = {name: getattr(edited, name) for name in kept}
    return brief.but(subjects=tuple(subjects.values())[-MOST_SUBJECTS:], **lists, **scope)


def is_distinguished(subject: Subject) -> bool:
    """False where nobody has said what it is, so that nothing could tell it from a namesake."""
    return bool(subject.namesakes) or subject.distinction not in say.all_of("no_namesake")


def to_be_named(brief: Brief) -> list[str]:
    """The subjects that evidence has to name. A manual does not name its product on every page."""
    own = named_in(brief.authority, brief.names)
    return [name for name in brief.names if own != (name,)]


def named_in(text: str, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in names if coverage(name, text) >= _OWN_WORDS)


def rivals_in(goal: str) -> list[str]:
    """Such as Kafka and RabbitMQ. Names that are set against each other come before a mere list."""
    versus = re.sub(rf"(?<=ompare )({_NAME}) (?:to|with) ", r"\1 vs ", goal)
    found = _RIVALS.findall(re.sub(r"\b(?:Choose|Compare|Does|Is|Should I|Use)\b", "", versus))
    best = max(found, key=lambda run: bool(_OPPOSED.search(run)), default="")
    return [name for name in re.findall(_NAME, best, re.ASCII) if keywords(name)]


def commissioned(brief: Brief, goal: str, proposed: str, words: int, language: str) -> Brief:
    """With its deliverable, reader and length. `proposed` is the LLM's view of the first."""
    outline = wishes.outline_in(goal)
    chosen = proposed if proposed in KINDS.keys() - {DEFAULT, OUTLINE} else kind_cued(goal)
    return brief.but(
        deliverable=OUTLINE if outline else chosen,
        reader=wishes.reader_in(goal) or deliverables.say(language, "reader"),
        words=wishes.length_in(goal) or words,
        outline=outline,
    )


def needed_topics(brief: Brief, most: int, language: str) -> list[str]:
    """What the deliverable cannot do without, for a model that is too small to think of it."""
    options, criteria = rivals_in(brief.question), wishes.each_criterion(brief.criteria)
    if not (KINDS[brief.deliverable].has("matrix") and len(options) > 1):
        return [say(language, "gap_subject", topic=h, name=brief.names[0]) for h in brief.outline]
    if not criteria:
        return [say(language, "about_each", about=option) for option in options]
    join = deliverables.say(language, "and").join
    each = math.ceil(len(criteria) / max(1, most // len(options)))
    return [
        deliverables.say(language, "on_criterion", option=option, criterion=join(group))
        for group in even_groups(criteria, each)
        for option in options
    ]


def _lines(proposed: Iterable[str]) -> tuple[str, ...]:
    return distinct_topics(proposed, _MOST_LINES)


def _grounded(proposed: Sequence[Subject], known: str, language: str) -> tuple[Subject, ...]:
    by_name: dict[str, Subject] = {}
    for subject in proposed:
        if len(subject.name) <= MAX_NAME_CHARACTERS and named_in(known, [subject.name]):
            telling = terms(subject.distinction) - terms(subject.name)
            distinction = subject.distinction if telling else say(language, "no_namesake")
            by_name.setdefault(
                subject.name.casefold(),
                Subject(
                    name=subject.name,
                    distinction=distinction[:MAX_TOPIC_CHARACTERS],
                    namesakes=distinct_topics(subject.namesakes, MAX_TASKS),
                ),
            )
    return tuple(by_name.values())[:MOST_SUBJECTS]


def _subjects_in(goal: str, authority: str, language: str) -> tuple[Subject, ...]:
    goal = one_line(wishes.without_outline(goal)) or one_line(goal)
    names = rivals_in(goal) or list(named_in(goal, [authority]))
    names = (
        names or [name for name in re.findall(rf"(?<=[a-z] ){_NAME}", goal) if keywords(name)][:1]
    )
    names = names or [subject_phrase(sentences(goal)[0]).strip("？。") or goal]
    by_name = {n.casefold(): n for n in (name[:MAX_NAME_CHARACTERS].strip() for name in names)}
    return tuple(
        Subject(name=name, distinction=_apposition(name, goal) or say(language, "no_namesake"))
        for name in list(by_name.values())[:MOST_SUBJECTS]
    )


def _apposition(name: str, goal: str) -> str:
    """As in "Mercury (planet)", "Mercury, the planet" and "the planet Mercury"."""
    name = re.escape(name)
    found = re.search(
        rf"{name} ?[(（]([^)）]{{1,80}})[)）]|{name}, ((?:the|an?) [^,.?]{{1,80}})"
        rf"|\b(the [a-z]{{1,40}}) {name}",
        goal,
    )
    said = "".join(filter(None, found.groups())) if found else ""
    return said if keywords(said) else ""


def _clarifications(
    proposed: Sequence[Clarification], answered: Sequence[Clarification]
) -> tuple[Clarification, ...]:
    by_question = {one.question: one for one in answered}
    for one in proposed:
        fits = max(len(one.question), len(one.assumption)) <= MAX_TOPIC_CHARACTERS
        asks = one.question.endswith(("?", "？")) and keywords(one.question)
        if fits and asks and keywords(one.assumption):
            by_question.setdefault(one.question, one)
    return tuple(by_question.values())[:MAX_CLARIFICATIONS]
