"""Ties a task to a named authority, so that it is never an open "what is X"."""

from collections.abc import Sequence

from pydantic import BaseModel

from engine.ask import Hints
from engine.desk import Desk
from engine.evidence.gathering import gather
from engine.evidence.sentences import one_line
from engine.evidence.terms import coverage, keywords
from engine.language import NAMES, is_chinese
from engine.rules.planning.topics import distinct_topics
from engine.values import Anchor, Domain, Question, StepKind
from engine.works.mentions import mentions_in_name
from engine.works.values import Finding

_MAX_NAME = 160
_GENERIC = {"docs", "documentation", "documents", "manual", "official"}
_QUESTION_WORDS = """
are can could did do does how in is should under was were what when where which who why will would
"""


class _Reply(BaseModel):
    authorities: list[str]
    queries: list[str]


class _WebReply(_Reply):
    question_language: str
    authorities_language: str


def anchor(desk: Desk, asked: Question, domain: Domain, subject: str) -> Anchor:
    gather(desk, "authorities", asked.topic, asked)
    hits = desk.search.search("authorities", f"{asked.topic} {asked.goal}", 8)
    titles = list(dict.fromkeys(hit.title for hit in hits))
    reply = _Reply(authorities=[domain.authority_template.format(subject=subject)], queries=[])
    if desk.appetite.discerning:
        reply = _proposal(desk, asked, titles)
    known = " ".join([asked.goal, *(hit.in_context for hit in hits)])
    proposed = [one_line(name) for name in reply.authorities[:2]]
    fallback = (
        "what the web holds on it" if desk.search.reaches_out else "the documents in your library"
    )
    authorities = tuple(name[:_MAX_NAME] for name in proposed if _is_real(desk, name, known)) or (
        f"“{titles[0]}”" if titles else fallback,
    )
    question = domain.anchor_template.format(
        authority=" and ".join(authorities), question=_mid_sentence(asked.topic)
    )
    desk.notebook.think(StepKind.REASONING, question)
    return Anchor(
        authorities, question, distinct_topics(reply.queries, 2), _languages(reply, asked)
    )


def _proposal(desk: Desk, asked: Question, titles: Sequence[str]) -> _Reply:
    hints: Hints = {
        "authorities": {"minItems": 1, "maxItems": 2},
        "queries": {"maxItems": 2},
        "question_language": {"enum": list(NAMES)},
        "authorities_language": {"enum": list(NAMES)},
    }
    prompt, shape = ("authorities", _WebReply) if desk.search.reaches_out else ("anchor", _Reply)
    return desk.ask(prompt, shape, hints, goal=asked.goal, topic=asked.topic, titles=titles)


def _languages(reply: _Reply, asked: Question) -> tuple[str, ...]:
    if not isinstance(reply, _WebReply):
        return ()
    own = "zh" if is_chinese(asked.topic) else reply.question_language
    own = own if own in NAMES and (own != "zh" or is_chinese(asked.topic)) else "en"
    return tuple(code for code in dict.fromkeys([own, reply.authorities_language]) if code in NAMES)


def _is_real(desk: Desk, name: str, known: str) -> bool:
    """A work is real if a registry lists it. Any other authority must be named in what is known."""
    lookups = [desk.catalogue.look_up(mention) for mention in mentions_in_name(name)]
    if flaws := [lookup.detail for lookup in lookups if lookup.undermines]:
        desk.notebook.gap(f"The authority {name} was set aside: {flaws[0]}.")
        return False
    if any(lookup.finding is not Finding.UNCHECKED for lookup in lookups) or _is_named(name, known):
        return True
    if desk.appetite.discerning:
        desk.notebook.think(
            StepKind.OBSERVATION, f"No source names the authority {name[:_MAX_NAME]}."
        )
    return False


def _is_named(name: str, known: str) -> bool:
    telling = " ".join(word for word in keywords(name) if word not in _GENERIC)
    return "://" not in name and coverage(telling, known) >= 0.5


def _mid_sentence(topic: str) -> str:
    is_plain_word = topic.partition(" ")[0].lower() in _QUESTION_WORDS.split()
    return topic[0].lower() + topic[1:] if is_plain_word else topic
