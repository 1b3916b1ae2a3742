"""The Django project, the `deepthink` command and the supervisor of its processes."""

import os


def use_settings() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deepthink_site.settings")
