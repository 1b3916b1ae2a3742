"""Finds the identifiers of works in a text."""

import re
import sys
from collections.abc import Iterator
from urllib.parse import unquote

from engine.evidence.documents.metadata import DOI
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
_NOT_OWNERS = "about advisories apps collections features marketplace orgs settings sponsors topics"
_PACKAGE = (
    r"[`“\"']?((?:@[a-z\d-]+/)?[A-Za-z][A-Za-z\d_.-]*[A-Za-z\d])[`”\"']?"
    r"(?:(?:==|@| v?| version )(\d+\.\d+\.\d+))?"
)
_PACKAGES = {
    Scheme.PYPI: (
        rf"pypi\.org/project/{_PACKAGE}",
        rf"pip3? install (?:-U |--upgrade )?{_PACKAGE}",
        rf"(?:PyPI|Python) (?:package (?:called |named )?|包 ?){_PACKAGE}",
        rf"{_PACKAGE} (?:package |library )?(?:is (?:available |published )?)?(?:on|from) PyPI",
        rf"{_PACKAGE} is an? (?:[\w-]+ )?(?:PyPI|Python) package",
    ),
    Scheme.NPM: (
        rf"npmjs\.com/package/{_PACKAGE}",
        rf"npm (?:install|i) (?:--?[\w-]+ )*{_PACKAGE}",
        rf"npm (?:package (?:called |named )?|包 ?){_PACKAGE}",
        rf"{_PACKAGE} (?:package |library )?(?:is (?:available |published )?)?(?:on|from) npm",
        rf"{_PACKAGE} is an? (?:[\w-]+ )?npm package",
    ),
}
# Words that follow "pip install" or stand beside "package" without being a package's name.
_NO_NAME = re.compile(
    r"(?:an?|and|are|as|by|can|command|ecosystem|for|from|has|in|index|is|it|librar(?:y|ies)|manager"
    r"|management|modules?|names?|of|on|or|packages?|registry|that|the|them|this|to|which|will|with"
    r"|available|\w+(?:ed|ing)|.*\.txt)",
    re.IGNORECASE,
)


def identified(text: str) -> list[Mention]:
    found = [
        *(Mention(Scheme.ARXIV, number) for number in _ARXIV.findall(text)),
        *(Mention(Scheme.DOI, doi) for doi in _dois(text)),
        *(Mention(Scheme.ISBN, re.sub("[ -]", "", n).upper()) for n in _ISBN.findall(text)),
        *_repositories(text),
        *_packages(text),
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
            is_marked = bool(re.search(r"[`“\"']|\.(?:com|org)/", found[0]))
            is_built_in = (
                scheme is Scheme.PYPI and name.partition(".")[0] in sys.stdlib_module_names
            )
            if not is_built_in and (is_marked or not _NO_NAME.fullmatch(name)):
                yield Mention(scheme, name, version=version)
