"""Finds the works that a sentence or an entry of a bibliography names, with the details given.

It errs towards finding less: a detail that is misread would dispute a true claim.
"""

import re
import unicodedata
from dataclasses import replace

from engine.evidence.terms import keywords
from engine.works.courses import course_in
from engine.works.identifiers import identified
from engine.works.values import Mention, Scheme

_QUOTED = re.compile(
    r"[\"“]([^\"“”]{4,250}?)[,.]?[\"”]|《([^《》]{2,250})》"
    r"|(?<!\w)['‘]([A-Z][^'‘’]{4,250}?)[,.]?['’](?!\w)"
)
_PAPER = r"papers?|articles?|preprints?|study|论文"
_BOOK = r"(?:text)?books?|monograph|一书|著作|教材|本书|书籍"
# What stands before a title, and what after one.
_INTRODUCES = re.compile(
    rf"(?:(?:{_PAPER}|{_BOOK})(?: by [^\"“]{{3,60}})?(?:,? (?:called|titled))?"
    r"|\(\d{4}\)|et al\.?)[,:]?$"
)
_CALLS_IT_ONE = re.compile(
    rf"(?:(?:is|was) an? (?:[\w-]+ ){{0,3}}|是一[本篇].{{0,12}}?|这[本篇])?(?:{_PAPER}|{_BOOK})"
)
_CREDITS = re.compile(r"by [A-Z]|was (?:written|published)|\(")
_IDENTIFIES = re.compile(r"(?:\(|has |with |的 ?)?(?:the )?(?:doi|arxiv|isbn)", re.IGNORECASE)
_CAPITALISED = r"[A-Z][\w'’-]*"
_SMALL = "(?:a|an|and|for|of|on|the|to|with)"
_BARE_TITLE = re.compile(
    rf"\b(?:paper|(?:text)?book),? (?:titled |called )?"
    rf"({_CAPITALISED}(?::? (?:{_SMALL} )*{_CAPITALISED})+)"
)
_NOT_A_WORK = re.compile(
    r"\b(?:blog|chapter|documentation|magazine|manual|news(?:paper)?"
    r"|section|white ?paper|Wikipedia)\b"
)
_SURNAME = r"[A-Z][^\W\d_]+(?:[-'’][^\W\d_]+)*"
_PERSON = rf"(?:(?:[A-Z]\.|{_SURNAME}|van|von|de|der) ){{1,3}}({_SURNAME})"
_AUTHORS = (
    re.compile(rf"({_SURNAME}),? (?:et al\b|and colleagues|等人)"),
    re.compile(rf"({_SURNAME}) (?:and|&) ({_SURNAME}),? \((?:19|20)\d\d\)"),
    re.compile(rf"(?<!published )(?<!cited )(?<!reviewed )\bby {_PERSON}(?: and {_PERSON})?"),
)
_YEAR = re.compile(
    r"\((\d{4})[a-z]?\)|et al\.?,? (\d{4})\b|\b(\d{4}) (?:paper|article|study|(?:text)?book)"
    r"|\bpublished (?:\w+ ){0,5}?in (\d{4})\b|(\d{4}) ?年(?:发表|出版)|(?:发表|出版)于 ?(\d{4})"
)
_ACTIVE = re.compile(r"(?<!not )(?<!longer )\b(?:actively|is (?:still )?maintained)\b|积极维护")
_LINK = re.compile(r"https?://\S+|\b(?:doi|arXiv|ISBN)\b.*", re.IGNORECASE)
# "Lee, A., & Wu, B. (2020). Title. Journal" and "Lee A, Wu B. Title. Journal. 2020"
_ENTRIES = (
    re.compile(rf"({_SURNAME}), [A-Z]\..*?\(\d{{4}}[a-z]?\)[.,]? (.+?)(?:[.?!](?: |$)|$)"),
    re.compile(rf"({_SURNAME}) [A-Z]{{1,2}}(?:, [^.]+)?\. (.+?)[.?!](?: |$)"),
)
_FIRST_AUTHOR = re.compile(rf"(?:[A-Z]\. ?)+({_SURNAME})|({_SURNAME}), [A-Z]")
_MOST = 5


