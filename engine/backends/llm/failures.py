"""Tells a model server's errors apart, so that each gets its own message and its own fix."""

from engine.errors import Hiccup, Outage
from engine.text.sentences import one_line

_NO_CREDIT = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "credit balance is too low",
    "billing_not_active",
    "spend_limit_exceeded",
    "usage_limit_exceeded",
    "insufficient balance",
)
_OVERFLOW = ("context_length_exceeded", "maximum context length", "exceed_context_size", "too long")
_BAD_KEY = ("invalid_api_key", "api key not valid", "incorrect api key")
_NO_SUCH_MODEL = ("model_not_found", "does not exist", "not exist", "not found", "valid model")


def unreachable(server: str) -> Hiccup:
    return Hiccup(f"Cannot reach the model server at {server}. Start it, or fix OPENAI_BASE_URL.")


def too_long(llm: str) -> Outage:
    return Outage(
        f"The context window of {llm} is too small for the prompt. "
        "Set DEEPTHINK_CONTEXT_TOKENS to its real size, or give the model a larger one."
    )


def explain(status: int, body: str, server: str, llm: str, retry_after: float | None) -> Outage:
    said = body.lower()
    if status == 402 or _any(_NO_CREDIT, said):
        return Outage(
            f"The account at {server} has no credit left. Add credit, or use another key."
        )
    if status == 401 or _any(_BAD_KEY, said):
        return Outage(f"The model server at {server} refused the API key. Check OPENAI_API_KEY.")
    if status in (400, 413) and _any(_OVERFLOW, said):
        return too_long(llm)
    if status in (400, 404) and "model" in said and _any(_NO_SUCH_MODEL, said):
        return Outage(
            f"The server at {server} does not know the model '{llm}'. "
            "Set DEEPTHINK_MODEL to one that it serves."
        )
    if status in (404, 405):
        return Outage(f"There is no chat API at {server}. OPENAI_BASE_URL usually ends in /v1.")
    if status == 429:
        message = f"The model server at {server} is limiting our rate. Wait a little."
        return Hiccup(message, retry_after)
    detail = one_line(body)[:200]
    if status in (408, 409) or status >= 500:
        message = f"The model server at {server} failed ({status}: {detail}). Try again later."
        return Hiccup(message, retry_after)
    return Outage(f"The model server at {server} refused the request ({status}: {detail}).")


def _any(marks: tuple[str, ...], text: str) -> bool:
    return any(mark in text for mark in marks)
