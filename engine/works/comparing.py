"""Holds what a text says of a work against what a registry lists."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from engine.language import is_chinese
from engine.text.terms import words
from engine.works.values import WRITINGS, Finding, Listing, Lookup, Mention, Scheme

_SAME_TITLE = 0.92
_MOST_PARTS = 100
_FEWEST_WORDS = 2  # in a main title that stands for the whole


def compare(mention: Mention, listings: Sequence[Listing], registry: str) -> Lookup:
    """A search by title gives guesses, of which only one with that title is the work."""
    if not mention.key:
        listings = [one for one in listings if _has_title(mention, one.title)]
    if not listings:
        return Lookup(Finding.NOT_FOUND, f"{registry} lists no such work")
    best = min(listings, key=lambda one: (len(list(_differences(mention, one))), not one.retracted))
    differences = list(_differences(mention, best))
    renamed = mention.scheme is Scheme.REPOSITORY and best.title.lower() != mention.key.lower()
    remarks = [
        *differences,
        *[f"under the new name {best.title}"] * renamed,
        *["as archived"] * (best.archived and not mention.called_active),
        *["as retracted"] * best.retracted,
    ]
    return Lookup(
        Finding.DIFFERS if differences or renamed else Finding.FOUND,
        f"{registry} lists it {', '.join(remarks)}".strip(),
        best.url,
        best.retracted,
        is_harmless=not differences,
    )


def _has_title(mention: Mention, listed: str) -> bool:
    """Either may lack the subtitle. A slip of spelling is forgiven, but not a word more or less."""
    given = mention.title
    if any(
        _is_alike(*pair)
        for pair in ((given, listed), (given, _main(listed)), (_main(given), listed))
    ):
        return True
    parts = [_spelt(part) for part in re.split(r"[.,?!\[(\"“”]", mention.entry)]
    spans = combinations(range(len(parts) + 1), 2) if len(parts) < _MOST_PARTS else ()
    return _spelt(listed) in (" ".join(filter(None, parts[start:end])) for start, end in spans)


def _is_alike(given: str, listed: str) -> bool:
    one, other = _spelt(given), _spelt(listed)
    if one.replace(" ", "") == other.replace(" ", ""):
        return True
    likeness = SequenceMatcher(None, one, other, autojunk=False).ratio
    return one.count(" ") == other.count(" ") and likeness() >= _SAME_TITLE


def _differences(mention: Mention, listing: Listing) -> Iterator[str]:
    if listing.archived and mention.called_active:
        yield "as archived"
    if listing.lacks_version:
        yield f"without a version {mention.version}"
    if mention.scheme not in WRITINGS:
        return
    comparable = (
        mention.title and listing.title and is_chinese(mention.title) == is_chinese(listing.title)
    )
    if comparable and not _has_title(mention, listing.title):
        yield f"with the title “{listing.title}”"
    authors = f" {_spelt(' '.join(listing.authors))} "
    if re.search("[a-z]", authors) and any(
        f" {_spelt(s)} " not in authors for s in mention.surnames
    ):
        yield f"by {', '.join(listing.authors[:3])}" + " and others" * (len(listing.authors) > 3)
    # A preprint or an online version often comes a year before the issue.
    if mention.year and listing.years and all(abs(mention.year - y) > 1 for y in listing.years):
        yield f"under the year {min(listing.years)}"


def _main(title: str) -> str:
    main = re.split(r"[:：(（]| [–—-] ", title)[0]
    return main if len(words(main)) >= _FEWEST_WORDS or len(main) > 2 * _FEWEST_WORDS else title


def _spelt(text: str) -> str:
    bare = re.sub(r"^(?:retracted|withdrawn)(?: article)?: *|^(?:the|an?) ", "", text.lower())
    letters = (c for c in unicodedata.normalize("NFKD", bare) if not unicodedata.combining(c))
    return " ".join(words("".join(letters).replace("&", " and ")))
