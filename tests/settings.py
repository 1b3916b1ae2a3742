"""The product's settings, in a state folder of the tests' own and blind to the developer's."""

import atexit
import os
import secrets
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("DEEPTHINK_", "OPENAI_")) or name.endswith("_KEY"):
        del os.environ[name]
os.environ["DEEPTHINK_SEARCH"] = "none"  # a test names the loopback services that it has started
os.environ["DEEPTHINK_EMBEDDER"] = "none"  # or every test would download and run two models
os.environ["DEEPTHINK_HOME"] = tempfile.mkdtemp()
os.environ["DEEPTHINK_SECRET_KEY"] = secrets.token_urlsafe(50)
atexit.register(shutil.rmtree, os.environ["DEEPTHINK_HOME"])

from deepthink_site.settings import *  # noqa: E402, F403
from deepthink_site.settings import DATABASES, HOME  # noqa: E402

del os.environ["DEEPTHINK_SECRET_KEY"]  # the processes that tests start find their own
_database = DATABASES["default"]
if "sqlite" in _database["ENGINE"]:
    # Jobs write from several threads, which an in-memory database does not allow.
    _database["TEST"] = {"NAME": HOME / "test.sqlite3"}
    _database["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
else:
    _database["TEST"] = {"NAME": f"test_{os.getpid()}"}
    # A whole test may be one transaction, and wait within it.
    _database["OPTIONS"]["options"] = "-c synchronous_commit=off"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
