"""Parts of a Markdown file that a reader of the page never sees."""

import re

# Each line must look like a setting, or the text between two rules would pass for front matter.
_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+) *\n(?=(?: *\n|#.*\n)*[\w-]+ *[:=])"
    r"(?:(?:[\w-]+ *[:=].*|[ \t#\[\]].*|- .*|)\n)*?(?:---|\.\.\.|\+\+\+) *(?:\n|\Z)"
)
_SETTING = re.compile(r"""^(\w+) *[:=] *(?:\n *- )?["']?(.*?)["']? *$""", re.MULTILINE)
_UNSEEN = re.compile(
    r"(?P<code>^ *(?P<fence>`{3,}|~{3,}).*?(?:^ *(?P=fence)|\Z)|`[^`\n]+`)"
    r"|<!--(?:(?!<!--).)*?-->"
    r"|~~(?=[^\s~])[^~\n]*[^\s~]~~"  # struck out
    r"|data:image/[\w+.-]+;base64,[\w+/=]+",
    re.DOTALL | re.MULTILINE,
)


def front_matter(markdown: str) -> dict[str, str]:
    found = _FRONT_MATTER.match(markdown)
    return {key.lower(): value for key, value in _SETTING.findall(found[0] if found else "")}


def visible(markdown: str) -> str:
    """Without front matter, comments, struck-out text and embedded pictures."""
    found = _FRONT_MATTER.match(markdown)
    return _UNSEEN.sub(r"\g<code>", markdown[found.end() if found else 0 :])
