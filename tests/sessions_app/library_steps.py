"""What the library's tests do alike."""

from dataclasses import replace

from django.core.files.uploadedfile import SimpleUploadedFile

from engine.sources.readers import read_document
from engine.values import Depth
from sessions_app.actions.library import refresh
from sessions_app.actions.sessions import start_session
from sessions_app.library import reading
from sessions_app.library.search import LibrarySearch
from sessions_app.queue import SERVER_QUEUE
from tests.samples import GOAL


def file(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def found(collection, query):
    refresh(collection)
    return [hit.text for hit in LibrarySearch([collection]).search("", query, 10)]


def begin(user, *collections, auto=True, **options):
    return start_session(
        user, GOAL, collections, SERVER_QUEUE, auto=auto, depth=Depth.QUICK, **options
    )


def readers_add(monkeypatch, **fields):
    """Every document that is read from now on has these fields."""
    monkeypatch.setattr(
        reading, "read_document", lambda *given: replace(read_document(*given), **fields)
    )
