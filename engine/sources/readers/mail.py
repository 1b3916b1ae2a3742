"""Saved e-mails with their attachments, and web pages saved as one file, which are MIME too."""

import mimetypes
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage, Message
from email.utils import parsedate_to_datetime

from w3lib.encoding import html_to_unicode

from engine.errors import Unreadable
from engine.sources.document import Document
from engine.sources.readers import read_document
from engine.sources.readers.dates import loose_date
from engine.sources.readers.html import html_document
from engine.sources.readers.joining import joined
from engine.sources.readers.plain import text_document, with_tables
from engine.text.characters import tidy
from engine.text.decoding import decode, decode_html
from engine.text.sentences import one_line

_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_LARGEST_LOGO = 20_000  # bytes
_DEEPEST = 5
_MOST_ATTACHMENTS = 100
_depth = ContextVar("depth", default=0)
"""How many e-mails the one that is being read is attached within."""


def read_mail(data: bytes) -> Document:
    message = _parsed(data)
    shown = {name: text for name in _SHOWN if (text := _header(message, name))}
    if not shown:
        raise Unreadable("it has no sender or subject, and may be corrupt or have the wrong ending")
    pieces = [("", with_tables("\n".join(f"{name}: {text}" for name, text in shown.items())))]
    notices: list[str] = []
    for number, part in enumerate(_parts(message)):
        name = _file_name(part)
        try:
            if number > _MOST_ATTACHMENTS:
                raise Unreadable(f"there are more than {_MOST_ATTACHMENTS}")
            pieces.append((name, _attached(name, part) if name else _body(part)))
        except Unreadable as problem:
            notices.append(
                f"{f'its attachment {name}' if name else 'its text'} was not read: {problem}"
            )
    document = joined(pieces)
    return replace(
        document,
        title=shown.get("Subject", ""),
        author=shown.get("From", ""),
        published=_day(shown.get("Date", "")),
        notices=(*notices, *document.notices),
    )


def read_web_archive(data: bytes) -> Document:
    message = _parsed(data)
    page = next((part for part in message.walk() if part.get_content_type() == "text/html"), None)
    if page is None:
        raise Unreadable("it holds no web page")
    sheets = (_text(part) for part in message.walk() if part.get_content_type() == "text/css")
    document = html_document(
        _text(page) + "".join(f"<style>{one}</style>" for one in sheets),
        has_linked_sheets=True,
    )
    location = _header(page, "Content-Location")
    return replace(document, url=document.url or location * location.startswith("http"))


def _parsed(data: bytes) -> EmailMessage:
    try:
        return message_from_bytes(data.removeprefix(BOM_UTF8).lstrip(), policy=policy.default)
    except RecursionError as error:
        raise Unreadable("its parts are nested too deeply") from error


def _header(message: EmailMessage, name: str) -> str:
    """Read as free text, since the parser for addresses fails on some that people send."""
    written = next((text for key, text in message.raw_items() if key.lower() == name.lower()), "")
    text = decode(written.encode("utf-8", "surrogateescape")) if written else ""
    return one_line(tidy(str(policy.default.header_factory("Subject", one_line(text)))))


def _day(written: str) -> str | None:
    try:
        return parsedate_to_datetime(written).date().isoformat()
    except (ValueError, OverflowError):
        return loose_date(written)


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """Its texts and attachments in order, with the best one of any alternatives."""
    kind = part.get_content_type()
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        is_decoration = len(_content(part)) < _LARGEST_LOGO and (
            kind.startswith("image/") and part["Content-ID"] and not part.is_attachment()
        )
        if not is_decoration and not kind.endswith("-signature"):
            yield part
        return
    if kind == "multipart/encrypted":
        raise Unreadable("it is encrypted")
    inner = [one for one in part.iter_parts() if isinstance(one, EmailMessage)]
    if kind == "multipart/alternative":
        # HTML keeps the tables and the struck-out words that plain text loses.
        filled = [one for one in inner if one.is_multipart() or _content(one).strip()]
        rich = [one for one in filled if one.is_multipart() or one.get_content_subtype() == "html"]
        inner = rich[-1:] or filled[:1]
    for one in inner:
        yield from _parts(one)


def _file_name(part: EmailMessage) -> str:
    """Empty for a part of the message's own text."""
    kind, name = part.get_content_type(), one_line(tidy(part.get_filename() or ""))
    if not name and kind in ("text/plain", "text/html") and not part.is_attachment():
        return ""
    ending = ".eml" if kind == "message/rfc822" else mimetypes.guess_extension(kind) or ""
    is_ended = name.lower().endswith(".eml") if ending == ".eml" else "." in name
    return name if is_ended else f"{name or 'unnamed'}{ending}"


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():  # a forwarded message
        return b"".join(one.as_bytes() for one in part.get_payload() if isinstance(one, Message))
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: EmailMessage) -> str:
    if charset := part.get_content_charset(failobj="").removeprefix("us-ascii"):
        # Mail programs use the web's names, where "gb2312" stands for more than it says.
        return tidy(html_to_unicode(f"text/plain; charset={charset}", _content(part))[1])
    return decode_html(_content(part))


def _body(part: EmailMessage) -> Document:
    if part.get_content_subtype() == "html":
        return html_document(_text(part))
    text = _text(part)
    if str(part.get_param("format")).lower() == "flowed":  # a space ends each line that goes on
        text = text.replace(" \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return text_document(text)


def _attached(name: str, part: EmailMessage) -> Document:
    if _depth.get() >= _DEEPEST:
        raise Unreadable(f"it is forwarded more than {_DEEPEST} times over")
    outer = _depth.set(_depth.get() + 1)
    try:
        return read_document(name, _content(part))
    finally:
        _depth.reset(outer)
