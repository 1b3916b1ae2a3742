"""A course is in no registry, so it is looked for on its institution's own pages."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import Unreadable
from engine.language import is_chinese
from engine.overlap import overlap
from engine.text.terms import words
from engine.web.bounds import Bounds
from engine.web.metasearch import Metasearch
from engine.web.ports import PageReader
from engine.web.values import Page, Query, Result
from engine.works.values import Finding, Lookup, Mention, Scheme

_SITES: dict[str, list[str]] = tomllib.loads(
    Path(__file__).with_name("institutions.toml").read_text("utf-8")
)
_ACADEMIC = ("edu", "ac.uk", "ac.jp", "ac.in", "ac.kr", "edu.au", "edu.cn", "edu.hk", "edu.sg")
_COURSE = re.compile(
    r"(?<![Oo]f )\b(?:course|MOOC|[Ss]pecialization)s?\b(?! of\b)|课程|门课|公开课"
)
_UNIVERSITY = re.compile(r"University of(?: [A-Z]\w+)+|(?:(?!The )[A-Z]\w+ )+University")
_CODE = re.compile(
    r"(?<![A-Za-z\d.])(?!MIT|CMU)([A-Z]{2,5} ?\d{2,4}[A-Za-z]?|\d{1,2}[.-]S?\d{2,4})(?![\d%])"
)
_BARE_TITLE = re.compile(
    r"\bcourse,? (?:called |titled )?([A-Z]\w+(?: (?:(?:and|for|in|of|to|with) )?[A-Z][a-z]\w*)+)"
)
_PAGES = 4
_PATIENCE = 20.0


def course_in(text: str, titles: Sequence[str]) -> Mention | None:
    if not _COURSE.search(text):
        return None
    known = (name for names in _SITES.values() for name in names)
    named = [n for n in known if re.search(rf"(?<![A-Za-z]){re.escape(n)}(?![A-Za-z])", text)]
    # A platform that is named beside a university is the one that lists the course.
    named.sort(key=lambda name: bool(re.search(r"\.(?:edu|ac)\b", _site(name))))
    institution = next(iter([*named, *_UNIVERSITY.findall(text)]), "")
    title = next((t for t in [*titles, *_BARE_TITLE.findall(text)] if not t[0].islower()), "")
    code = next(
        (code for code in _CODE.findall(text) if _is_beside_cue(code, institution, text)), ""
    )
    if not (title or (code and institution)):
        return None
    return Mention(Scheme.COURSE, code, title, institution=institution)


@dataclass(frozen=True)
class Courses:
    search: Metasearch
    """Over general services alone."""
    reader: PageReader
    blocked: tuple[str, ...] = ()

    def look_up(self, course: Mention) -> Lookup:
        if not course.institution:
            return Lookup(Finding.UNCHECKED, "no institution is named for it")
        if not self.search.services:
            return Lookup(Finding.UNCHECKED, "finding a course needs a general web search")
        site = _site(course.institution)
        bounds = Bounds((site,) if site else _ACADEMIC, self.blocked)
        asked = f"{course.institution} {course.key} {course.title}"
        found = self.search.search(Query(asked, "zh" if is_chinese(asked) else "en", bounds), (), 1)
        if not found.answered:
            return Lookup(Finding.UNCHECKED, next(iter(found.failures.values())))
        read = overlap(lambda _, r: self._read(r, bounds), found.results[:_PAGES], _PAGES)
        pages = [page for page in read if isinstance(page, Page)]
        own = [page for page in pages if site or _holds(page, course.institution)]
        failures = [str(one) for one in read if type(one) is Unreadable]
        return _judged(course, own, failures)

    def _read(self, result: Result, bounds: Bounds) -> Page | Unreadable:
        try:
            return self.reader.read(result.url, bounds, _PATIENCE)
        except Unreadable as problem:
            return problem


def _judged(course: Mention, pages: Sequence[Page], failures: Sequence[str]) -> Lookup:
    who = course.institution
    given = [detail for detail in (course.title, course.key) if detail]
    if whole := [page for page in pages if all(_holds(page, detail) for detail in given)]:
        return Lookup(Finding.FOUND, f"{who}'s own page lists it", whole[0].url)
    if failures:
        return Lookup(Finding.UNCHECKED, f"a page of {who} was not read: {failures[0]}")
    if is_chinese(course.title) and not any(is_chinese(page.document.text) for page in pages):
        return Lookup(Finding.UNCHECKED, f"its title may be a translation of {who}'s own")
    if coded := [page for page in pages if course.key and _holds(page, course.key)]:
        detail = f"{who} lists {course.key} under “{coded[0].document.title}”"
        return Lookup(Finding.DIFFERS, detail, coded[0].url)
    if titled := [page for page in pages if course.title and _holds(page, course.title)]:
        detail = f"{who}'s own page lists it, but not as {course.key}"
        return Lookup(Finding.DIFFERS, detail, titled[0].url)
    return Lookup(Finding.NOT_FOUND, f"a search of {who}'s own pages finds no such course")


def _holds(page: Page, detail: str) -> bool:
    def run_together(text: str) -> str:
        return "".join(words(text.replace("&", " and ")))

    return run_together(detail) in run_together(f"{page.document.title} {page.document.text}")


def _site(institution: str) -> str:
    return next((site for site, names in _SITES.items() if institution in names), "")


def _is_beside_cue(code: str, institution: str, text: str) -> bool:
    """Or "4.95" in "rated 4.95" would be taken for one."""
    before, _, after = text.partition(code)
    cue = rf"(?:course|课程|{re.escape(institution or 'course')}(?:['’]s|的)?)"
    return bool(re.search(rf"{cue} ?\(?$", before) or re.match(r" ?(?:course|课程|is an? )", after))
