"""Every route of the site, so that a new one cannot escape a test."""

import re

from django.urls import URLResolver, get_resolver

PLACEHOLDER = re.compile(r"<(?:\w+:)?(\w+)>")


def routes(resolver=None, prefix="/"):
    """Each as its path with placeholders."""
    for pattern in (resolver or get_resolver()).url_patterns:
        path = prefix + str(pattern.pattern)
        yield from routes(pattern, path) if isinstance(pattern, URLResolver) else [path]


def filled(route, values):
    return PLACEHOLDER.sub(lambda found: str(values[found[1]]), route)
