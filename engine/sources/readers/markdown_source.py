"""Where a Markdown file differs from the page that is made of it."""

import re

from engine.sources.marks import footnote
from engine.sources.readers.html import as_seen
from engine.sources.readers.html_tree import parse_html, raw_text

# Each line must look like a setting, or the text between two rules would pass for front matter.
_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+) *\n(?=(?: *\n|#.*\n)*[\w-]+ *[:=])"
    r"(?:(?:[\w-]+ *[:=].*|[ \t#\[\]].*|- .*|)\n)*?(?:---|\.\.\.|\+\+\+) *(?:\n|\Z)"
)
_SETTING = re.compile(r"""^(\w+) *[:=] *(?:\n *- )?["']?(.*?)["']? *$""", re.MULTILINE)
_CODE = r"(?P<code>^ *(?P<fence>`{3,}|~{3,})(?![^\n]*`).*?(?:^ *(?P=fence)|\Z)|`[^`\n]+`)"
_UNSEEN = re.compile(
    rf"{_CODE}|<!--(?:(?!<!--).)*?-->"
    r"|~~(?=[^\s~])(?:[^~\n]|~(?!~)|\n(?![ \t]*\n))+?(?<=\S)~~"  # struck out
    r"|data:image/[\w+.-]+;base64,[\w+/=]+",
    re.DOTALL | re.MULTILINE,
)
# Tags within a line that change what it says. Within a piece of HTML, that is read as a whole.
_TAGGED = re.compile(
    rf"{_CODE}|<(?P<tag>su[bp]|s|del|strike|math"
    r"|(?:span|font|mark|small)(?= [^<>]*(?:style|hidden|face|class)))"
    r"(?: [^<>]*)?>(?:(?!\n\n).){0,3000}?</(?P=tag)>",
    re.DOTALL | re.MULTILINE,
)
_NOTE = re.compile(
    rf"{_CODE}|^ {{0,3}}\[\^(?P<label>[^\]\s]+)\]:"
    r"(?P<note>[^\n]*(?:\n(?! {0,3}\[\^|[#|]|```)[^\n]*\S[^\n]*|\n\s*?\n(?:    |\t)[^\n]+)*)",
    re.DOTALL | re.MULTILINE,
)
_MARK = re.compile(
    rf"{_CODE}|\[\^(?P<label>[^\]\s]+)\]|(?<=\S)\^\[(?P<note>[^\[\]]+ [^\[\]]+)\](?!\()",
    re.DOTALL | re.MULTILINE,
)


def front_matter(markdown: str) -> dict[str, str]:
    found = _FRONT_MATTER.match(markdown)
    return {key.lower(): value for key, value in _SETTING.findall(found[0] if found else "")}


def visible(markdown: str) -> str:
    """Without front matter, comments, struck-out text and embedded pictures."""
    found = _FRONT_MATTER.match(markdown)
    return _UNSEEN.sub(r"\g<code>", markdown[found.end() if found else 0 :])


def as_rendered(markdown: str) -> str:
    """What is visible, with tags for raised or struck text applied and footnotes at their marks."""
    text = visible(markdown)
    if "^" in text:
        text = _with_notes(text)
    return _TAGGED.sub(_shown, text) if "</" in text else text


def _shown(tagged: re.Match[str]) -> str:
    if tagged["code"]:
        return tagged[0]
    # How it is written depends on whether a digit stands before it.
    before = "0" if tagged.string[tagged.start() - 1 : tagged.start()].isdigit() else "x"
    return raw_text(as_seen(parse_html(before + tagged[0])))[1:].replace("\n", " ")


def _with_notes(text: str) -> str:
    notes = {one["label"].lower(): one["note"] for one in _NOTE.finditer(text) if one["label"]}
    cited = {(one["label"] or "").lower() for one in _MARK.finditer(_NOTE.sub(r"\g<code>", text))}

    def placed(mark: re.Match[str]) -> str:
        label = (mark["label"] or "").lower()
        note = mark["note"] or (notes.get(label) if label in cited else None)
        return footnote(note.replace("|", "/")) if note else mark[0]  # a bar would end a cell

    text = _NOTE.sub(
        lambda one: "" if one["label"] and one["label"].lower() in cited else one[0], text
    )
    return _MARK.sub(placed, text)
