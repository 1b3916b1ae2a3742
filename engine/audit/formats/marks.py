"""How citations are spelled once every format has become plain text.

A link's target follows its words, between LINK_OPENS and LINK_CLOSES. A footnote mark becomes
"[label]", and its note a paragraph that starts with the same.
"""

import re

LINK_OPENS, LINK_CLOSES = "\ue000", "\ue001"
IN_CODE = "\ue002"
"""Follows a bracket that is part of some code, as in rows[3], and so opens no citation."""

_LIST_HEADING = re.compile(
    r"\W*(?:[\dIVX一二三四五六七八九十]+[.、)]? *)?(?:key |selected |主要|参考|资料)?"
    r"(?:(?:bibliography|citations|(?:end|foot)?notes|references?|sources|works cited)\b(?! o[fn])"
    r"|参考(?:文献|资料|链接)|来源|引用)",
    re.IGNORECASE,
)


def is_list_heading(text: str) -> bool:
    """Such as "VII. References" or "Sources and further reading", but not "Energy sources"."""
    is_label = len(text) <= 40 and len(text.split()) <= 4 and not re.search(r"[.。\]]$|://", text)
    return is_label and bool(_LIST_HEADING.match(text))


def marked_link(target: str) -> str:
    return f"{LINK_OPENS}{target.strip()}{LINK_CLOSES}"
