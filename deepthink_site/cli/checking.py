"""`deepthink check`: claims against the evidence that comes with them."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from deepthink_site.cli.output import tell
from deepthink_site.supervisor.models import models_for_command, runs_local_llm_or_judge
from engine.backends.local.client import ModelProcess
from engine.errors import BadInput, Unreadable
from engine.ports import Judge, Reply
from engine.text.decoding import decode_json
from engine.values import Verdict
from sessions_app import configuration
from sessions_app.checks import Malformed, Row, check_rows, parse_lines
from sessions_app.wiring import lone_judge

_NOT_LINES = re.compile(r"\s*(?:\[\s*\{|\{ *\n)")


def check(file: BinaryIO) -> int:
    parsed = list(parse_lines(_text(file)))
    rows = [row for row in parsed if isinstance(row, Row)]
    for bad in (row for row in parsed if isinstance(row, Malformed)):
        tell(f"{file.name}, line {bad.line}: {bad.problem}", "yellow")
    if configuration.current().judge != "nli":
        tell("Confidence is not calibrated for this judge. It is with DEEPTHINK_JUDGE=nli.", "dim")
    unchecked = False
    with running_judge() as judge:
        for result in check_rows(judge, rows):
            print(json.dumps(result, ensure_ascii=False), flush=True)
            unchecked |= result["verdict"] == Verdict.UNCHECKED
    return 2 if len(rows) < len(parsed) else int(unchecked)


@contextmanager
def running_judge(replies: list[Reply] | None = None) -> Iterator[Judge]:
    with running_models() as local:
        yield lone_judge(local, replies)


@contextmanager
def running_models() -> Iterator[ModelProcess]:
    told: set[str] = set()

    def progress(message: str, _fraction: float | None) -> None:
        if message not in told:
            told.add(message)
            tell(message, "dim")

    with models_for_command(runs_local_llm_or_judge(), progress) as process:
        yield process


def _text(file: BinaryIO) -> str:
    if not (data := file.read()).strip():
        raise BadInput(f"{file.name} is empty. Give one JSON object to a line.")
    try:
        text = decode_json(data)
    except Unreadable as problem:
        raise BadInput(f"{file.name} cannot be read: {problem}.") from problem
    if _NOT_LINES.match(text):
        raise BadInput(
            f"{file.name} is a JSON list, or is indented. Give one object to a line, "
            "as `jq -c '.[]'` or `jq -c .` prints them."
        )
    return text
