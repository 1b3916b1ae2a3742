"""Which files are source code. These are cited by line, where a PDF is cited by page."""

import re
from pathlib import PurePath

_ENDINGS = """
.c .cc .cfg .cpp .cs .go .h .hpp .ini .java .js .json .jsx .kt .lua .php .pl .py .r .rb .rs .scala
.sh .sql .swift .tcl .toml .ts .tsx .vue .xml .yaml .yml
"""
ENDINGS = frozenset(_ENDINGS.split())
# A page's title, which only looks like a file's name.
_ABOUT_A_PRODUCT = re.compile(
    r" [\w.]*\.js$|^(?:Chart|D3|Express|Next|Node|Nuxt|React|Three|Vue)\.js$"
)


def is_code(name: str) -> bool:
    return PurePath(name).suffix.lower() in ENDINGS and not _ABOUT_A_PRODUCT.search(name)
