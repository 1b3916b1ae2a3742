"""Takes out what a reader of the page cannot see, or sees struck out.

Whoever opens a citation must be able to find its words. What a click unfolds counts as seen.
"""

import re

from lxml import etree

from engine.sources.readers.html_styles import properties
from engine.sources.readers.html_tree import (
    BLOCKS,
    Element,
    Names,
    names_of,
    own_rows,
    raw_text,
    rewrite,
    span_of,
    touches_figure,
)

_NOT_TEXT = (
    *("script", "style", "noscript", "template", "iframe", "noembed", "noframes"),
    *("audio", "video", "datalist", "rt", "rp"),
    "ix:header",  # a filing's data for machines
)
_STRUCK = ("s", "del", "strike")
# The style sheets of frameworks are other files, but their names say as much.
_STRUCK_CLASSES = ("line-through", "text-decoration-line-through", "strikethrough", "strike")
_HIDDEN_CLASSES = ("hidden", "d-none", "is-hidden")
_SPOKEN_CLASSES = ("sr-only", "visually-hidden", "screen-reader-text")
_SHOWN_ON_SOME_SCREENS = re.compile(r"(?:\bd-(?!print)\w+-|:)(?:block|inline|flex|grid|table)")
_FAR_OFF = re.compile(r"-\d{4}|-\d{3}r?em")
_WIDEST = 200  # columns
_ZERO = re.compile(r"0+(?:\.0+)?[a-z%]*")
_FOLDED = re.compile(r"accordion|collaps|tab-?pane|(?<![a-z])(?:faq|answer)")
_OPENS = ("aria-controls", "data-target", "data-bs-target")


def drop_hidden(root: Element, names: Names) -> None:
    for struck in names.having(*_STRUCK_CLASSES):
        _drop(struck)
    etree.strip_elements(root, *_NOT_TEXT, *_STRUCK, with_tail=False)
    for dialog in root.findall("body//dialog"):
        if "open" not in dialog.attrib:
            rewrite(dialog)
    for element in names.having(*_HIDDEN_CLASSES):
        if _stays_hidden(element):
            element.set("hidden", element.get("hidden", ""))
    for table in root.findall("body//table[colgroup]"):
        _drop_columns(table)
    styled = root.findall("body//*[@style]") + root.findall("body//*[@hidden]")
    # Such text may also fade in, or name an icon, so it goes only where it would change a figure.
    for faint in [*names.having(*_SPOKEN_CLASSES), *filter(_is_faint, styled)]:
        if faint.tag not in (*BLOCKS, "td", "th") and touches_figure(faint):
            rewrite(faint)
    if not (unseen := [one for one in dict.fromkeys(styled) if _is_hidden(one) or _is_struck(one)]):
        return
    opened, whole = _opened_ids(root), len(raw_text(root).split())
    for element in unseen:
        if _is_struck(element) or not (_unfolds(element, opened) or _is_page(element, whole)):
            _drop(element)


def _stays_hidden(element: Element) -> bool:
    """Scripts take such a class off again, so only a figure goes: prose may be a tab's."""
    is_always = not _SHOWN_ON_SOME_SCREENS.search(element.get("class", ""))
    is_small = element.tag not in BLOCKS or element.tag == "tr"
    has_figure = element.tag in ("td", "th") or bool(re.search(r"\d", raw_text(element)))
    return is_always and is_small and has_figure


def _drop_columns(table: Element) -> None:
    """The cells of those that a <col> hides."""
    hidden = [
        _is_hidden(group) or _is_hidden(column)
        for group in table.iterchildren("colgroup")
        for column in group.findall("col") or [group]
        for _ in range(span_of(column, "span"))
    ][:_WIDEST]
    ends = [0] * len(hidden)  # by column, the row where its latest cell ends
    for number, row in enumerate(own_rows(table) if any(hidden) else ()):
        start = 0
        for cell in row.findall("*"):
            start = next((n for n in range(start, len(ends)) if ends[n] <= number), len(ends))
            width = span_of(cell, "colspan")
            covered = hidden[start : start + width]
            ends[start : start + width] = [number + span_of(cell, "rowspan")] * len(covered)
            cell.set("colspan", str(width - sum(covered)))
            if sum(covered) == width:
                rewrite(cell)
            start += width


def _style(element: Element) -> dict[str, str]:
    return properties(element.get("style", ""))


def _is_struck(element: Element) -> bool:
    style = _style(element)
    return "line-through" in style.get("text-decoration-line", style.get("text-decoration", ""))


def _is_removed(element: Element) -> bool:
    by_default = "none" if element.get("hidden") not in (None, "until-found") else ""
    return _style(element).get("display", by_default) == "none"


def _is_hidden(element: Element) -> bool:
    style = _style(element)
    return (
        _is_removed(element)
        or style.get("visibility") in ("hidden", "collapse")
        or any(_FAR_OFF.match(style.get(side, "")) for side in ("left", "top", "text-indent"))
        # A parent's size of zero only closes the gaps between children that set their own.
        or bool(_ZERO.fullmatch(style.get("font-size", "")) and not len(element))
        # With a transition, it is made to slide open.
        or bool(_ZERO.fullmatch(style.get("max-height", "")) and "transition" not in style)
    )


def _is_faint(element: Element) -> bool:
    style = _style(element)
    is_clear = style.get("color") == "transparent" or _ZERO.fullmatch(style.get("opacity", ""))
    return bool(is_clear) or style.get("clip", "").startswith("rect")


def _opened_ids(root: Element) -> set[str]:
    """Those of the elements that some button or tab opens."""
    ids: set[str] = set()
    for control in root.iter(etree.Element):
        for name, value in control.items():
            if name in _OPENS or (name == "href" and value[:1] == "#" and len(value) > 1):
                ids.update(str(value).replace("#", " ").split())
    return ids


def _unfolds(element: Element, opened: set[str]) -> bool:
    names = names_of(element)
    if element.tag not in BLOCKS or re.search("dialog|modal|popup|menu", names):
        return False
    before = element.getprevious()
    return bool(
        element.get("id") in opened
        or _FOLDED.search(names)
        or (before is not None and (before.tag == "dt" or is_toggle(before)))
    )


def is_toggle(element: Element) -> bool:
    """Whether it, or all that it holds, looks like what folds the text below it."""
    while True:
        if element.tag == "button" or {"aria-expanded", "onclick"} & set(element.attrib):
            return True
        if element.tag == "label" and element.xpath("preceding-sibling::*[1][@type='checkbox']"):
            return element.xpath("following-sibling::*[1][self::div or self::p]") != []
        if re.search("accordion|question|toggle", names_of(element)):
            return True
        if len(element) != 1 or (element.text or "").strip() or (element[0].tail or "").strip():
            return False
        element = element[0]


def _is_page(element: Element, whole: int) -> bool:
    """Some pages hide everything until their scripts have loaded."""
    is_titled = next(element.iter("h1", "main", "article"), None) is not None
    return is_titled and 2 * len(raw_text(element).split()) > whole


def _drop(element: Element) -> None:
    if element.tag in ("td", "th") and not _is_removed(element):
        element.text, element[:] = "", []  # it still holds its column's place
    else:
        rewrite(element)
