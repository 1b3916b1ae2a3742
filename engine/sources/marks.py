"""How raised text, lowered text and footnotes are written in the stored text of every format."""

import re

from engine.text.sentences import one_line, sentence_spans

FOOTNOTE = re.compile(r"\[Footnote: .*?\](?=\s|$)")

_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_ONE_TOKEN = re.compile(r"[-+−]?\w+")
# Unicode keeps these two for a program's own use, so hardly any document holds them.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_PENDING = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


def raised(text: str) -> str:
    """Unmarked, $45 with a raised 1 would read as $451, and a million as 106."""
    if text.strip() in _ORDINAL_ENDINGS or not any(map(str.isalnum, text)):
        return text
    return _marked("^", re.sub(r"^(\s*)[–−]", r"\1-", text))


def lowered(text: str, before: str) -> str:
    """CO2 stays as people search for it. After a digit, a lowered one would change the number."""
    return _marked("_", text) if before[-1:].isdigit() and text[:1].isdigit() else text


def _marked(sign: str, text: str) -> str:
    bare = text.strip()
    # A closing bracket of its own, as in a citation's [12], already parts it from what follows.
    is_one = _ONE_TOKEN.fullmatch(bare) or (bare[0], bare[-1]) in (("(", ")"), ("[", "]"))
    return (f"{sign}{bare}" if is_one else f"{sign}({bare})") + " " * text[-1].isspace()


def footnote(note: str) -> str:
    """What a reader puts in place of a footnote's mark, for `with_footnotes` to move."""
    note = one_line(without_footnotes(note))
    return f"{_OPEN}{note}{_CLOSE}" if note else ""


def without_footnotes(text: str) -> str:
    """Without those that `with_footnotes` has yet to place."""
    return _PENDING.sub("", text) if _OPEN in text else text


def only_footnotes(text: str) -> str:
    return "".join(found[0] for found in _PENDING.finditer(text))


def without_signs(text: str) -> str:
    """With a space for each sign that `footnote` uses, so that no offset moves."""
    return text.replace(_OPEN, " ").replace(_CLOSE, " ")


def with_footnotes(text: str) -> str:
    """With each footnote after its own sentence, since it often holds the caveat."""
    if _OPEN not in text:
        return text
    first, *rest = _PENDING.split(text)
    notes, offset = [], len(first)
    for note, following in zip(rest[::2], rest[1::2], strict=True):
        notes.append((offset, note))
        offset += len(following)
    text = "".join([first, *rest[1::2]])
    ends = [end for _, end in sentence_spans(text)] or [len(text)]
    placed = [(next((end for end in ends if end >= at), ends[-1]), note) for at, note in notes]
    for end, note in reversed(dict.fromkeys(placed)):
        text = f"{text[:end]} [Footnote: {note}]{text[end:]}"
    return text.strip()
