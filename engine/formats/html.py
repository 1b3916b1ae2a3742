"""One HTML file that runs no script and loads nothing."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import jinja2

from engine.formats.values import Document

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("engine", "formats"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def as_html(document: Document) -> str:
    style = Path(__file__).with_name("report.css").read_text("utf-8")
    digest = b64encode(sha256(style.encode()).digest()).decode()
    template = _TEMPLATES.get_template("report.html")
    return template.render(document=document, style=style, digest=digest)
