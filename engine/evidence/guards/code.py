"""Guards for a statement about source code, which shares few words with what it describes."""

import re

from engine.text import numbers
from engine.text.terms import coverage
from engine.values import Passage

_IDENTIFIER = re.compile(
    r"`([^`]+)`|(?<![\w.])((?:\w\w+\.)*(?:[A-Za-z_]\w*(?=\((?!s\)))|\w*[A-Za-z]_\w+|_\w+"
    r"|[a-z]{2,}[A-Z][a-z]\w*|(?:[A-Z][a-z]+){2,})|[A-Za-z]\w+(?:\.[a-z]\w+)+)",
    re.ASCII,
)
_TECHNOLOGY = re.compile(r"\w+(?:Script|Hub|Lab|Shell|Socket|Sockets)|\w+\.js")
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])")
# Code shows how many of these it has without giving the number.
_COUNTED = re.compile(
    r"\b(?:two|three|four|five|six|\d) (?:\w+ )?(?:arguments|branches|fields|functions|methods"
    r"|parameters|variables)\b|[两二三四五六\d]个参数|\b(?:UTF|[Bb]ase|IPv)-?\d+"
)
_LINE = re.compile(r"\blines? (\d+)(?:(?: to | and |[-–])(\d+))?|第 ?(\d+) ?行")
_ON_SUBJECT = 0.5


def invented(statement: str, code: Passage) -> str:
    """Why the passage cannot confirm it: a name or a number that is not there."""
    known = f"{code.title} {code.heading} {code.text}"
    if absent := [name for name in identifiers(statement) if not _has(known, name)]:
        return f"the source does not name {absent[0]}"
    said = _LINE.sub(lambda found: "" if _is_line(found, code) else found[0], statement)
    given = {figure.lstrip("-") for figure in numbers.possible(_with_plain_numbers(known))}
    changed = {figure.lstrip("-") for figure in numbers.stated(_COUNTED.sub("", said))} - given
    return f"the source does not give the number {min(changed)}" if changed else ""


def describes(statement: str, code: Passage, least: float) -> bool:
    """Whether it names something in the passage, or has that share of its words from there."""
    known = f"{code.title} {code.text}"
    defined = re.findall(r"\b(?:class|def|fn|func|function) (\w{3,})", code.text)
    return (
        any(_has(known, name) for name in identifiers(statement))
        or any(_has(statement, name) for name in defined)
        or coverage(statement, _HUMP.sub(" ", known)) >= least
    )


def is_about(statement: str, code: Passage) -> bool:
    """Whether its subject is here. What it says of that may name things that are not."""
    subject = identifiers(statement)[:1]
    known = f"{code.title} {code.text}"
    return _has(known, subject[0]) if subject else describes(statement, code, _ON_SUBJECT)


def identifiers(statement: str) -> list[str]:
    written = (quoted or bare for quoted, bare in _IDENTIFIER.findall(statement))
    kept = (text for text in written if not _TECHNOLOGY.fullmatch(text))
    return [name for text in kept for name in re.findall(r"[A-Za-z_]\w*", text, re.ASCII)]


def _has(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){name}(?!\w)", text, re.ASCII | re.IGNORECASE))


def _is_line(found: re.Match[str], code: Passage) -> bool:
    first = code.page or 1
    last = first + code.text.count("\n")
    return all(first <= int(number) <= last for number in found.groups() if number)


def _with_plain_numbers(code: str) -> str:
    """10_000 is one number, and the 1,200 of f(1,200) may be two."""
    return f"{re.sub(r'(?<=[0-9])_(?=[0-9])', '', code)} {code.replace(',', ' ')}"
