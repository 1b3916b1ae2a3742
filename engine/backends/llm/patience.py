"""Tries a call again where its failure may pass by itself."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from engine.errors import Hiccup
from engine.ports import LLM, Reply, Request

RETRY_SECONDS = (0.5, 1.0, 3.0, 8.0)
_LONGEST_WAIT = 60.0

Result = TypeVar("Result")


def patiently(call: Callable[[], Result]) -> Result:
    pauses = list(RETRY_SECONDS)
    while True:
        try:
            return call()
        except Hiccup as hiccup:
            if not pauses or (hiccup.retry_after or 0) > _LONGEST_WAIT:
                raise
            pause = pauses.pop(0)
            time.sleep(pause if hiccup.retry_after is None else hiccup.retry_after)


@dataclass(frozen=True)
class PatientLLM:
    llm: LLM

    def complete(self, request: Request) -> Reply:
        return patiently(lambda: self.llm.complete(request))
