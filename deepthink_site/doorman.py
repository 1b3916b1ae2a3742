"""Refuses a request from its headers. daphne alone would hold any body in memory, from anybody."""

import json
from http import HTTPStatus
from io import BytesIO
from typing import Any

from daphne import http_protocol
from django.conf import settings
from twisted.internet.address import IPv4Address

from deepthink_site.limits import Pace, limit_for

# Clients read a reply only once they have sent their body, and would see a closed connection.
_LINGER_SECONDS = 10
_UNCOUNTED = (b"/static/", b"/healthz")

_pace = Pace(settings.REQUESTS_PER_SECOND)


def install() -> None:
    """daphne has no setting for its request class."""
    http_protocol.WebRequest = _Request


class _Request(http_protocol.WebRequest):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options, parsePOSTFormSubmission=False)  # Django does that
        self._received, self._is_refused = 0, False

    def gotLength(self, length: int | None) -> None:
        self._target = self.channel._path  # the request itself is told only after its body
        self._limit = limit_for(self._target, self.getHeader(b"content-type") or b"")
        self.content = BytesIO()
        if not self._target.startswith(_UNCOUNTED) and not _pace.allows(self._peer().host):
            self._refuse(HTTPStatus.TOO_MANY_REQUESTS, _pace.refusal)
        elif (length or 0) > self._limit.size:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, self._limit.refusal)
        else:
            super().gotLength(length)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        if self._received > self._limit.size and not self._is_refused:  # it gave no length
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, self._limit.refusal)
        if not self._is_refused:
            super().handleContentChunk(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if self._is_refused:
            self.channel.loseConnection()
        else:
            super().requestReceived(command, path, version)

    def process(self) -> Any:
        self.client = self._peer()
        return super().process()

    def _peer(self) -> Any:
        """Behind a proxy, the address that it added. Any before that one are the client's word."""
        forwarded = ",".join(self.requestHeaders.getRawHeaders("x-forwarded-for", []))
        if settings.BEHIND_PROXY and forwarded:
            return IPv4Address("TCP", forwarded.rpartition(",")[2].strip()[:50], 0)
        return self.channel.getPeer()

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self._is_refused = True
        self.requestHeaders.removeHeader(b"expect")  # or Twisted would ask for the body
        is_api = self._target.startswith(b"/api/")
        body = json.dumps({"detail": message, "problems": []}) if is_api else message
        lines = [
            f"HTTP/1.1 {status.value} {status.phrase}",
            f"Content-Type: {'application/json' if is_api else 'text/plain'}",
            f"Content-Length: {len(body)}",
            *["Retry-After: 1"] * (status is HTTPStatus.TOO_MANY_REQUESTS),
            "Connection: close",
        ]
        self.channel.write("\r\n".join([*lines, "", body]).encode())
        self.channel.callLater(_LINGER_SECONDS, self.channel.transport.loseConnection)
