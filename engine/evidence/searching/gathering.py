"""Prepares a search for passages: translates its query and, where it may, fetches web pages."""

from collections.abc import Sequence

from pydantic import BaseModel

from engine.desk import Desk
from engine.errors import BadReply
from engine.language import NAMES, is_chinese
from engine.overlap import SEARCHES_AT_ONCE, overlap
from engine.text.sentences import one_line
from engine.text.terms import coverage, keywords
from engine.values import Claim, Question


class _Translated(BaseModel):
    query: str


def gather(
    desk: Desk, position: str, query: str, question: Question, sites: Sequence[str] = ()
) -> list[str]:
    """Returns the query's translations, which find passages in the other languages."""
    own, *others = question.anchor.languages or (desk.ask.language or "en",)
    if desk.search.reaches_out:
        query = " ".join([*(name for name in question.context if coverage(name, query) < 1), query])
    if is_chinese(query) or (own == "zh" and query.isascii()):
        own = "zh" if is_chinese(query) else "en"
    translations = {
        language: translated
        for language in others
        if language != own and (translated := _translated(desk, position, query, language))
    }
    overlap(
        lambda _, asked: desk.search.gather(f"{position}/web", asked[1], asked[0], sites),
        {own: query, **translations}.items() if desk.search.reaches_out else (),
        SEARCHES_AT_ONCE,
    )
    return list(translations.values())


def gather_on_claims(
    desk: Desk, position: str, question: Question, claims: Sequence[Claim]
) -> None:
    overlap(
        lambda number, claim: gather(desk, f"{position}/{number}", claim.text, question),
        claims[: desk.appetite.claims_searched * desk.search.reaches_out],
        SEARCHES_AT_ONCE,
    )


def _translated(desk: Desk, position: str, query: str, language: str) -> str:
    into = NAMES.get(language, language)
    try:
        reply = desk.ask(f"translate/{position}", _Translated, query=query, into=into)
    except BadReply as failure:
        desk.notebook.gap(f"“{query}” was not searched for in {into}. {failure}")
        return ""
    return one_line(reply.query) if keywords(reply.query) else ""
