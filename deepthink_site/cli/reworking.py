"""A finished report: print a version, revise it, or ask it a question."""

from typing import BinaryIO

from deepthink_site.cli import output, running
from engine.errors import BadInput, Unreadable
from engine.revising import Ask
from engine.text.decoding import decode
from sessions_app.actions.accounts import terminal_user
from sessions_app.actions.reworks import MAX_EDIT_CHARACTERS
from sessions_app.selectors.access import session_named
from sessions_app.selectors.reports import version_numbered


def report(session_id: str, version: int | None, body: bool, user: str | None) -> int:
    chosen = version_numbered(session_named(terminal_user(user), session_id), version)
    output.result((chosen.body if body else chosen.markdown).rstrip())
    return 0


def revise(
    session_id: str, instruction: str | None, edit: BinaryIO | None, as_json: bool, user: str | None
) -> int:
    if (instruction is None) == (edit is None):
        raise BadInput('Give either an instruction, such as "one page for my CTO", or --edit FILE.')
    kind, text = (Ask.EDIT, _read(edit)) if edit else (Ask.INSTRUCTION, instruction or "")
    return running.rework(terminal_user(user), session_id, kind, text, as_json)


def ask(session_id: str, question: str, as_json: bool, user: str | None) -> int:
    return running.rework(terminal_user(user), session_id, Ask.QUESTION, question, as_json)


def _read(file: BinaryIO) -> str:
    try:
        return decode(file.read(4 * (MAX_EDIT_CHARACTERS + 2)))
    except Unreadable as problem:
        raise BadInput(f"{file.name} cannot be read: {problem}. Save it as Markdown.") from problem
