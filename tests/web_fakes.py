"""Stand-ins for the web's ports."""

from contextlib import contextmanager
from functools import cache

from engine.backends.http import Http
from engine.backends.pages.addresses import Guard
from engine.backends.pages.parsers import Parsers
from engine.backends.pages.reader import WebPages
from engine.errors import Busy
from engine.web.values import Batch


class OpenTurnstile:
    """Never waits, and remembers what it was told."""

    def __init__(self):
        self.paces, self.holds, self.failures, self.rests = [], {}, [], {}

    @contextmanager
    def turn(self, name, pace, patience):
        if self.holds.get(name, 0) > patience:
            raise Busy("held", self.holds[name])
        self.paces.append(pace)
        yield

    def hold(self, name, seconds):
        self.holds[name] = seconds

    def note(self, name, failure):
        self.failures += [failure] * bool(failure)

    def resting(self, name):
        return self.rests.get(name, "")


class Memory(dict):
    def get(self, key, shape, make):
        if key not in self:
            self[key] = make()
        return self[key]


class Engine:
    """A search service that gives its `batches` page by page, or raises them."""

    serves, site, english_only, needs_every_word = (), "", False, False

    def __init__(self, title, *batches, **traits):
        self.title = self.identity = title
        self.batches, self.queries = batches or ([],), []
        vars(self).update(traits)

    def search(self, query, patience):
        self.queries.append(query)
        if isinstance(batch := self.batches[query.page], Exception):
            raise batch
        return Batch(tuple(batch), query.page + 1 < len(self.batches))


_parsers = cache(Parsers)


def reader(guard=None, http=None, parsers=None):
    guard = guard or Guard(["127.0.0.1"])
    return WebPages(http or Http(), guard, OpenTurnstile(), Memory(), parsers or _parsers())


def on_loopback(kind, site, setting="", contact=""):
    """A real back end, whose service is the `site`."""
    url = site.url + "/{language}" * ("{" in kind.url)
    setting = site.url if kind.variable.endswith("_URL") else setting
    return type(kind.__name__, (kind,), {"url": url})(Http(contact), OpenTurnstile(), setting)
