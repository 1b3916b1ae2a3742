"""Names and identifiers, which a paraphrase has to keep."""

import re
from difflib import SequenceMatcher

from engine.text.sentences import sentences
from engine.text.terms import coverage, keywords, words

_MONTHS = "January February March April May June July August September October November December"
MONTHS = tuple(_MONTHS.split())

# Not a lone initial, nor the unit in 250kW.
_WORD = re.compile(r"(?<![A-Za-zÀ-ɏ0-9_])[A-Za-zÀ-ɏ][A-Za-zÀ-ɏ0-9_]+")
_RUN = re.compile(r"[A-ZÀ-Þ][A-Za-zÀ-ɏ0-9]*(?:[ -][A-ZÀ-Þ][A-Za-zÀ-ɏ0-9]*)*")
_TOKEN = re.compile(r"[A-Za-zÀ-ɏ0-9_]+|\w")
_LONGEST_NAME = 3  # words
_ENDINGS = ("an", "db", "ese", "i", "ian", "ish", "n", "ql")
_PRONOUNS = ("He", "Her", "His", "She")


def names(text: str) -> list[str]:
    """A sentence's first word counts only where its spelling shows it to be one."""
    return [
        word[0]
        for sentence in sentences(text)
        for word in _WORD.finditer(sentence)
        if keywords(word[0])
        and word[0] not in _PRONOUNS
        and _is_name(word[0], first=not words(sentence[: word.start()]))
    ]


def absent_names(statement: str, evidence: str) -> list[str]:
    """Those of which the evidence has no part at all: "Obama" will do for "Barack Obama"."""
    found = names(statement)
    runs = [run for run in _RUN.findall(statement) if set(_WORD.findall(run)) & set(found)]
    runs = [re.sub(r"^(?:An?|At|By|In|On|The) ", "", run) for run in runs]
    runs += [name for name in found if not _RUN.fullmatch(name)]
    return [run for run in runs if not _is_mentioned(run, evidence)]


def swapped_name(statement: str, sentence: str, evidence: str) -> str:
    """A name that the evidence lacks, in the very place where its sentence has another."""
    ours, theirs = _TOKEN.findall(statement), _TOKEN.findall(sentence)
    matcher = SequenceMatcher(None, [w.lower() for w in ours], [w.lower() for w in theirs], False)
    for change, start, end, its_start, its_end in matcher.get_opcodes():
        if change == "replace":
            # Behind "a", a first word counts too: only a name is put in place of a name.
            absent = absent_names(" ".join(["a", *ours[start:end]]), evidence)
            rivals = absent_names(" ".join(["a", *theirs[its_start:its_end]]), statement)
            whole = all(word[0].isupper() or "_" in word for word in ours[start:end])
            if absent and rivals and whole and its_end - its_start <= _LONGEST_NAME:
                return absent[0]
    return ""


def _is_name(word: str, first: bool) -> bool:
    return "_" in word or word[1:] != word[1:].lower() or (word[0].isupper() and not first)


def _is_mentioned(name: str, evidence: str) -> bool:
    if "_" in name:
        return name.lower() in evidence.lower() or " ".join(words(name)) in " ".join(
            words(evidence)
        )
    known = words(evidence)
    initials = "".join(word[0] for word in known if keywords(word) or len(word) == 1)
    parts = keywords(name)
    if len(parts) > 1 and (short := "".join(part[0] for part in parts)) in known:
        return len(short) > 1
    return any(
        coverage(part, evidence)
        or (name.isupper() and len(part) > 1 and part in initials)
        or any(_shortens(word, part) or _shortens(part, word) for word in known)
        or (name in MONTHS and part[:3] in known)
        for part in parts
    )


def _shortens(short: str, long: str) -> bool:
    """As "Postgres" does "PostgreSQL", and "America" "American", but not "Java" "JavaScript"."""
    return long.startswith(short) and len(short) > 3 and long[len(short) :] in _ENDINGS
