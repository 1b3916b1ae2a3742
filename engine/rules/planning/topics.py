"""Which sub-questions a goal gets, and what each is after."""

import re
from collections.abc import Iterable, Sequence

from engine.plans import MAX_TASKS, MAX_TOPIC_CHARACTERS, Need, Remit, SubQuestion
from engine.rules.planning import say
from engine.rules.planning.clauses import own_questions
from engine.rules.queries import subject_phrase
from engine.text import numbers
from engine.text.sentences import one_line
from engine.text.terms import coverage, keywords, terms
from engine.values import Depth, Level

FEWEST_TASKS = {Depth.QUICK: 2, Depth.BALANCED: 5, Depth.COMPREHENSIVE: 8}

_TEMPLATES = 8
_SAME = 0.75
_ABOUT_CHARACTERS = 120
_CONCLUDING = re.compile(
    r"\b(?:which (?:[\w-]+ ){0,4}(?:should|to) (?:[\w-]+ ){0,8}?(?:choose|pick|adopt)"
    r"|which (?:one )?(?:is|would be) (?:the )?(?:better|best)"
    r"(?=\W*$|,| (?:choice|fit|for|option|overall)\b)|(?:do|would) you recommend"
    r"|(?:our|your) (?:final|overall) (?:choice|recommendation|verdict)"
    r"|(?:the above|these) findings|based on the (?:above|findings))\b"
    r"|^recommend\b|^what is the (?:final|overall) recommendation"
    r"|^should (?:I|we) (?:adopt|choose|pick|use) [^,?]+ or\b"
    r"|应该?选择?哪|推荐哪|哪(?:个|种|一个)更(?:好|合适|适合)|综合(?:以上|上述)|最终建议",
    re.IGNORECASE,
)
_COMPARING = re.compile(
    r"\b(?:compar(?:e[sd]?|ison)|versus|vs|overall|against)\b|对比|比较|相比|如何|[和与]",
    re.IGNORECASE,
)
_NEEDS = {
    Need.OPEN: r"\b(?:best (?:ways?|approach)|how should|future|outlook)\b|前景|趋势|最佳|应该如何",
    Need.VIEWS: r"\b(?:experiences?|in practice|opinions?|practitioners?|(?:people|users) "
    r"(?:say|think|report))\b|经验|口碑|评价|看法|实践中",
    Need.DATA: r"\b(?:benchmarks?|figures|market share|pric(?:es|ing)|revenues?|statistics)\b"
    r"|数据(?!库|结构)|价格|收入|份额|统计",
}


def distinct_topics(proposed: Iterable[str], most: int) -> tuple[str, ...]:
    by_text: dict[str, str] = {}
    for topic in proposed:
        if keywords(topic := one_line(topic)[:MAX_TOPIC_CHARACTERS].strip()):
            by_text.setdefault(wording(topic), topic)
    return tuple(by_text.values())[:most]


def wording(topic: str) -> str:
    """The same for duplicates. One small word, such as "not", makes another question."""
    return topic.casefold().rstrip("?？ ")


def topics_for(
    goal: str, subject: str, proposed: Sequence[str], most: int, trusted: bool
) -> tuple[str, ...]:
    """Never empty. The user's own clauses come before a proposal that is useless or not trusted."""
    own = own_questions(goal, subject, proposed)
    if not trusted:
        # A small model's question that hardly shares a word with the goal is noise, not breadth.
        related = [topic for topic in proposed if len(terms(topic) & terms(goal)) > 1]
        # It also takes today's year for one that was asked about.
        related = [topic for topic in related if numbers.stated(topic) <= numbers.possible(goal)]
        further = [
            t for t in related if not any(coverage(t, f"{o} {subject}") >= _SAME for o in own)
        ]
        proposed = [*own, *further] if len(own) > 1 else related
    elif not terms(" ".join(proposed)) & terms(goal):
        proposed = [*own, *proposed]  # or the goal itself might never be researched
    return (
        distinct_topics(proposed, most)
        or distinct_topics(own, most)
        or (one_line(goal)[:MAX_TOPIC_CHARACTERS],)
    )


def is_report_work(topic: str, names: Sequence[str]) -> bool:
    """A choice, or a comparison as a whole. One on a named aspect is research like any other."""
    if _CONCLUDING.search(topic):
        return True
    rest = topic.casefold()
    for name in names:
        rest = rest.replace(name.casefold(), " ")
    compares = sum(name.casefold() in topic.casefold() for name in names) > 1
    return compares and bool(_COMPARING.search(rest)) and not keywords(_COMPARING.sub(" ", rest))


def sub_questions(
    topics: Sequence[str], goal: str, names: Sequence[str], remit: Remit
) -> list[SubQuestion]:
    """As many as the depth promises: templates make up for what is missing or is not a task."""
    kept = [
        topic for topic in distinct_topics(topics, MAX_TASKS) if not is_report_work(topic, names)
    ]
    # What a choice or a comparison needs is the facts on each side.
    sides = names if len(kept) < len(topics) else ()
    unasked = [name for name in sides if not any(coverage(name, topic) == 1 for topic in kept)]
    spare = [say(remit.language, "about_each", about=name) for name in (*unasked, *sides)]
    for about in (_about(goal, names, remit.language), "…"):
        spare += [say(remit.language, f"topic_{n}", about=about) for n in range(1, _TEMPLATES + 1)]
    usable = [*kept, *(topic for topic in spare if not is_report_work(topic, names))]
    count = max(min(len(kept) + len(unasked), MAX_TASKS), FEWEST_TASKS[remit.depth])
    return [sub_question(topic, remit.depth) for topic in distinct_topics(usable, count)]


def sub_question(topic: str, depth: Depth, need: Need | None = None) -> SubQuestion:
    cued = (need for need, cues in _NEEDS.items() if re.search(cues, topic, re.IGNORECASE))
    need = need or next(cued, Need.FACTS)
    return SubQuestion(topic=topic, need=need, target=_target(need, depth))


def _target(need: Need, depth: Depth) -> Level:
    if depth is Depth.QUICK or need is Need.VIEWS:  # one person's experience is theirs to tell
        return Level.SUPPORTED
    is_checkable = depth is Depth.COMPREHENSIVE and need is not Need.OPEN
    return Level.VERIFIED if is_checkable else Level.CORROBORATED


def _about(goal: str, names: Sequence[str], language: str) -> str:
    first = next(iter(own_questions(goal, "")), goal)
    phrase = subject_phrase(first).strip("？。")
    if not phrase or len(phrase) > _ABOUT_CHARACTERS or _CONCLUDING.search(first):
        return say(language, "comma").join(names)[:_ABOUT_CHARACTERS]
    return phrase
