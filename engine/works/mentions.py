"""Finds the works that a sentence names, with the details that it gives of them.

It errs towards finding less, since a detail that is misread would dispute a true claim. So a name
or a year counts only where the grammar ties it to the work. In the patterns, § stands for the
work's title and ¤ for its identifier.
"""

import re
import unicodedata
from dataclasses import replace

from engine.text.terms import keywords
from engine.works.courses import course_in
from engine.works.identifiers import ANY_IDENTIFIER, identified
from engine.works.values import WRITINGS, Mention, Scheme

SURNAME = r"[A-Z][a-zß-ž]+(?:[-'’]?[A-Z][a-zß-ž]+)*|O['’][A-Z][a-z]+"

_QUOTED = re.compile(
    r"[\"“]([^\"“”]{4,250}?)[,.]?[\"”]|《([^《》]{2,250})》|\*([A-Z][^*]{4,250})\*"
    r"|(?<!\w)['‘]([A-Z][^'‘’]{4,250}?)[,.]?['’](?!\w)"
)
_CAPITALISED = r"[A-Z][\w'’-]*"
# Without quotation marks, only its author or its year shows where a title ends.
_BARE_TITLE = re.compile(
    rf"\b(?:paper|(?:text)?book),? (?:titled |called )?({_CAPITALISED}"
    rf"(?::? (?:(?:a|an|and|are|for|in|is|of|on|the|to|with) )*{_CAPITALISED})+)(?=,? by [A-Z]| \()"
)
_NOT_A_WORK = re.compile(
    r"\b(?:blog|chapter|documentation|magazine|manual|news(?:paper)?"
    r"|section|white ?paper|Wikipedia)\b"
)
_PAPER, _BOOK = "paper|preprint|论文", "(?:text)?book|monograph|一书|著作|教材|本书|书籍"
_NOUN = rf"(?:{_PAPER}|{_BOOK}|article|study)"
_NAMED = (
    rf"(?:(?:the|their|his|her|an?) )?(?:(\d{{4}}) )?(?:[a-z-]+ )?{_NOUN}(?:,? (?:called|titled))?"
)
_WORK = r"[§¤][§¤(), ]*?"
_GROUP = rf"({SURNAME})(?:,? (?:et al\.?|and colleagues)| (?:and|&) ({SURNAME})(?=,? \(?\d{{4}}))"
_DATED = r"(?:,? \(?(\d{4})[a-z]?\)?)?"
_TELLS = r"(?:demonstrated?|described?|found|introduced?|presented|proposed?|reported|show(?:ed)?)"
_PERSON = rf"(?:(?:[A-Z]\.|{SURNAME}|van|von|de|der) ){{1,3}}(?!Jr|Sr)({SURNAME})"
_CALLED_ONE = (
    rf"(?:(?:is|was) an? (?:(\d{{4}}) )?(?:[a-z-]+ ){{0,3}}"
    rf"|是一[本篇].{{0,12}}?|这[本篇])?{_NOUN}"
)
# Each group is a surname or a year.
_CREDITS = [
    re.compile(pattern)
    for pattern in (
        rf"{_GROUP}{_DATED}(?:['’]s)?[,:]? (?:(?:authored|published|wrote) )?"
        rf"(?:{_NAMED},? )?\(?[§¤]",
        rf"{_GROUP}{_DATED} {_TELLS} [^,;§¤]*?(?:in (?:{_NAMED},? )?[§¤]|\(¤)",
        rf"(?<![A-Za-z])({SURNAME}) ?等人?(?:于(\d{{4}})年)?"
        r"(?:在|发表的?|撰写的?)(?:论文)?[§¤]",
        rf"{_NAMED},? \(?[§¤]",
        rf"{_WORK}(?:{_CALLED_ONE} )?(?:(?:was )?written )?by "
        rf"(?:{_GROUP}|{_PERSON}(?: and {_PERSON})?)"
        rf"(?!['’\w]|(?: [A-Z]\w+)){_DATED}",
        rf"{_WORK}(?:\((\d{{4}})\)|(?:was )?published in (\d{{4}})|{_CALLED_ONE})",
    )
]
_IS_WORK = re.compile(rf"(?:{_PAPER}|{_BOOK})(?:,? (?:called|titled))?[,:]? ?§|§,? ?{_CALLED_ONE}")
_IS_IDENTIFIED = re.compile(r"§[ ,(]*(?:has (?:the )?|with |的)?¤")
_BODIES = """
AI Brain Bureau Commission Company Foundation Group Inc Institute Lab Labs Media Press Research
Researchers Team University
"""
_ACTIVE = re.compile(
    r"\bis (?:still )?(?:(?:actively )?maintained|actively developed|under active)"
    r"|仍在?(?:积极)?维护"
)
_MOST = 5


