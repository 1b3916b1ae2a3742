"""Makes one document of several, such as an e-mail and its attachments."""

from collections.abc import Iterable
from dataclasses import replace

from engine.sources.document import Block, Document
from engine.values import PATH_SEPARATOR


def joined(pieces: Iterable[tuple[str, Document]]) -> Document:
    """A piece with a name becomes a section of that name. Pages are left out: each has its own."""
    text, had_secrets = "", False
    blocks: list[Block] = []
    notices: list[str] = []
    for name, piece in pieces:
        text += f"{name}\n\n" * bool(name)
        at = len(text)
        text += f"{piece.text}\n\n"
        for block in piece.blocks:
            path = PATH_SEPARATOR.join(filter(None, (name, block.heading)))
            blocks.append(block._replace(start=block.start + at, end=block.end + at, heading=path))
        notices += [f"in {name}, {notice}" if name else notice for notice in piece.notices]
        notices += [f"{name} was read by OCR, which may misread"] * bool(piece.ocr_pages)
        had_secrets = had_secrets or piece.had_secrets
    whole = Document("", text.removesuffix("\n\n"), tuple(blocks))
    return replace(whole, notices=tuple(notices), had_secrets=had_secrets)
