"""Puts a query the way that a service can take it."""

import re

from engine.language import UNSPACED
from engine.rules.queries import subject_of
from engine.text.sentences import one_line
from engine.text.terms import STOP_WORDS, keywords

_MAX_CHARACTERS = 390
_MAX_WORDS = 45
# Words may come from a page by way of the LLM. They must not name what is fetched, nor act as a
# service's commands: SearXNG takes a leading "!", ":" or "<" as one.
_COMMAND = re.compile(
    r"\w+://\S+|\b(?:site|inurl|intitle|filetype|ext):\S*|(?<!\S)[!:<+-]+|[\"“”]", re.IGNORECASE
)
_WORD = re.compile(rf"[{UNSPACED}]+|(?:(?![{UNSPACED}])\w)+(?:[.-][A-Za-z0-9]+)*[+#]*")
_CHINESE_FILLER = re.compile(
    "请问|为什么|是什么|什么是|有哪些|什么|怎么样?|怎样|如何|哪些|多少|是否|是多久|[的了吗呢]"
)
_KEYWORD_COUNTS = (6, 3)


def plain_query(text: str) -> str:
    """Within every general service's limit, and cut between words where there are any."""
    words = one_line(_COMMAND.sub(" ", _COMMAND.sub(" ", text))).split()[:_MAX_WORDS]
    return cut(" ".join(words), _MAX_CHARACTERS)


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit + 1].rpartition(" ")[0] or text[:limit]


def keyword_queries(text: str) -> list[str]:
    """For services that find only what holds every word: a few words, then fewer."""
    found = _WORD.findall(_CHINESE_FILLER.sub(" ", subject_of(plain_query(text))))
    words = list({w.lower(): w for w in found if w.lower() not in STOP_WORDS}.values())
    # Names first, then long words, which tend to be the rare ones.
    telling = sorted(words, key=lambda word: (word.islower(), -len(word)))
    queries = (
        " ".join(word.lower() for word in words if word in telling[:count])
        for count in _KEYWORD_COUNTS
    )
    return [cut(query, 200) for query in dict.fromkeys(queries) if keywords(query)]
