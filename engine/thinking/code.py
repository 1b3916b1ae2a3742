"""Finds context for a name in a repository that is part of the library."""

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import PurePath

from engine.desk import Desk
from engine.source_code import is_code
from engine.values import Passage

_HITS = 60
_SYMBOL = re.compile(r"`([\w.]+)|\b(\w+_\w+|[A-Za-z][a-z\d]+[A-Z]\w*|\w+(?=\())")
_IMPORT = re.compile(
    r"^\s*(?:from \S+ import|import|#include|use|using|.*\brequire\()", re.MULTILINE
)
_IMPORT_WORDS = "import include require use using"
_TEST = re.compile(r"(?:^|[/_.-])(?:tests?|spec)(?:[/_.-]|$)")


class Relation(StrEnum):
    SIMILAR = "similar code"
    DEPENDENCIES = "dependencies"
    USAGES = "usages"
    TESTS = "tests"


class Scope(StrEnum):
    FILE = "file"
    MODULE = "module"
    PROJECT = "project"


def code_context(
    desk: Desk, position: str, query: str, scope: Scope = Scope.PROJECT
) -> dict[Relation, list[Passage]]:
    """Nearest first. A scope is measured from where the name is defined, or best matches."""
    found = [p for p in desk.search.search(position, query, _HITS) if is_code(p.title)]
    if not found:
        return {}
    paths = {p: PurePath(desk.registry.provenance(p.source).location) for p in found}
    names = "|".join(re.escape("".join(n).rpartition(".")[2]) for n in _SYMBOL.findall(query))
    naming = [p for p in found if names and re.search(rf"\b(?:{names})\b", p.text)]
    defining = [
        p for p in naming if re.search(rf"\b(?:class|def|fn|func|function) (?:{names})\b", p.text)
    ]
    tests = [p for p in naming or found if _TEST.search("/".join(paths[p].parts[-2:]).lower())]
    home = next(p for p in [*defining, *(p for p in found if p not in tests), *found])
    imports = desk.search.search(f"{position}/imports", _IMPORT_WORDS, _HITS, home.source)

    def distance(passage: Passage) -> int:
        path = paths[passage]
        return 0 if path == paths[home] else 1 if path.parent == paths[home].parent else 2

    def near(passages: Sequence[Passage]) -> list[Passage]:
        return sorted(
            (p for p in passages if distance(p) <= list(Scope).index(scope)), key=distance
        )

    return {
        Relation.SIMILAR: near([home, *(p for p in found if p not in (home, *naming, *tests))]),
        Relation.DEPENDENCIES: [p for p in imports if _IMPORT.search(p.text)],
        Relation.USAGES: near([p for p in naming if p not in (*defining, *tests)]),
        Relation.TESTS: near(tests),
    }


def scope_in(query: str) -> Scope:
    """As in "Where in this file is it used?"."""
    named = (scope for scope in Scope if re.search(rf"\b(?:its|same|the|this) {scope}\b", query))
    return next(named, Scope.PROJECT)
