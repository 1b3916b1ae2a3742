"""`deepthink memory`."""

from deepthink_site.cli import output
from sessions_app.actions import memory as actions
from sessions_app.actions.accounts import terminal_user
from sessions_app.selectors.published import memories_as_json


def memory(forget: int | None, forget_all: bool, as_json: bool, user: str | None) -> int:
    person = terminal_user(user)
    if forget_all or forget is not None:
        actions.forget(person, None if forget_all else forget)
    memories = memories_as_json(person)
    if as_json:
        output.result_json(memories)
    for one in () if as_json else memories:
        output.result("{id}  {date}  {kind}: {text} ({source})".format(**one))
    return 0
