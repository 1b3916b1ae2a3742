"""The few CSS properties that change what a text says: whether it shows, is struck or is raised."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|position|left|top|text-indent|vertical-align|text-decoration(?:-line)?"
    r"|font-(?:size|family|weight)|list-style(?:-type)?|bottom|opacity|clip|max-height|gap|content"
    r"|flex-direction|color(?=\s*:\s*transparent)"
    r"|transform(?=\s*:\s*translatey)|transition(?=\s*:[^;]*(?:height|all))"
    r"|(?:margin|padding)-(?:left|right)(?=\s*:[\s0.]*[1-9]))\s*:\s*([^;]*)",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_RULE = re.compile(r"([^{}]*)(?:\{([^{}]*)\}|(\{)|\}|\Z)")
_CLASS_OR_ID = re.compile(r"[.#]([\w-]+)(?![\w\\-])")
_SHOWS = re.compile(r"display:(?!none)|visibility:visible|max-height:(?!0)")
_GENERATED = re.compile(r"::?(?:before|after)$")
_MOST_RULES = 2000


def sheet_styles(page: LexborHTMLParser) -> dict[int, str]:
    """What the page's own style sheets declare for each node, with the strongest last."""
    sheets = (one for one in page.css("style") if one.attributes.get("media") != "print")
    rules = list(_rules(_COMMENT.sub("", "\n".join(sheet.text() for sheet in sheets))))
    if not rules:
        return {}
    used = {
        name
        for node in page.css("[class],[id]")
        for name in f"{node.attributes.get('class')} {node.id}".split()
    }
    # A framework's sheet has thousands of rules for classes that the page never uses.
    rules = [
        (selector, declared)
        for selector, declared in reversed(dict.fromkeys(reversed(rules)))
        if used.issuperset(_CLASS_OR_ID.findall(re.split(r"[(\[]", selector)[0]))
    ]
    styles: defaultdict[int, str] = defaultdict(str)
    for selector, declared in sorted(rules[:_MOST_RULES], key=lambda rule: _specificity(rule[0])):
        try:
            nodes = page.css(selector)
        except SelectolaxError:  # a browser skips a selector that it does not know, too
            continue
        for node in nodes:
            styles[node.mem_id] += declared
    return styles


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    conditions: list[str] = []
    for found in _RULE.finditer(sheet):
        head = found[1].rpartition(";")[2].strip()
        if found[3]:
            conditions.append(head)
        elif found[2] is None:
            del conditions[-1:]
        elif not any("print" in condition for condition in conditions):
            declared = [f"{name}:{value.strip()};" for name, value in _declarations(found[2])]
            # What only some screens hide can still be seen.
            if any(not re.match(r"@layer|@media\s+(screen|all)$", one) for one in conditions):
                declared = list(filter(_SHOWS.match, declared))
            for selector in re.split(r",(?![^()]*\))", head) if declared else ():
                yield from (rule for rule in _applied(selector.strip(), declared) if rule[1])


def _applied(selector: str, declared: list[str]) -> Iterator[tuple[str, str]]:
    if _GENERATED.search(selector):  # the rest styles the added sign, and not its element
        signs = (one for one in declared if one.startswith("content:"))
        yield _GENERATED.sub("", selector), "".join(signs)
        return
    yield selector, "".join(declared)
    # What a click shows can be seen.
    if (clicked := re.sub(r":(?:checked|target)\b", ":not(html)", selector)) != selector:
        yield clicked, "".join(filter(_SHOWS.match, declared))


def _specificity(selector: str) -> tuple[int, int, int]:
    tags = re.findall(r"(?:^|[\s>+~])[a-zA-Z]", selector)
    return selector.count("#"), sum(map(selector.count, ".[:")), len(tags)


def _declarations(style: str) -> list[tuple[str, str]]:
    return _DECLARATION.findall(style.lower())


@lru_cache(maxsize=1024)
def properties(style: str) -> dict[str, str]:
    """Those that win in a `style` attribute."""
    ranked = sorted(_declarations(style), key=lambda declaration: "important" in declaration[1])
    return {name: value.partition("!")[0].strip() for name, value in ranked}
