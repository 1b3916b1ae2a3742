"""How long a report may be. Counting the sentences of a whole book would take minutes."""

from engine.errors import Unreadable

_MOST_CHARACTERS = 1_000_000


def refuse_long(characters: int) -> None:
    if characters > _MOST_CHARACTERS:
        raise Unreadable(f"it has over {_MOST_CHARACTERS:,} characters; audit it in parts")
