"""A report under its public link: the quotes, and nothing more of any source."""

from dataclasses import replace
from html import escape
from pathlib import PurePath

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from sessions_app.models import LibraryFile, PublicLink, Session, Version
from sessions_app.selectors.exports import files_of
from sessions_app.selectors.findings import sources_of
from sessions_app.selectors.reports import version_numbered
from sessions_app.views.downloads import export_response
from sessions_app.views.evidence import calculation_context, quote_context
from sessions_app.views.report import rendered


@login_not_required
@never_cache
def report(request: HttpRequest, secret: str) -> HttpResponse:
    version = _version(secret)
    references = {
        str(number): {
            "href": reverse("public-citation", args=[secret, version.number, number]),
            "title": quote or "",
        }
        for number, quote in version.citations.values_list("number", "evidence__text")
    }
    page = rendered(version, references, lambda name: reverse("public-chart", args=[secret, name]))
    html = str(page.html)
    private = LibraryFile.objects.filter(
        collection__sessions=version.session, collection__from_web=False
    )
    unnamed = escape(_("A private document"))
    for name in private.exclude(problem="").values_list("location", flat=True):
        html = html.replace(f">{escape(name, quote=False)}: ", f">{unnamed}: ")
    for path in _server_paths(version.session):
        html = html.replace(escape(path, quote=False), escape(PurePath(path).name))
    context = {"session": version.session, "report": replace(page, html=mark_safe(html))}
    return render(request, "sessions/public.html", context | {"secret": secret})


@login_not_required
@never_cache
def citation(request: HttpRequest, secret: str, version: int, number: int) -> HttpResponse:
    """Of the latest version alone: a revision may have been made to take a quote out."""
    latest = _version(secret)
    cited = get_object_or_404(latest.citations, version__number=version, number=number)
    context = {"session": latest.session, "secret": secret}
    if cited.evidence:
        context |= quote_context(latest.session, cited.evidence, around=0)
        return render(request, "sessions/evidence.html", context)
    assert cited.calculation
    return render(
        request, "sessions/calculation.html", context | calculation_context(cited.calculation)
    )


@login_not_required
@never_cache
def chart(request: HttpRequest, secret: str, name: str) -> HttpResponse:
    if not name.endswith(".svg"):
        raise Http404
    return export_response(files_of(_version(secret)), name)


def _version(secret: str) -> Version:
    link = get_object_or_404(PublicLink, secret=secret, session__owner__is_active=True)
    return version_numbered(link.session, None)


def _server_paths(session: Session) -> list[str]:
    """The longest first, since one may begin with another."""
    rows = (sources_of(session), session.gaps.all(), session.references.all())
    places = {place for own in rows for place in own.values_list("location", flat=True)}
    return sorted((one for one in places if PurePath(one).is_absolute()), key=len, reverse=True)
