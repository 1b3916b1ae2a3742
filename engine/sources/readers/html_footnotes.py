"""Brings each footnote of a page to the place that it is about."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from engine.sources.marks import footnote, raised
from engine.sources.readers.html_tree import (
    BLOCKS,
    HEADINGS,
    Element,
    names_of,
    raw_text,
    rewrite,
    text_before,
    words,
)

_MARK = re.compile(r"[\[(]?((?:note |注 ?)?\d{1,4}|[a-z]|[ivx]{2,4}|[*†‡§]{1,3})[\])]?", re.I)
_NAMED_AS_MARK = re.compile(r"noteref|footnote|endnote|fnref")
_BIBLIOGRAPHY = re.compile(r"biblio|references|ref-list")
_LONGEST_NOTE = 1500  # characters
_LONGEST_VALUE = 80


class Reference(NamedTuple):
    mark: Element
    label: str
    note: Element


def find_footnotes(root: Element) -> list[Reference]:
    """While the links and the raised marks are still in the tree."""
    links = [link for link in root.iter("a") if link.get("href", "")[:1] == "#" and _label(link)]
    found = [*_linked(root, links), *_unlinked(root)]
    for mark, label, note in found:
        _drop_marks(note, label)
        rewrite(mark)
    for link in root.iterfind(".//a[@href]"):  # a style sheet in another file raises these
        is_level = link.find(".//sup") is None and next(link.iterancestors("sup"), None) is None
        if raw_text(link).isdigit() and is_level and _follows_text(link):
            link.tag = "sup"
    return found


def _follows_text(link: Element) -> bool:
    """Right after a digit, and not as one of a row of page numbers."""
    before = link.getprevious()
    is_in_row = before is not None and before.tag == "a" and not before.tail
    return text_before(link)[-1:].isdigit() and not is_in_row


def _label(mark: Element) -> str:
    found = _MARK.fullmatch(raw_text(mark).strip())
    return found[1] if found else ""


def _linked(root: Element, links: list[Element]) -> Iterator[Reference]:
    order = {element: place for place, element in enumerate(root.iter())} if links else {}
    targets = {one.get("id") or one.get("name"): one for one in reversed(order)}
    crowded: list[Element] = []
    for link in links:
        target, label = targets.get(unquote(link.get("href", "")[1:])), _label(link)
        if target is None or order[target] < order[link] or not _is_mark(link):
            continue
        note = _note_at(target)
        if note is None or note in link.iterancestors() or not _is_note(note, label):
            continue
        sup = next(link.iterancestors("sup"), None)
        is_alone = sup is not None and _label(sup) == label
        if sup is not None and not is_alone:
            crowded.append(sup)
        yield Reference(sup if sup is not None and is_alone else link, label, note)
    for sup in crowded:  # each holds several marks, with commas between
        sup.tag = "span"
        for part in sup:
            part.tail = (part.tail or "").strip(", ")


def _is_mark(link: Element) -> bool:
    is_raised = link.find(".//sup") is not None or any(True for _ in link.iterancestors("sup"))
    is_apart = not raw_text(link).strip().isalnum()
    is_attached = bool(re.search(r"[a-z\d.,%]$", text_before(link)))  # unlike "see step 2"
    return is_raised or is_apart or is_attached or bool(_NAMED_AS_MARK.search(names_of(link)))


def _note_at(target: Element) -> Element | None:
    is_bare = not raw_text(target).strip() and not (target.tail or "").strip()
    after = target.getnext()
    if is_bare and after is not None and after.tag in BLOCKS:
        return after
    if target.tag not in BLOCKS and len(words(target)) > 10:
        return target
    block = target if target.tag in BLOCKS else next(target.iterancestors(*BLOCKS), None)
    return block.getnext() if block is not None and block.tag == "dt" else block


def _is_note(note: Element, label: str) -> bool:
    """A cited work is none, and would bury the sentences that cite it."""
    is_cited = label.isdigit() and any(
        _BIBLIOGRAPHY.search(names_of(one)) for one in (note, *list(note.iterancestors())[:2])
    )
    has_heading = next(note.iter(*HEADINGS), None) is not None
    return not is_cited and not has_heading and len(label) < len(words(note)) <= _LONGEST_NOTE


def _unlinked(root: Element) -> Iterator[Reference]:
    """A raised mark, and a later paragraph that starts with the same."""
    waiting: dict[str, list[Element]] = {}
    for sup in root.iter("sup"):
        if not (label := _label(sup)) or sup.find(".//a[@href]") is not None:
            continue
        if any(True for _ in sup.iterancestors("a")):
            continue
        if before := text_before(sup).strip():
            # After a number or a unit it may be a power, as in 10² or m².
            is_price = re.search(r"[$€£¥][\d,.]+$", before)
            if is_price or not label.isdigit() or re.search(r"(?:[^\W\d]{3}|[.,;%。，])$", before):
                waiting.setdefault(label, []).append(sup)
        elif re.match(r"\s|[A-Z][a-z]|[^\x00-\x7f]", sup.tail or ""):  # and not ¹⁴C
            note = sup.getparent()
            if note is not None and len(note.findall("sup")) == 1 and _is_note(note, label):
                yield from (Reference(mark, label, note) for mark in waiting.pop(label, ()))


def _drop_marks(note: Element, label: str) -> None:
    """Its own number, and the links back to the text."""
    for part in list(note.iterdescendants("a", "sup", "span")):
        text = raw_text(part).strip()
        is_back = part.get("href", "")[:1] == "#" and not any(map(str.isalpha, text))
        is_own = text.strip("[]().") == label and not text_before(part).strip(" \n^↑")
        if is_own or is_back or re.search("back(?:link|ref)", names_of(part)):
            rewrite(part)
    if (term := note.getprevious()) is not None and (term.tag, note.tag) == ("dt", "dd"):
        rewrite(term)


def place_footnotes(references: list[Reference]) -> None:
    """A value or a heading keeps its mark, and the note comes right below the table or heading."""
    below: dict[Element, dict[str, None]] = {}
    for mark, label, note in references:
        own = re.escape(label) + (r"[\]).:]+ " if label.isalnum() else r"[\])]? ?")
        text = re.sub(rf"^(?:[\[(]?{own}|[.:^↑] )", "", words(note))
        if (holder := _holder(mark)) is None:
            mark.text = footnote(text)
        else:
            mark.text = raised(label)
            below.setdefault(holder, {})[f"{mark.text} {text}"] = None
    for holder, notes in below.items():
        for text in reversed(notes):
            holder.addnext(paragraph := holder.makeelement("p"))
            paragraph.text = text
    for _, _, note in references:
        rewrite(note)


def _holder(mark: Element) -> Element | None:
    for parent in mark.iterancestors(*HEADINGS, "td", "th", "caption"):
        if parent.tag in HEADINGS:
            return parent
        if len(words(parent)) <= _LONGEST_VALUE:
            return next(parent.iterancestors("table"), None)
    return None
