"""Sharpens the goal: its sub-questions, its subjects, and what the user has said or left open."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel

from engine.ask import Hints
from engine.deliverables.kinds import DEFAULT, KINDS, OUTLINE, kind_cued
from engine.deliverables.wishes import outline_in
from engine.desk import Desk
from engine.errors import BadReply
from engine.figures.ratios import ratios_asked
from engine.overlap import overlap
from engine.plans import (
    MAX_CLARIFICATIONS,
    MAX_TOPIC_CHARACTERS,
    Brief,
    Clarification,
    Earlier,
    Remit,
    Subject,
    SubQuestion,
)
from engine.rules.planning import briefing, say
from engine.rules.planning.clauses import own_questions
from engine.rules.planning.topics import (
    FEWEST_TASKS,
    distinct_topics,
    is_report_work,
    sub_questions,
    topics_for,
)
from engine.text.sentences import one_line
from engine.values import Depth, StepKind

_MOST_LINES = 5
_SPARE = 3


class _Questions(BaseModel):
    questions: list[str]
    product_or_organisation: str


class _Subject(BaseModel):
    name: str
    what_it_is: str
    namesakes: list[str]


class _Unclear(BaseModel):
    question: str
    assumption: str


class _Scope(BaseModel):
    question: str
    subjects: list[_Subject]
    in_scope: list[str]
    out_of_scope: list[str]
    givens: list[str]
    criteria: list[str]
    unclear: list[_Unclear]
    deliverable: str = DEFAULT


def brief(desk: Desk, goal: str, remit: Remit, earlier: Earlier) -> tuple[Brief, list[SubQuestion]]:
    calls: list[Callable[[], _Questions | Brief]] = [
        lambda: _questions(desk, goal, remit, earlier),
        lambda: _scope(desk, goal, earlier),
    ]
    asked, scope = overlap(lambda _, call: call(), calls, desk.appetite.calls_at_once)
    assert isinstance(asked, _Questions) and isinstance(scope, Brief)
    said = [earlier.feedback, *(one.answer for one in earlier.answered)]
    authority = one_line(asked.product_or_organisation)[: briefing.MAX_NAME_CHARACTERS]
    trusted = desk.appetite.discerning or any(said)  # what a person says may change the subject
    count = desk.appetite.tasks[remit.depth]
    topics = topics_for(goal, authority, asked.questions, count, trusted)
    result = briefing.completed(
        scope.but(authority=authority),
        goal,
        " ".join([goal, *said]),
        topics,
        earlier.answered,
        remit.language,
    )
    words = desk.appetite.words[remit.depth]
    result = briefing.commissioned(result, goal, scope.deliverable, words, remit.language)
    result = briefing.with_edits(result, earlier.edited) if earlier.edited else result
    if not trusted and (needed := briefing.needed_topics(result, count, remit.language)):
        topics = (*needed, *(say(remit.language, "about_each", about=n) for n in result.names))
    if ratios_asked(goal) and not any(map(ratios_asked, topics[:count])):
        topics = (*filter(ratios_asked, own_questions(goal, authority)), *topics)
    tasks = sub_questions(topics, goal, result.names, remit)[:count]
    for topic in (topic for topic in topics if is_report_work(topic, result.names)):
        desk.notebook.think(StepKind.REASONING, f"This is left to the report: {topic}")
    desk.notebook.think(
        StepKind.REASONING, f"The goal splits into: {' '.join(task.topic for task in tasks)}"
    )
    return result, tasks


def _questions(desk: Desk, goal: str, remit: Remit, earlier: Earlier) -> _Questions:
    def ask(position: str, have: Sequence[str]) -> _Questions:
        count = desk.appetite.tasks[remit.depth] - len(have)
        if not desk.appetite.discerning and remit.depth is not Depth.QUICK:
            count += _SPARE  # some of a small model's questions only repeat the goal's own
        hints: Hints = {
            "questions": {"minItems": count, "maxItems": count},
            "questions[]": {"maxLength": MAX_TOPIC_CHARACTERS},
            "product_or_organisation": {"maxLength": briefing.MAX_NAME_CHARACTERS},
        }
        return desk.ask(
            position,
            _Questions,
            hints,
            goal=goal,
            count=count,
            earlier=earlier,
            have=have,
            anti_patterns=desk.domain.anti_patterns,
            research=KINDS[OUTLINE if outline_in(goal) else kind_cued(goal)].research,
        )

    reply, fewest = ask("brief", ()), FEWEST_TASKS[remit.depth]
    have = distinct_topics(reply.questions, fewest)
    if desk.appetite.discerning and len(have) < fewest:
        reply.questions += ask("brief/again", have).questions
    return reply


def _scope(desk: Desk, goal: str, earlier: Earlier) -> Brief:
    plain = briefing.from_goal(goal, desk.ask.today, desk.ask.language)
    if not desk.appetite.discerning:
        return plain
    lists = ("namesakes", "in_scope", "out_of_scope", "givens", "criteria")
    hints: Hints = {
        **{name: {"maxItems": _MOST_LINES} for name in lists},
        "subjects": {"minItems": 1, "maxItems": briefing.MOST_SUBJECTS},
        "unclear": {"maxItems": MAX_CLARIFICATIONS},
        "deliverable": {"enum": [name for name in reversed(KINDS) if name != OUTLINE]},
    }
    try:
        reply = desk.ask("scope", _Scope, hints, goal=goal, earlier=earlier)
    except BadReply as failure:
        desk.notebook.think(StepKind.OBSERVATION, f"The scope is read from the goal. {failure}")
        return plain
    return Brief(
        question=reply.question,
        subjects=tuple(
            Subject(name=one.name, distinction=one.what_it_is, namesakes=tuple(one.namesakes))
            for one in reply.subjects
        ),
        in_scope=tuple(reply.in_scope),
        out_of_scope=tuple(reply.out_of_scope) or plain.out_of_scope,
        givens=tuple(reply.givens) or plain.givens,
        criteria=tuple(reply.criteria) or plain.criteria,
        clarifications=tuple(Clarification(**one.model_dump()) for one in reply.unclear),
        deliverable=reply.deliverable,
    )
