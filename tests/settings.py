"""The product's settings, in a state folder of the tests' own and blind to the developer's."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("DEEPTHINK_", "OPENAI_")) or name.endswith("_KEY"):
        del os.environ[name]
os.environ["DEEPTHINK_SEARCH"] = "none"  # a test names the loopback services that it has started
os.environ["DEEPTHINK_HOME"] = tempfile.mkdtemp()
atexit.register(shutil.rmtree, os.environ["DEEPTHINK_HOME"])

from deepthink_site.settings import *  # noqa: E402, F403
from deepthink_site.settings import DATABASES, HOME  # noqa: E402

# Jobs write from several threads, which an in-memory database does not allow.
DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
