import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.samples import BACKUPS, GOAL, ON_DISK, RETENTION

pytestmark = pytest.mark.browser


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic"],
        )
        expect.set_options(timeout=30_000)
        page, errors = browser.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        yield page
        browser.close()
    assert errors == []


def create_admin(page, link):
    page.goto(link)
    page.get_by_label("Username").fill("admin")
    for field in page.get_by_label("Password").all():
        field.fill("a-long-phrase")
    page.get_by_role("button", name="Create account").click()


def test_a_conflict_is_decided_on_the_report_s_page(deepthink, docs, page):
    longer = RETENTION.replace("7", "30")
    (docs / "notes.md").write_text(longer)
    session = deepthink.json(GOAL, "--docs", docs, "--auto", "--depth", "quick")["id"]
    _, address, link = deepthink.serve()
    create_admin(page, link)
    page.goto(f"{address}/sessions/{session}/")
    expect(page.locator(".report table")).to_contain_text(longer)
    page.locator(".sides > div", has_text=longer).get_by_label("This one").check()
    page.get_by_label("Why?").fill("The notes are newer")
    page.get_by_role("button", name="Decide").click()
    expect(page.locator(".report")).to_contain_text("by admin: The notes are newer.")


def test_a_report_is_audited_from_the_home_page(deepthink, docs, page):
    create_admin(page, deepthink.serve()[2])
    page.get_by_text("Or check a report").click()
    (docs / "r.md").write_text(f"{ON_DISK} [1] {BACKUPS} [2]\n\n[1]: storage.md")
    page.get_by_label("The report").set_input_files(docs / "r.md")
    page.get_by_label("Other documents").set_input_files(docs / "storage.md")
    page.get_by_role("button", name="Audit it").click()
    expect(page.locator(".report")).to_contain_text("Invented references")


def test_a_whole_session_in_the_browser(deepthink, docs, page):
    _, _, link = deepthink.serve()
    create_admin(page, link)
    page.get_by_role("button", name="Log out").click()
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill("a-long-phrase")
    page.get_by_role("button", name="Log in").click()

    page.get_by_label("What do you want to find out?").fill(GOAL)
    page.get_by_label("Documents to research").set_input_files(list(docs.iterdir()))
    page.get_by_label("Depth").select_option("quick")
    page.get_by_role("button", name="Start research").click()
    page.get_by_label("Another task").fill("What does a licence cost?")
    page.get_by_role("button", name="Save my changes").click()
    expect(page.locator(".thread h3")).to_have_count(2)
    page.get_by_label("Task", exact=True).last.fill("")
    page.get_by_role("button", name="Approve the plan").click()

    # From here on, forms and steps arrive over the socket.
    expect(page.locator(".checkpoint")).to_have_count(2)
    expect(page.locator("#timeline")).to_contain_text(f"{ON_DISK} (confirmed)")
    critique = page.locator(".checkpoint", has_text=ON_DISK)
    critique.get_by_label("Your own challenges").fill("Are backups taken with a snapshot?")
    critique.get_by_role("button", name="Go on").click()

    review = page.locator(".checkpoint", has_text="Review the claims")
    review.locator("li", has_text=RETENTION).get_by_label("Reject").check()
    review.get_by_role("button", name="Write the conclusion").click()
    page.get_by_role("button", name="Run the rest automatically").click()

    report = page.locator(".report")
    expect(report).to_contain_text(BACKUPS)
    expect(report).to_contain_text(f"Rejected by admin: {RETENTION}")
    report.get_by_role("link", name="1", exact=True).first.click()
    expect(page).to_have_url(re.compile("/evidence/"))
    expect(page.locator("mark")).to_have_text(ON_DISK)
    expect(page.locator(".source")).to_contain_text(RETENTION)

    page.go_back()
    page.get_by_label("A follow-up question").fill("Is the log on disk append-only?")
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(page.locator(".rework .report")).to_contain_text(ON_DISK)
    page.get_by_text("Edit it by hand").click()
    page.get_by_label("The report, in Markdown").fill(f"{ON_DISK} It is free.")
    page.get_by_role("button", name="Save as a new version").click()
    expect(page.locator("article.report")).to_contain_text("It is free. (unverified)")
    page.get_by_role("link", name="Version 1").click()
    expect(page.locator(".report")).to_contain_text(BACKUPS)
