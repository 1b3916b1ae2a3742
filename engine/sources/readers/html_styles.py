"""The few CSS properties that change what a text says: whether it shows, is struck or is raised."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

UNSURE = "unsure-colours"
"""A property of our own, for an element whose colours depend on more than is worked out here."""
EFFECTS = (
    *(UNSURE, "text-shadow", "filter", "mix-blend-mode", "animation", "animation-name"),
    *("-webkit-text-stroke", "-webkit-text-stroke-width", "-webkit-text-fill-color"),
    "color-scheme",
)
"""With any of these, text may show on its own colour."""

_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|position|left|top|text-indent|vertical-align|text-decoration(?:-line)?"
    r"|font-(?:size|family|weight)|list-style(?:-type)?|bottom|opacity|clip|max-height|gap"
    r"|(?:before-|after-)?(?:content|counter-(?:reset|increment|set))|flex-direction|grid-(?:area|row)"
    rf"|color|background(?:-color|-image)?|{'|'.join(EFFECTS)}"
    r"|margin(?:-top|-bottom)?(?=\s*:[^;]*-\.?\d)"
    r"|transform(?=\s*:\s*translatey)|transition(?=\s*:[^;]*(?:height|all))"
    r"|(?:margin|padding)-(?:left|right)(?=\s*:[\s0.]*[1-9]))\s*:\s*([^;]*)",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_RULE = re.compile(r"([^{}]*)(?:\{([^{}]*)\}|(\{)|\}|\Z)")
_CLASS_OR_ID = re.compile(r"[.#]([\w-]+)(?![\w\\-])")
_SHOWS = re.compile(r"display:(?!none)|visibility:visible|max-height:(?!0)")
_GENERATED = re.compile(r"::?(before|after|marker|first-line|first-letter)$")
_PAINTS = re.compile(r"color|background")
_FILLING_SHADOW = re.compile(r"shadow\s*:[^;}]*inset[^;}]*\d{3}")
_ALWAYS = re.compile(r"@layer|@media\s+(?:.*,\s*)?(?:screen|all)\s*(?:,|$)")
_ONLY_PRINT = re.compile(r"@media\s+(?:only\s+)?print[^,]*$")
_ONLY_PAINTS = re.compile(rf"(?:(?:color:|background|{UNSURE})[^;]*;)+")
_ALL_UNSURE = ("body", f"{UNSURE}:1;")
_MOST_RULES = 2000


def sheet_styles(page: LexborHTMLParser) -> dict[int, str]:
    """What the page's own style sheets declare for each node, with the strongest last."""
    sheets = (
        f"@media {one.attributes.get('media') or 'all'}{{{_COMMENT.sub('', one.text())}}}"
        for one in page.css("style")
    )
    rules = [rule for sheet in sheets for rule in _rules(sheet)]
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
    if len(rules) > _MOST_RULES:  # those that only give colours are the first to go
        rules = [_ALL_UNSURE, *(rule for rule in rules if not _ONLY_PAINTS.fullmatch(rule[1]))]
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
    if _FILLING_SHADOW.search(sheet):
        yield _ALL_UNSURE
    for found in _RULE.finditer(sheet):
        head = found[1].rpartition(";")[2].strip()
        if found[3]:
            conditions.append(head)
            if not head.startswith("@") or _declarations(found[1].rpartition(";")[0]):
                yield _ALL_UNSURE  # a rule with rules within it, whose own declarations are lost
        elif found[2] is None:
            del conditions[-1:]
        elif not any(map(_ONLY_PRINT.match, conditions)):
            declared = [f"{name}:{value.strip()};" for name, value in _declarations(found[2])]
            # What only some screens hide can still be seen.
            if not all(map(_ALWAYS.match, conditions)):
                declared = _at_times(declared)
            for selector in re.split(r",(?![^()]*\))", head) if declared else ():
                yield from (rule for rule in _applied(selector.strip(), declared) if rule[1])


def _applied(selector: str, declared: list[str]) -> Iterator[tuple[str, str]]:
    if part := _GENERATED.search(selector):  # the rest styles the added sign, and not its element
        side = "after" if part[1] == "after" else "before"
        kept = [f"{side}-{one}" for one in declared if one.startswith(("content", "counter"))]
        if any(one.startswith("background") for one in declared):
            kept.append(f"{UNSURE}:1;")
        yield _GENERATED.sub("", selector), "".join(kept)
        return
    yield selector, "".join(declared)
    # What a click shows can be seen.
    if (clicked := re.sub(r":(?:checked|target)\b", ":not(html)", selector)) != selector:
        yield clicked, "".join(_at_times(declared))


def _at_times(declared: list[str]) -> list[str]:
    """What counts of a rule that does not always apply."""
    return [*filter(_SHOWS.match, declared), *[f"{UNSURE}:1;"] * any(map(_PAINTS.match, declared))]


def _specificity(selector: str) -> tuple[int, int, int]:
    tags = re.findall(r"(?:^|[\s>+~])[a-zA-Z]", selector)
    return selector.count("#"), sum(map(selector.count, ".[:")), len(tags)


def _declarations(style: str) -> list[tuple[str, str]]:
    found = ((name.lower(), value) for name, value in _DECLARATION.findall(style))
    return [(name, value if name.endswith("content") else value.lower()) for name, value in found]


@lru_cache(maxsize=1024)
def properties(style: str) -> dict[str, str]:
    """Those that win in a `style` attribute."""
    ranked = sorted(_declarations(style), key=lambda declaration: "important" in declaration[1])
    return {name: value.partition("!")[0].strip() for name, value in ranked}
