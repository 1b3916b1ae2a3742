"""Progress goes to standard error, results to standard output."""

import json
import re
import sys

from rich.console import Console
from rich.text import Text

# A document or a model must not be able to send escape sequences to the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


def tell(text: str = "", style: str = "", label: str = "") -> None:
    console.print(Text.assemble((label, "cyan"), (harmless(text), style)))


def result(text: str) -> None:
    print(harmless(text))


def result_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def harmless(text: str) -> str:
    return _CONTROL.sub("", text)


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
