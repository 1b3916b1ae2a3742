"""Reads an entry of a bibliography, in the usual styles."""

import re
import unicodedata
from dataclasses import replace

from engine.works.identifiers import ANY_IDENTIFIER, identified
from engine.works.mentions import SURNAME
from engine.works.values import WRITINGS, Mention, Scheme

_NAME = rf"(?:(?:van|von|de|der) )*({SURNAME})"
_ANOTHER = rf"(?:(?:van|von|de|der) )*(?:{SURNAME})"
_INITIALS = r"(?:[A-Z]\.[ -]?)*[A-Z]\."
_ET_AL = r"(?:,? et al\.?)?"
_AND = r"(?:,? (?:&|and) |, )"
# Each matches an entry's authors. Its group is the first one's surname.
_BYLINES = [
    re.compile(pattern)
    for pattern in (
        rf"{_NAME},? {_INITIALS}(?:{_AND}{_ANOTHER},? {_INITIALS})*{_ET_AL}",  # Lin, A., & Wu, B.
        rf"{_NAME} [A-Z]{{1,3}}\b(?:, {_ANOTHER} [A-Z]{{1,3}}\b)*{_ET_AL}",  # Lin A, Wu B
        rf"{_INITIALS} {_NAME}(?:{_AND}{_INITIALS} {_ANOTHER})*{_ET_AL}",  # A. Lin and B. Wu
        rf"{_NAME}, [A-Z][a-z]+{_ET_AL}(?=[^\"“]{{0,60}}[\"“])",  # Lin, Ada, et al. "
        rf"[A-Z][a-z]+ (?:[A-Z]\. )?{_NAME}(?:[^\d]{{0,300}}?)(?=\. \d{{4}}\. )",  # Ada Lin. 2020.
    )
]
_BEFORE_TITLE = re.compile(r"[ .,:]*(?:\(?\d{4}[a-z]?\)?[ .,:]+)?")
_QUOTED = re.compile(r"[\"“'‘](.+?)[,.]?[\"”'’](?!\w)")
_SENTENCE = re.compile(r"(.+?)(?:(?<!\b[A-Z])(?<!\bvs)\.(?: |$)|[?!](?: |$)| ?\[[A-Z/]+\]|$)")
_YEAR = re.compile(r"(?<![\d:–-])(?:19|20)\d\d(?![\d–-])")
_VOLUME = re.compile(r"\d[,:(] ?\d")


def mention_in_entry(entry: str, link: str) -> Mention | None:
    """Where it has a link, only by an identifier: most pages are in no registry."""
    ids = sorted(identified(f"{entry} {link}"), key=lambda one: one.scheme not in WRITINGS)
    if ids and ids[0].scheme not in WRITINGS:
        return next(iter(identified(link)), None)
    text = re.sub(r"https?://\S+", "", ANY_IDENTIFIER.sub("", unicodedata.normalize("NFKC", entry)))
    described = _described(text.strip())
    if ids:
        return replace(described, scheme=ids[0].scheme, key=ids[0].key)
    return (
        described
        if not link and described.title and described.surnames and described.year
        else None
    )


def _described(text: str) -> Mention:
    byline = next(filter(None, (style.match(text) for style in _BYLINES)), None)
    rest = text[byline.end() :] if byline else text
    if quoted := _QUOTED.search(rest) if not byline else None:
        return Mention(Scheme.TITLE, title=quoted[1], entry=text)
    before = _BEFORE_TITLE.match(rest)
    rest = rest[before.end() :] if before else rest
    found = (_QUOTED.match(rest) or _SENTENCE.match(rest)) if byline else None
    if not byline or not found:
        return Mention(Scheme.TITLE)
    # Some styles give no title, and go straight on to the journal and its volume.
    title = "" if _VOLUME.search(found[1]) else found[1].strip(" ,")
    year = _YEAR.search(text.replace(title, "") if title else text)
    return Mention(
        Scheme.TITLE, "", title, (byline[1],), int(year[0]) if year else None, entry=text
    )
