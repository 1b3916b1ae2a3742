"""How large a request may be, and how many may come."""

import time
from dataclasses import dataclass, field

from sessions_app.library.files import MAX_FILE_BYTES

_MB = 2**20
_BURST_SECONDS = 10


@dataclass(frozen=True)
class Limit:
    size: int
    refusal: str


def limit_for(path: bytes, content_type: bytes) -> Limit:
    if content_type.lower().startswith(b"multipart/form-data"):
        # With room for the form's other fields.
        return Limit(
            MAX_FILE_BYTES + _MB, "The upload is over the limit of 50 MB. Send it in parts."
        )
    if path.startswith(b"/api/"):
        return Limit(_MB, "The body is over the limit of 1 MB.")
    return Limit(2 * _MB, "The form is over the limit of 2 MB.")


@dataclass
class Pace:
    """Lets each address send `rate` requests a second, and ten seconds' worth at once."""

    rate: int
    _clear_at: dict[str, float] = field(default_factory=dict)
    """When each address would have had all its requests, had they come evenly."""
    _swept: float = 0.0

    @property
    def refusal(self) -> str:
        return f"Too many requests. The limit is {self.rate} a second."

    def allows(self, address: str, now: float | None = None) -> bool:
        if not self.rate:
            return True
        now = time.monotonic() if now is None else now
        if now - self._swept > _BURST_SECONDS:
            self._clear_at = {one: at for one, at in self._clear_at.items() if at > now}
            self._swept = now
        clear_at = max(now, self._clear_at.get(address, now))
        if clear_at - now >= _BURST_SECONDS:
            return False
        self._clear_at[address] = clear_at + 1 / self.rate
        return True
