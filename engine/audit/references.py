"""Finds a report's list of references, and works out what each entry points at."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath
from urllib.parse import unquote, urldefrag

from engine.audit.formats import LINK_CLOSES, LINK_OPENS
from engine.audit.values import Reference
from engine.evidence.documents.document import Paragraph
from engine.evidence.sentences import one_line
from engine.evidence.terms import words

LINK = re.compile(f"{LINK_OPENS}([^{LINK_CLOSES}]*){LINK_CLOSES}")
URL = re.compile(r"https?://(?:[!#-'*-;=?-Z_a-z~]|\([^\s()]*\))*(?:[A-Za-z0-9/=]|\([^\s()]*\))")

_LIST_HEADING = re.compile(
    r"[\d. ]*(?:bibliography|citations|endnotes|footnotes|references|sources|works cited"
    r"|参考文献|参考资料|资料来源|来源|引用)[:：]?",
    re.IGNORECASE,
)
_KEYED = re.compile(r"[\[【](\d+|\^[^\]\s]+)[\]】]:? *")
_NUMBERED = re.compile(r"\^?(\d{1,3})[.)、]? *(?=\D)")
# Entries on neighbouring lines reach us as one paragraph.
_NEXT_ENTRY = re.compile(r" (?=\[\d+\] )")
_DOI = re.compile(r"\b10\.\d{4,}/[^\s]*[^\s.,;)]")
_ARXIV = re.compile(r"arXiv: ?(\d{4}\.\d{4,5})", re.IGNORECASE)
_PATH = re.compile(r"[^\s,(“\"]+\.(?:docx|html?|md|pdf|txt)\b", re.IGNORECASE)
_FEWEST_TITLE_WORDS = 2


def split_off(paragraphs: Iterable[Paragraph]) -> tuple[list[Paragraph], list[Reference]]:
    """The body, and the entries: what stands under "References", and any note that starts "[1]"."""
    body: list[Paragraph] = []
    entries: list[Reference] = []
    listing = False
    for paragraph in paragraphs:
        if _LIST_HEADING.fullmatch(paragraph.text):
            listing = True
        elif paragraph.is_heading:
            listing = False
            body.append(paragraph)
        elif listing or _KEYED.match(paragraph.text):
            entries += [_entry(line) for line in _NEXT_ENTRY.split(paragraph.text)]
        else:
            body.append(paragraph)
    return body, _numbered(_with_parents(entries))


def location_in(text: str) -> str:
    if link := LINK.search(text):
        return clean_location(link[1])
    if url := URL.search(text):
        return clean_location(url[0])
    if doi := _DOI.search(text):
        return f"https://doi.org/{doi[0]}"
    if paper := _ARXIV.search(text):
        return f"https://arxiv.org/abs/{paper[1]}"
    path = _PATH.search(text)
    return path[0] if path and not text.startswith("“") else ""


def clean_location(target: str) -> str:
    if "://" in target and not target.startswith("file://"):
        return target.partition("#")[0]
    return unquote(urldefrag(target.removeprefix("file://")).url)


def names_document(reference: Reference, title: str, location: str) -> bool:
    """Whether the reference is to this document of the user's, by its file name or its title."""
    if reference.location and "://" not in reference.location:
        parts = PurePath(reference.location).parts
        wanted = tuple(part for part in parts if part not in ("..", "/"))
        return bool(wanted) and PurePath(location).parts[-len(wanted) :] == wanted
    spelled = words(title)
    found = f" {' '.join(spelled)} " in f" {' '.join(words(reference.text))} "
    return found and (len(spelled) >= _FEWEST_TITLE_WORDS or spelled == words(reference.text))


def _entry(line: str) -> Reference:
    key = _KEYED.match(line) or _NUMBERED.match(line)
    rest = line[key.end() :] if key else line
    return Reference(key[1] if key else "", one_line(LINK.sub("", rest)), location_in(rest))


def _with_parents(entries: Sequence[Reference]) -> list[Reference]:
    """Numbered quotes may be listed under the document that they come from."""
    resolved: list[Reference] = []
    parent = None
    for entry in entries:
        if not entry.label:
            parent = entry
        elif parent and not entry.location and entry.text.startswith(("“", '"')):
            resolved = [earlier for earlier in resolved if earlier is not parent]
            entry = replace(entry, location=parent.location, text=parent.text)
        resolved.append(entry)
    return resolved


def _numbered(entries: list[Reference]) -> list[Reference]:
    """Word keeps no number for an item of an automatic list, so the order has to tell."""
    listed = [entry for entry in entries if not entry.label.startswith("^")]
    if any(entry.label for entry in listed):
        return [entry for entry in entries if entry.label or entry.location]
    numbered = [replace(entry, label=str(number)) for number, entry in enumerate(listed, 1)]
    return numbered + [entry for entry in entries if entry.label]
