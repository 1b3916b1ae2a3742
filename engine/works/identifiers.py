"""Finds the identifiers of works in a text."""

import re
import sys
from collections.abc import Iterator
from urllib.parse import unquote

from engine.sources.readers.metadata import DOI
from engine.works.values import Mention, Scheme

_ARXIV = re.compile(
    r"(?:arxiv\.org/(?:abs|pdf)/|arXiv(?: preprint| ID| paper)?[:：. ] ?(?:arXiv: ?)?)"
    r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})",
    re.IGNORECASE,
)
_ISBN = re.compile(
    r"ISBN(?:-?1[03])?(?: is| of|号|为|是)?[:： ]*((?:97[89][ -]?)?(?:\d[ -]?){9}[\dX])(?!-?\d)",
    re.IGNORECASE,
)
_REPOSITORY = r"([A-Za-z\d][A-Za-z\d-]*/[A-Za-z\d_.-]*[A-Za-z\d_])"
_REPOSITORIES = (
    rf"(?<![.\w])(?:www\.)?github\.com/{_REPOSITORY}",
    rf"GitHub (?:repo(?:sitory)?|project|仓库|项目) ?[`“\"]?{_REPOSITORY}",
    rf"(?<![\w/.]){_REPOSITORY}[`”\"]? (?:repo(?:sitory)? |project )on GitHub",
)
_NOT_OWNERS = """
owner user username about advisories apps collections features marketplace orgs settings
sponsors topics
"""
_PACKAGE = (
    r"[`“\"']?((?:@[a-z\d-]+/)?[A-Za-z][A-Za-z\d_.-]*[A-Za-z\d])[`”\"']?"
    r"(?:(?:==|@| v?| version )(\d+\.\d+\.\d+))?"
)
_ENDS_COMMAND = r"(?=[.,;)]?(?:`|$)|[.,;)] | (?:and|before|first|in|on|to)\b| ?[^\x00-\x7f])"
_PACKAGES = {
    scheme: (
        rf"{site}/{_PACKAGE}",
        rf"{command} (?:-[gDU] |--[a-z-]+ )*{_PACKAGE}{_ENDS_COMMAND}",
        rf"(?:[Tt]he {index} package (?:called |named )?|{index} ?包 ?){_PACKAGE}",
        *[rf"[Tt]he Python package (?:called |named )?(?![A-Z]){_PACKAGE}"] * (index == "PyPI"),
        rf"^{_PACKAGE} is (?:(?:available|published) on {index}|an? {index} package)",
    )
    for scheme, index, site, command in (
        (Scheme.PYPI, "PyPI", r"pypi\.org/project", "pip3? install"),
        (Scheme.NPM, "npm", r"npmjs\.com/package", "npm (?:install|i)"),
    )
}
_NO_NAME = re.compile(
    r"ecosystem|for|format|has|index|installer|is|it|manage\w+|name|of|registry|that|this|was|\w+ed",
    re.IGNORECASE,
)
# Then a package that is missing bears the sentence out.
_TAKEN_DOWN = re.compile(r"\b(?:deleted|malicious|removed|typosquat|unpublished)|下架|删除|恶意")
ANY_IDENTIFIER = re.compile(
    rf"(?:(?:https?://)?(?:dx\.)?doi\.org/|DOI(?: is|是|为)?[:： ]*)?{DOI.pattern}"
    rf"|(?:https?://)?{_ARXIV.pattern}(?:v\d+)?|{_ISBN.pattern}",
    re.IGNORECASE,
)


def identified(text: str) -> list[Mention]:
    found = [
        *(Mention(Scheme.ARXIV, number) for number in _ARXIV.findall(text)),
        *(Mention(Scheme.DOI, doi) for doi in _dois(text)),
        *(Mention(Scheme.ISBN, re.sub("[ -]", "", n).upper()) for n in _ISBN.findall(text)),
        *_repositories(text),
        *(() if _TAKEN_DOWN.search(text) else _packages(text)),
    ]
    return list(dict.fromkeys(found))


def is_valid_isbn(isbn: str) -> bool:
    digits = [10 if digit == "X" else int(digit) for digit in isbn]
    if len(digits) == 10:
        return sum(digit * (10 - place) for place, digit in enumerate(digits)) % 11 == 0
    return (
        "X" not in isbn and sum(d * (1 + place % 2 * 2) for place, d in enumerate(digits)) % 10 == 0
    )


def _dois(text: str) -> Iterator[str]:
    # In any other address, what looks like a DOI has a file's name or a view's after it.
    outside_links = re.sub(r"https?://(?!(?:dx\.)?doi\.org/)\S+", " ", text)
    for doi in DOI.findall(unquote(outside_links)):
        while doi.count(")") > doi.count("("):
            doi = doi.rpartition(")")[0].rstrip(".,;")
        if not doi.lower().startswith("10.48550/arxiv."):  # that is found as an arXiv number
            yield doi.lower()


def _repositories(text: str) -> Iterator[Mention]:
    for name in (name for pattern in _REPOSITORIES for name in re.findall(pattern, text)):
        if name.partition("/")[0].lower() not in _NOT_OWNERS.split():
            yield Mention(Scheme.REPOSITORY, name.removesuffix(".git"))


def _packages(text: str) -> Iterator[Mention]:
    for scheme, patterns in _PACKAGES.items():
        for found in (found for pattern in patterns for found in re.finditer(pattern, text)):
            name, version = found.groups("")
            if scheme is Scheme.PYPI and name.partition(".")[0] in sys.stdlib_module_names:
                continue
            if re.search(r"[`“\"']|\.(?:com|org)/", found[0]) or not _NO_NAME.fullmatch(name):
                yield Mention(scheme, name, version=version)
