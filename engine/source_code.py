"""Which files are source code. These are cited by line, where a PDF is cited by page."""

from pathlib import PurePath

_ENDINGS = """
.c .cc .cfg .cpp .cs .go .h .hpp .ini .java .js .json .jsx .kt .lua .php .pl .py .r .rb .rs .scala
.sh .sql .swift .tcl .toml .ts .tsx .vue .xml .yaml .yml
"""
ENDINGS = frozenset(_ENDINGS.split())


def is_code(name: str) -> bool:
    return PurePath(name).suffix.lower() in ENDINGS
