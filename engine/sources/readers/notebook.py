"""Jupyter notebooks, read as the Markdown that they would be exported to."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from engine.errors import Unreadable
from engine.sources.document import Document
from engine.sources.readers.markdown import markdown_document
from engine.text.characters import tidy
from engine.text.decoding import decode_json

_LONGEST_OUTPUT = 20_000  # characters
_ENCODED = re.compile(r"[A-Za-z\d+/]{500,}=*")
_ONLY_A_NAME = re.compile(r"<[^<>]+>")  # what Python prints for a figure


def read_notebook(data: bytes) -> Document:
    notices: list[str] = []
    try:
        notebook = json.loads(decode_json(data))
        if "worksheets" in notebook:
            raise Unreadable("it is in a format from before 2015; open it in Jupyter and save it")
        pieces = [
            piece
            for number, cell in enumerate(notebook["cells"], 1)
            for piece in _cell(cell, number, notices)
        ]
        title = _text(notebook.get("metadata", {}).get("title", ""))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable("it is corrupt, or not a Jupyter notebook") from error
    document = markdown_document("\n\n".join(filter(None, pieces)))
    return replace(document, title=title or document.title, notices=tuple(notices))


def _cell(cell: dict[str, Any], number: int, notices: list[str]) -> Iterator[str]:
    source = _text(cell.get("source", ""))
    if cell["cell_type"] == "code":
        yield _fenced(source)
    else:  # a fence that is left open ends with its cell
        yield source + "\n```" * (len(re.findall(r"(?m)^ *```(?!.*```)", source)) % 2)
    for output in cell.get("outputs", ()):
        shown = {
            kind: _text(one) for kind, one in output.get("data", {}).items() if "text/" in kind
        }
        text = _text(output.get("text", "")) or shown.get("text/plain", "")
        if "<table" in (html := shown.get("text/html", "")) or (html and _is_unsaid(text)):
            yield "<div>" + re.sub(r"\n\s*\n", "\n", html) + "</div>"
        elif "text/markdown" in shown or "text/latex" in shown:
            yield shown.get("text/markdown") or shown["text/latex"]
        elif "ename" in output:
            yield _fenced(_text(f"{output['ename']}: {output.get('evalue', '')}"), "output")
        elif not _is_unsaid(text):
            if len(text) > _LONGEST_OUTPUT:
                notices.append(f"the middle of the long output of cell {number} was left out")
                text = f"{text[: _LONGEST_OUTPUT // 2]}\n…\n{text[-_LONGEST_OUTPUT // 2 :]}"
            yield _fenced(text, "output")


def _is_unsaid(text: str) -> bool:
    return not text or bool(_ONLY_A_NAME.fullmatch(text))


def _text(lines: str | list[str]) -> str:
    # A progress bar draws over its own line.
    written = re.sub(r"(?m)^[^\n]*\r(?!\n|\Z)", "", "".join(lines))
    return _ENCODED.sub("…", tidy(written)).rstrip().lstrip("\n")


def _fenced(code: str, label: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return f"{fence}{label}\n{code}\n{fence}" if code else ""
