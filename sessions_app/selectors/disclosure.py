"""What a session's files are called outside the server, and what only its owner is told."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from engine.report.writing import PHRASES
from engine.text.secrets import masked
from sessions_app.library.files import IGNORED, MASKED, NO_OCR, NO_PAGE
from sessions_app.models import Gap, Session
from sessions_app.web.services import SEARCHERS

ON_PURPOSE = {
    IGNORED: "git_ignored",
    MASKED: "secrets_masked",
    NO_PAGE: "no_page",
    NO_OCR: "no_ocr",
}
"""The causes that are no failure, each with the phrase that sums up its files."""

_NAMES_SHOWN = 3


def folders_of(session: Session) -> list[str]:
    return list(session.collections.exclude(path="").values_list("path", flat=True))


def relative_name(location: str, folders: Iterable[str] = ()) -> str:
    """A path from the outermost of the `folders` that holds it, or else its last part.

    A web address, or the name of an upload, stays as it is.
    """
    path = PurePath(location)
    if not path.is_absolute():
        return masked(location)
    holders = [folder for folder in map(PurePath, folders) if folder in path.parents]
    return masked(str(path.relative_to(min(holders))) if holders else path.name)


def names_document(gap: Gap) -> bool:
    """Any location does, unless it is a web page or a search service."""
    is_public = gap.location.startswith(("http://", "https://")) or any(
        gap.location == service.title for service in SEARCHERS
    )
    return bool(gap.location) and not is_public


def unread_among(gaps: Sequence[Gap], language: str, is_owner: bool) -> list[tuple[str, str]]:
    """Each location and its cause. Others get only a count of documents: a cause may name one."""
    hidden = set() if is_owner else {gap.location for gap in gaps if names_document(gap)}
    unread = [(g.location, g.text) for g in gaps if g.location and g.location not in hidden]
    if hidden:
        cause = PHRASES(language, "private_unread", count=len(hidden))
        unread.append((PHRASES(language, "private_documents"), cause))
    return list(dict.fromkeys(unread))


def left_out_on_purpose(
    skipped: Sequence[tuple[str, str]], folders: Sequence[str], language: str, is_owner: bool
) -> list[str]:
    """A line for each such cause among these locations and causes. Others get only its count."""
    lines = []
    for cause, phrase in ON_PURPOSE.items():
        if locations := list(dict.fromkeys(one for one, why in skipped if why == cause)):
            names = [relative_name(one, folders) for one in locations[:_NAMES_SHOWN]]
            listed = f" ({', '.join(names + ['…'] * (len(locations) > len(names)))})"
            lines.append(PHRASES(language, phrase, count=len(locations), names=listed * is_owner))
    return lines


def error_shown(error: str, language: str, is_owner: bool) -> str:
    """A cause may name a file, a folder or a server."""
    return error if is_owner or not error else PHRASES(language, "private_cause")
