"""Log lines that name their session and hold no secret."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.conf import settings

_SHORTEST_SECRET = 8  # a shorter one, such as a local server's "none", would blank out plain words
_SECRET_NAME = re.compile(r"KEY|TOKEN$|PASSWORD")
_AFTER_WHICH_COMES_A_SECRET = re.compile(
    r"(Bearer |\bdt_|[?&](?:\w*key|token)=|://[^\s/:@]*:(?=[^\s/]+@)"
    r"|(?<![\w/])/(?:r|join|welcome|reset/[\w-]+)/)[^\s/&@'\"]+",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r"/sessions/([\w-]+)")

# For the whole process: a worker has one job at a time, and runs it on many threads.
_sessions: list[str] = []
_secrets: set[str] = set()


@contextmanager
def about(session_id: str) -> Iterator[None]:
    _sessions.append(session_id)
    try:
        yield
    finally:
        _sessions.pop()


def conceal(variables: Mapping[str, object]) -> None:
    """The values of those whose names say that they are secret."""
    values = (value for name, value in variables.items() if _SECRET_NAME.search(name))
    _secrets.update(v for v in values if isinstance(v, str) and len(v) >= _SHORTEST_SECRET)


def without_secrets(text: str) -> str:
    own = ("SECRET_KEY", "LLM_KEY", "MODEL_PROCESS_KEY", "EMAIL_HOST_PASSWORD")
    conceal({name: getattr(settings, name) for name in own})
    conceal(settings.SERVICE_SETTINGS | settings.DATABASES["default"])
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return _AFTER_WHICH_COMES_A_SECRET.sub(r"\1[secret]", text)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if not hasattr(record, "session"):
            path = getattr(getattr(record, "request", None), "path", "")
            record.session = next(iter(_SESSION_IN_PATH.findall(path) + _sessions[-1:]), "-")
        return without_secrets(super().format(record))
