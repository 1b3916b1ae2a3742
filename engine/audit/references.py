"""Finds a report's list of references, and works out what each entry points at."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from urllib.parse import unquote, urldefrag

from engine.audit.formats.marks import LINK_CLOSES, LINK_OPENS, is_list_heading
from engine.audit.values import Reference
from engine.sources.document import Paragraph
from engine.text.sentences import one_line
from engine.text.terms import has_phrase, words

LINK = re.compile(f"{LINK_OPENS}([^{LINK_CLOSES}]*){LINK_CLOSES}")
_IN_URL = r"[^\s\"()<>\[\]{}`\ue000-\ue002，。；：、！？（）【】《》“”]"
URL = re.compile(rf"https?://(?:{_IN_URL}|\([^\s()]*\))+(?<![.,;:!?'*])")
_FILE_URL = re.compile(rf"file:///{_IN_URL}+(?<![.,;])")

_KEYED = re.compile(r"[\[【［](\d+|\^[^\]\s]+)[\]】］]:? *")
_CITES = re.compile(r"[\[【［](\d+)[\]】］,，、–-]")
_NUMBERED = re.compile(r"\^?(\d{1,3})[.)、]? *(?=\D)")
# Entries on neighbouring lines reach us as one paragraph.
_NEXT_ENTRY = re.compile(
    r" (?=\[\d+\] ?\w)"
    r"|(?<=[\w./)])(?<!\band)(?<!^\d[.)])(?<!^\d\d[.)])"
    r" (?=[A-Z][\w-]+, [A-Z]\.[^()\d]{0,200}\(\d{4})"
)
_DOI = re.compile(r"\b10\.\d{4,}/[^\s]*[^\s.,;)]")
_ARXIV = re.compile(r"arXiv: ?(\d{4}\.\d{4,5})", re.IGNORECASE)
_PATH = re.compile(
    r"(?:^|[,:] )([^\s,:“\"]+\.(?:docx|html?|md|pdf|txt))(?=$|,|\.$| \()", re.IGNORECASE
)
_WITHOUT_SCHEME = re.compile(r"\b(?:www\.[\w.-]+|[\w.-]+\.(?:cn|com|edu|gov|io|net|org)/)\S*[\w/]")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_FEWEST_TITLE_WORDS = 2


def split_off(paragraphs: Sequence[Paragraph]) -> tuple[list[Paragraph], list[Reference]]:
    """The body, and the entries.

    An entry stands under "References" or the like, or starts "[1]", or is a numbered link whose
    number the text before it has cited.
    """
    body: list[Paragraph] = []
    entries: list[Reference] = []
    cited: set[str] = set()
    listing = False
    for paragraph in paragraphs:
        text = paragraph.text
        if is_list_heading(text):
            listing = True
            body += [paragraph] * paragraph.is_heading
        elif not paragraph.is_heading and _is_entry(text, listing, cited):
            entries += map(_entry, _lines(text))
        else:
            listing = False
            body.append(paragraph)
            cited.update(_CITES.findall(text))
    return body, _numbered(_with_parents(entries))


def _is_entry(text: str, listing: bool, cited: set[str]) -> bool:
    if _KEYED.match(text):
        return True
    if _CITES.search(text):
        return False  # it cites something itself
    if number := _NUMBERED.match(text):
        return listing or (number[1] in cited and bool(location_in(text)))
    return listing and bool(location_in(text) or _YEAR.search(text) or not text.endswith("."))


def _lines(text: str) -> list[str]:
    only_links = not LINK.sub("", text).strip()
    return [link[0] for link in LINK.finditer(text)] if only_links else _NEXT_ENTRY.split(text)


def location_in(text: str) -> str:
    if link := LINK.search(text):
        return clean_location(link[1])
    if url := URL.search(text) or _FILE_URL.search(text):
        return clean_location(url[0])
    if doi := _DOI.search(text):
        return f"https://doi.org/{doi[0]}"
    if paper := _ARXIV.search(text):
        return f"https://arxiv.org/abs/{paper[1]}"
    if address := _WITHOUT_SCHEME.search(text):
        return f"https://{address[0]}"
    path = _PATH.search(text)
    return path[1] if path and not text.startswith("“") else ""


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
    found = has_phrase(reference.text, title)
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
        if not entry.label and entry.location and resolved and _lacks_link(resolved[-1]):
            entry = replace(resolved.pop(), location=entry.location)
        elif not entry.label:
            parent = entry
        elif parent and not entry.location and entry.text.startswith(("“", '"')):
            resolved = [earlier for earlier in resolved if earlier is not parent]
            entry = replace(entry, location=parent.location, text=parent.text)
        resolved.append(entry)
    return resolved


def _lacks_link(entry: Reference) -> bool:
    """Then it may stand on a line of its own below."""
    return bool(entry.label) and not entry.location


def _numbered(entries: list[Reference]) -> list[Reference]:
    """Word keeps no number for an item of an automatic list, so the order has to tell."""
    listed = [entry for entry in entries if not entry.label.startswith("^")]
    if any(entry.label for entry in listed):
        return [entry for entry in entries if entry.label or entry.location]
    numbered = [replace(entry, label=str(number)) for number, entry in enumerate(listed, 1)]
    return numbered + [entry for entry in entries if entry.label]
