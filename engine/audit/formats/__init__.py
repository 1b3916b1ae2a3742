"""Reads a report in any format as paragraphs in which every citation is plain text."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import PurePath

from engine.audit.formats.limit import refuse_long
from engine.audit.formats.markup import from_html, from_markdown, from_text
from engine.audit.formats.pdf import from_pdf
from engine.audit.formats.word import from_word
from engine.errors import Unreadable
from engine.sources.document import Paragraph
from engine.text.secrets import masked, secrets_in

_READERS: dict[str, Callable[[bytes], Iterable[Paragraph]]] = {
    **dict.fromkeys((".md", ".markdown"), from_markdown),
    ".txt": from_text,
    **dict.fromkeys((".html", ".htm", ".xhtml"), from_html),
    ".docx": from_word,
    ".pdf": from_pdf,
}
_RAISED = re.compile("(?<=[a-z]{3})[¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹]*|(?<=[.,。])[¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹]*")


def read_report(name: str, data: bytes) -> list[Paragraph]:
    reader = _READERS.get(PurePath(name).suffix.lower())
    if reader is None:
        raise Unreadable("its format is not supported; save it as Markdown, HTML, DOCX or PDF")
    if not data.strip():
        raise Unreadable("it is empty")
    paragraphs = [paragraph for paragraph in reader(data) if paragraph.text]
    refuse_long(sum(len(paragraph.text) for paragraph in paragraphs))
    # A key may run over several paragraphs.
    found = secrets_in("\n".join(paragraph.text for paragraph in paragraphs))
    return [p._replace(text=_RAISED.sub(_lowered, masked(p.text, found))) for p in paragraphs]


def _lowered(raised: re.Match[str]) -> str:
    return f"^{unicodedata.normalize('NFKC', raised[0])}"
