"""Whole sessions, downloaded in each format."""

import re

import typst
from django.urls import reverse

from engine.formats import fonts
from engine.revising import Ask
from sessions_app.actions.audits import start_audit
from sessions_app.actions.reworks import ask_for
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.exports import exports_of
from tests.annual_reports import write_reports
from tests.exported import OPENERS, csv_rows, squeezed
from tests.samples import GOAL, ON_DISK, RETENTION
from tests.sessions_app.reading import part, rows

TYPES = {
    "report.md": "text/markdown; charset=utf-8",
    "report.html": "text/html; charset=utf-8",
    "report.docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "report.pdf": "application/pdf",
    "references.bib": "application/x-bibtex; charset=utf-8",
    "claims.csv": "text/csv; charset=utf-8",
    "session.json": "application/json; charset=utf-8",
}


def reports(session):
    files = exports_of(session)
    return [open_(files[f"report.{ending}"]()) for ending, open_ in OPENERS.items()]


def test_each_format_downloads_from_the_page_and_the_api(start, work, browser, api):
    session = work(start())
    for name, kind in TYPES.items():
        link = reverse("download", args=[session.pk, name])
        for response in (browser.get(link), api(f"sessions/{session.pk}/files/{name}")):
            assert response["Content-Type"] == kind
            assert response["Content-Disposition"] == f'attachment; filename="{name}"'
    published = api(f"sessions/{session.pk}").json()
    assert api(f"sessions/{session.pk}/files/session.json").json() == published


def test_a_session_that_has_found_nothing_yet_offers_only_its_json(start):
    assert set(exports_of(start())) & set(TYPES) == {"session.json"}


def test_tables_and_charts_keep_every_figure_and_citation(research, tmp_path):
    goal = "How did Northwind's margins move across its three annual reports?"
    session = research(goal, write_reports(tmp_path / "reports"))
    cited = re.findall(r"(?<!- )\[\d+\]", session.report)
    cells = [cell for row in rows(part(session.report, "Figures")) for cell in row]
    assert len(cited) > len(cells) > 40
    for opened in reports(session):
        assert all(map(opened.shows, cells))
        assert re.search(r"Grossmargin2021\D*34\.8%\[\d+\]2022", squeezed(opened.text))
        assert sorted(label for label, _ in opened.jumps) == sorted(cited)
        assert all(landing.strip().startswith(label) for label, landing in opened.jumps)
    files = exports_of(session)
    claims = {row["id"]: row for row in csv_rows(files["claims.csv"]())}
    margin = next(row for row in claims.values() if "41.2% in 2025." in row["claim"])
    quotes = " ".join(claims[one]["supported_by"] for one in margin["rests_on"].split("; "))
    assert re.search(r"2025 \| 2024 \| 2023.*“\| Gross profit \| 1,697", quotes)
    assert files["references.bib"]().count("@misc{") == 3


def test_a_web_source_is_linked_and_listed_with_its_quote(user, work, site, settings):
    settings.FETCH_ALLOW = ["127.0.0.1"]
    page = site.add("/storage_notes", f"<title>Storage</title><p>{ON_DISK} {RETENTION}</p>")
    text = f"{ON_DISK} [1]\n\n[1]: {page}".encode()
    session = work(start_audit(user, "report.md", text, [], SERVER_QUEUE))
    assert [opened.addresses for opened in reports(session)] == [[page]] * 3
    references = exports_of(session)["references.bib"]()
    assert (f"url = {{{page}}}" in references, f"[1] “{ON_DISK}”" in references) == (True, True)


def test_an_earlier_version_is_exported_as_it_was(start, work, user, browser):
    session = work(start())
    body = session.versions.get().body.replace(RETENTION, "Lantern is pleasant.")
    ask_for(session, user, Ask.EDIT, body, SERVER_QUEUE)
    work(session)
    first, second = (
        browser.get(reverse("version-file", args=[session.pk, number, "report.html"])).text
        for number in (1, 2)
    )
    assert "pleasant" not in first
    assert "Lantern is pleasant. <strong>(unverified)</strong>" in second


def test_a_missing_font_is_explained_on_the_page_and_by_the_api(
    start, work, browser, api, monkeypatch
):
    monkeypatch.setattr(fonts, "installed", lambda: typst.Fonts(include_system_fonts=False))
    session = work(start(f"{GOAL} 请说明它如何保存消息以及每秒能够投递多少条。"))
    page = browser.get(reverse("download", args=[session.pk, "report.pdf"]), follow=True)
    assert "fonts-noto-cjk" in page.text
    refusal = api(f"sessions/{session.pk}/files/report.pdf")
    assert (refusal.status_code, "fonts-noto-cjk" in refusal.json()["detail"]) == (503, True)
