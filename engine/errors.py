"""Every failure that we can name. Each message is one line and ends with the fix, if any."""


class DeepthinkError(Exception):
    pass


class BadInput(DeepthinkError):
    """The user asked for something that cannot be done as asked."""


class Unreadable(DeepthinkError):
    """A document cannot be turned into text. The message is the cause."""


class Gone(Unreadable):
    """Its server says that a page does not exist."""

    def __init__(self, message: str, url: str) -> None:
        super().__init__(message)
        self.url = url


class Outage(DeepthinkError):
    """A service cannot be used until someone fixes it, so the session pauses."""


class Hiccup(Outage):
    """An outage that may pass by itself, so trying again could help."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class BadReply(DeepthinkError):
    """The LLM answered, but never in the shape that was asked for."""

    def __init__(self, message: str, position: str) -> None:
        super().__init__(message)
        self.position = position
