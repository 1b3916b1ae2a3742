"""Optional packages."""

import shlex
import sys


def install_command(extra: str) -> str:
    """It works in any folder: pip reads the extra from the copy that this interpreter has.

    That is why it names the interpreter. Another's pip would look for Deepthink on an index.
    """
    return shlex.join([sys.executable, "-m", "pip", "install", f"deepthink[{extra}]"])