def mentions_in(sentence: str, is_name: bool = False) -> list[Mention]:
    """In a name, such as an authority's, a title needs no word like "book" to be one."""
    text = unicodedata.normalize("NFKC", sentence)
    if course := course_in(text, _titles(text)):
        return [course]
    ids = identified(sentence)
    writings = [one for one in ids if one.scheme in WRITINGS]
    software = [
        replace(one, called_active=one.scheme is Scheme.REPOSITORY and bool(_ACTIVE.search(text)))
        for one in ids
        if one not in writings
    ]
    titles = [title for title in _titles(text) if _is_title(title, text, is_name)]
    if len(titles) > 1 or len({one.scheme for one in writings}) < len(writings):
        # There is no telling which detail goes with which work.
        return [*(writings or [Mention(_scheme(text), title=t) for t in titles]), *software][:_MOST]
    title = "".join(titles)
    surnames, year = _credited(_outline(text, title), is_name)
    works = writings or [Mention(_scheme(text))] * len(titles)
    return [*(replace(w, title=title, surnames=surnames, year=year) for w in works), *software][
        :_MOST
    ]


def _titles(text: str) -> list[str]:
    quoted = ["".join(groups) for groups in _QUOTED.findall(text)]
    return list(dict.fromkeys(quoted or _BARE_TITLE.findall(text)))


def _outline(text: str, title: str) -> str:
    if title:
        text = re.sub(rf"[\"“《'‘*]?{re.escape(title)}(?:[,.]?[\"”》'’*])?", "§", text)
    return ANY_IDENTIFIER.sub("¤", text)


def _is_title(title: str, text: str, is_name: bool) -> bool:
    """Most of what stands in quotation marks is a term, or something that was said."""
    outline = _outline(text, title)
    if not keywords(title) or title[0].islower() or _NOT_A_WORK.search(outline):
        return False
    if _IS_WORK.search(outline) or _IS_IDENTIFIED.search(outline):
        return True
    surnames, year = _credited(outline.replace("¤", ""), is_name)
    return bool(surnames and (year or is_name or re.search(_NOUN, outline)))


def _credited(outline: str, is_name: bool) -> tuple[tuple[str, ...], int | None]:
    found = [pattern.search(outline) for pattern in _CREDITS]
    found += [re.match(rf"{_PERSON}['’]s §", outline)] * is_name
    details = dict.fromkeys(detail for one in found if one for detail in one.groups() if detail)
    years = [int(detail) for detail in details if detail.isdecimal()]
    names = tuple(detail for detail in details if not detail.isdecimal())
    is_body = any(name in _BODIES.split() for name in names)
    return () if is_body else names, years[0] if len(years) == 1 else None


def _scheme(text: str) -> Scheme:
    is_paper, is_book = (
        bool(re.search(rf"(?<![a-z])(?:{cue})(?![a-z])", text)) for cue in (_PAPER, _BOOK)
    )
    return Scheme.TITLE if is_paper == is_book else Scheme.PAPER if is_paper else Scheme.BOOK
