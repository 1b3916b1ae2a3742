"""A report's Markdown as HTML, with each citation a link to its evidence."""

from dataclasses import dataclass

import nh3
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from sessions_app.models import Session

_MARKDOWN = MarkdownIt("js-default").disable(["image", "autolink"])


@dataclass(frozen=True)
class ReportPage:
    html: SafeString
    contents: list[tuple[str, str]]
    """Each section's anchor and heading."""


def report_page(session: Session) -> ReportPage:
    references = {
        str(number): {"href": f"{reverse('evidence', args=[session.pk, pk])}#quote", "title": quote}
        for number, pk, quote in session.citations.values_list(
            "number", "evidence", "evidence__text"
        )
    }
    # Without the title, which the page has already.
    tokens = _MARKDOWN.parse(session.report.partition("\n")[2], {"references": references})
    contents: list[tuple[str, str]] = []
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", anchor := f"section-{len(contents) + 1}")
            heading = "".join(part.content for part in tokens[index + 1].children or [])
            contents.append((anchor, heading))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    cleaned = nh3.clean(html, attributes={"a": {"href", "title"}, "h2": {"id"}}, url_schemes=set())
    return ReportPage(mark_safe(cleaned), contents)
