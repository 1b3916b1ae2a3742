from enum import StrEnum


def choices(values: type[StrEnum]) -> list[tuple[str, str]]:
    """Lets a column hold one of the engine's own enumerations."""
    return [(value.value, value.value.replace("_", " ")) for value in values]
