"""A report's Markdown as HTML, with each citation a link to its evidence."""

from dataclasses import dataclass
from itertools import count

import nh3
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from engine.report.body import CHART
from sessions_app.models import Version

_MARKDOWN = MarkdownIt("js-default").disable(["image", "autolink"])
_ATTRIBUTES = {"a": {"href", "title"}, "h2": {"id"}, "img": {"src", "alt"}}


@dataclass(frozen=True)
class ReportPage:
    html: SafeString
    contents: list[tuple[str, str]]
    """Each section's anchor and heading."""


def report_page(version: Version) -> ReportPage:
    # Without the title, which the page has already. Of a reply, only the answer is shown.
    text = version.markdown.partition("\n")[2] if version.number else version.body
    tokens = _MARKDOWN.parse(text, {"references": _references(version)})
    contents: list[tuple[str, str]] = []
    charts = count(1)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", anchor := f"section-{len(contents) + 1}")
            heading = "".join(part.content for part in tokens[index + 1].children or [])
            contents.append((anchor, heading))
        elif token.type == "fence" and token.info == CHART:
            place = [version.session_id, version.number, f"chart-{next(charts)}.svg"]
            alt = token.content.translate(str.maketrans("", "", "█░"))
            image = format_html('<img src="{}" alt="{}">', reverse("version-file", args=place), alt)
            token.type, token.content = "html_block", image
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return ReportPage(
        mark_safe(nh3.clean(html, attributes=_ATTRIBUTES, url_schemes=set())), contents
    )


def _references(version: Version) -> dict[str, dict[str, str]]:
    session = version.session_id
    columns = ("number", "evidence", "evidence__text", "calculation", "calculation__formula")
    return {
        str(number): {"href": f"{reverse('evidence', args=[session, pk])}#quote", "title": quote}
        if pk
        else {"href": reverse("calculation", args=[session, claim]), "title": formula}
        for number, pk, quote, claim, formula in version.citations.values_list(*columns)
    }
