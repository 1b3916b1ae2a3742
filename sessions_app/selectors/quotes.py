"""A quote inside the stored copy of its source, and how much of that a person may see."""

from django.contrib.auth.models import User

from sessions_app.models import Evidence, Passage, Session, Source

# Enough for the whole of most documents, and not so much that a book stalls the browser.
CHARACTERS_AROUND = 40_000
# Enough to see that a quote is fair. A session is shared, and its owner's library is not.
_AROUND_FOR_OTHERS = 1000


def may_see_whole(user: User, session: Session, source: Source) -> bool:
    return source.is_page or session.is_owned_by(user)


def reach_for(user: User, session: Session, source: Source) -> int:
    return CHARACTERS_AROUND if may_see_whole(user, session, source) else _AROUND_FOR_OTHERS


def surroundings(span: Evidence | Passage, around: int) -> dict[str, str]:
    text, quote = span.source.text, span.passage
    first, last = max(0, quote.start - around), quote.end + around
    return {
        "before": "…" * (first > 0) + text[first : quote.start],
        "quote": text[quote.start : quote.end],
        "after": text[quote.end : last] + "…" * (last < len(text)),
    }
