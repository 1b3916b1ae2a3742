"""PostgreSQL stores no NUL, and a model or a person may send one anywhere.

U+FFFD takes its place. One character for another keeps the offsets of quotes true.
"""

import re
from typing import Any

from psycopg import adapters
from psycopg.abc import Buffer
from psycopg.types.json import Jsonb, JsonbDumper
from psycopg.types.string import StrDumperUnknown

_ESCAPED = re.compile(rb"(?<!\\)((?:\\\\)*)\\u0000")


class _Text(StrDumperUnknown):
    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\ufffd"))


class _Json(JsonbDumper):
    def dump(self, obj: Any) -> Buffer | None:
        return _ESCAPED.sub(rb"\1\\ufffd", super().dump(obj) or b"")


def replace_in_all_queries() -> None:
    adapters.register_dumper(str, _Text)
    adapters.register_dumper(Jsonb, _Json)
