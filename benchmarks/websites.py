"""Web sites on loopback, and a search over their pages that answers as SearXNG does."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from engine.errors import Unreadable
from engine.sources.readers import read_document
from engine.text.terms import keywords

Answer = tuple[dict[str, str], bytes]
"""Headers and a body."""
Site = Callable[[str], Answer | None]
"""By the path with its query. None is a 404."""

_RESULTS = 10


@contextmanager
def serving(site: Site, host: str = "127.0.0.1", latency: float = 0.0) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            time.sleep(latency)
            answer = site(self.path)
            headers, body = answer or ({}, b"")
            with suppress(ConnectionError):
                self.send_response(200 if answer else 404)
                for name, value in {**headers, "Content-Length": str(len(body))}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server((host, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://{host}:{server.server_port}"
        server.shutdown()


def folder_site(folder: Path) -> Site:
    pages = {f"/{path.relative_to(folder)}": path for path in folder.rglob("*.html")}
    kind = {"Content-Type": "text/html; charset=utf-8"}
    return lambda path: (kind, pages[path].read_bytes()) if path in pages else None


@contextmanager
def searchable_web(folders: Sequence[Path]) -> Iterator[dict[str, str]]:
    """Each folder of HTML becomes a site. Gives the variables that point Deepthink at them."""
    index, lock = sqlite3.connect(":memory:", check_same_thread=False), threading.Lock()
    index.execute(
        "CREATE VIRTUAL TABLE pages USING fts5(url UNINDEXED, title, text, tokenize=porter)"
    )

    def search(path: str) -> Answer:
        asked = parse_qs(urlsplit(path).query)
        words = " OR ".join(f'"{word}"' for word in keywords(asked["q"][0]))
        with lock:
            rows = index.execute(
                "SELECT url, title, snippet(pages, 2, '', '', '…', 30) FROM pages(?)"
                " ORDER BY bm25(pages, 0, 5) LIMIT ? OFFSET ?",
                (words, _RESULTS, (int(asked["pageno"][0]) - 1) * _RESULTS),
            ).fetchall()
        results = [dict(zip(("url", "title", "content"), row, strict=True)) for row in rows]
        return {"Content-Type": "application/json"}, json.dumps({"results": results}).encode()

    with ExitStack() as stack:
        hosts = [f"127.0.0.{number}" for number in range(1, len(folders) + 1)]
        for folder, host in zip(folders, hosts, strict=True):
            url = stack.enter_context(serving(folder_site(folder), host))
            for path in folder.rglob("*.html"):
                with suppress(Unreadable):
                    page = read_document(path.name, path.read_bytes())
                    row = f"{url}/{path.relative_to(folder)}", page.title, page.text
                    index.execute("INSERT INTO pages VALUES (?, ?, ?)", row)
        yield {
            "DEEPTHINK_SEARCH": "searxng",
            "DEEPTHINK_SEARXNG_URL": stack.enter_context(serving(search)),
            "DEEPTHINK_FETCH_ALLOW": ",".join(hosts),
        }