def mentions_in(sentence: str) -> list[Mention]:
    text = unicodedata.normalize("NFKC", sentence)
    if course := course_in(text, _titles(text)):
        return [course]
    ids = [
        replace(one, called_active=one.scheme is Scheme.REPOSITORY and bool(_ACTIVE.search(text)))
        for one in identified(sentence)
    ]
    writings = [one for one in ids if one.scheme in (Scheme.DOI, Scheme.ARXIV, Scheme.ISBN)]
    software = [one for one in ids if one not in writings]
    titles = [title for title in _titles(text) if _is_title(title, text, bool(writings))]
    if len(titles) > 1 or len({one.scheme for one in writings}) < len(writings):
        # There is no telling which detail goes with which work.
        return [*(writings or [Mention(_scheme(text), title=t) for t in titles]), *software][:_MOST]
    works = writings or [Mention(_scheme(text))] * len(titles)
    return [*(_detailed(work, "".join(titles), text) for work in works), *software][:_MOST]


def mentions_in_name(authority: str) -> list[Mention]:
    """In a name, a title with an author needs no word such as "book" to be one."""
    if mentions := mentions_in(authority):
        return mentions
    titles, owner = _titles(authority), re.match(rf"{_PERSON}['’]s ", authority)
    if len(titles) != 1 or _NOT_A_WORK.search(authority):
        return []
    work = _detailed(Mention(_scheme(authority)), titles[0], authority)
    work = replace(work, surnames=work.surnames or (owner.groups() if owner else ()))
    return [work] if work.surnames else []


def mention_in_entry(entry: str, link: str) -> Mention | None:
    """Where it has a link, only by an identifier: most pages are in no registry."""
    ids = identified(f"{entry} {link}")
    text = _LINK.sub("", unicodedata.normalize("NFKC", entry)).strip()
    if ids and ids[0].scheme in (Scheme.REPOSITORY, Scheme.PYPI, Scheme.NPM):
        return ids[0]
    styled = next(filter(None, (style.match(text) for style in _ENTRIES)), None)
    title = next(iter(_titles(text)), styled[2] if styled else "")
    first = styled or _FIRST_AUTHOR.match(text)
    surnames = (first[1] or first[2],) if first else _surnames(text.replace(title, ""))
    years = re.findall(r"(?<![\d:–-])(?:19|20)\d\d(?![\d–-])", text.replace(title, ""))
    year = int(years[0]) if years else None
    if ids:
        return replace(ids[0], title=title, surnames=surnames, year=year if surnames else None)
    if link or not (title and surnames and year):
        return None
    return Mention(Scheme.TITLE, "", title, surnames, year)


def _titles(text: str) -> list[str]:
    quoted = ["".join(groups) for groups in _QUOTED.findall(text)]
    return list(dict.fromkeys(quoted or _BARE_TITLE.findall(text)))


def _is_title(title: str, text: str, has_identifier: bool) -> bool:
    """Most of what stands in quotation marks is a term, or something that was said."""
    before, _, after = text.partition(title)
    if not keywords(title) or title[0].islower() or _NOT_A_WORK.search(f"{before} {after}"):
        return False
    before, after = before.rstrip(" \"“《'‘"), after.lstrip(" ,.\"”》'’")
    return bool(
        _INTRODUCES.search(before)
        or _CALLS_IT_ONE.match(after)
        or (_CREDITS.match(after) and _surnames(f"{before} {after}"))
        or (has_identifier and _IDENTIFIES.match(after))
    )


def _scheme(text: str) -> Scheme:
    is_paper, is_book = (
        bool(re.search(rf"(?<![a-z])(?:{cue})(?![a-z])", text)) for cue in (_PAPER, _BOOK)
    )
    return Scheme.TITLE if is_paper == is_book else Scheme.PAPER if is_paper else Scheme.BOOK


def _detailed(work: Mention, title: str, text: str) -> Mention:
    rest = text.replace(title, "") if title else text
    years = {int("".join(groups)) for groups in _YEAR.findall(rest)}
    year = years.pop() if len(years) == 1 else None
    return replace(work, title=title, surnames=_surnames(rest), year=year)


def _surnames(text: str) -> tuple[str, ...]:
    """Empty where several groups are named, any of which may be the authors."""
    for pattern in _AUTHORS:
        if found := list(pattern.finditer(text)):
            return tuple(filter(None, found[0].groups())) if len(found) == 1 else ()
    return ()
