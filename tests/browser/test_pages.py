import pytest
from playwright.sync_api import expect

from tests.browser.steps import PASSWORD, create_account, follow, inspect, press
from tests.samples import BACKUPS, GOAL, ON_DISK, RETENTION

pytestmark = pytest.mark.browser


def test_a_conflict_is_decided_on_the_report_s_page(deepthink, docs, page):
    longer = RETENTION.replace("7", "30")
    (docs / "notes.md").write_text(longer)
    session = deepthink.json(GOAL, "--docs", docs, "--auto", "--depth", "quick")["id"]
    _, address, link = deepthink.serve()
    create_account(page, link)
    page.goto(f"{address}/sessions/{session}/")
    expect(page.locator(".report table")).to_contain_text(longer)
    inspect(page, "conflict")
    page.locator(".sides > div", has_text=longer).get_by_label("This one").check()
    page.get_by_label("Why?").fill("The notes are newer")
    page.get_by_role("button", name="Decide").click()
    expect(page.locator(".report")).to_contain_text("by admin: The notes are newer.")


def test_a_report_is_audited_from_the_home_page(deepthink, docs, page):
    create_account(page, deepthink.serve()[2])
    follow(page, "Leave it as it is")
    page.get_by_text("Or check a report").click()
    (docs / "r.md").write_text(f"{ON_DISK} [1] {BACKUPS} [2]\n\n[1]: storage.md")
    page.get_by_label("The report").set_input_files(docs / "r.md")
    page.get_by_label("Other documents").set_input_files(docs / "storage.md")
    page.get_by_role("button", name="Audit it").click()
    expect(page.locator(".report")).to_contain_text("Invented references")


def test_branches_and_a_council_are_shown_and_the_other_pages_are_sound(deepthink, rivals, page):
    options = ["--docs", rivals, "--auto", "--council", "--depth", "quick"]
    session = deepthink.json("Kafka vs RabbitMQ", *options)
    _, address, link = deepthink.serve()
    page.goto(link)
    inspect(page, "welcome")
    create_account(page, link)
    press(page, "Log out")
    inspect(page, "login")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_label("Find a session").fill("nothing like it")
    expect(page.locator("#results")).to_contain_text("Nothing matches.")
    page.get_by_label("Find a session").fill("kafka")
    follow(page, "Kafka vs RabbitMQ")
    follow(
        page.locator("#plan"), next(task["topic"] for task in session["tasks"] if task["branches"])
    )
    expect(page.locator("#work .panels")).to_have_count(2)
    inspect(page, "work")
    follow(page, "Delete")
    inspect(page, "delete")
    for name in (
        "library",
        "sources",
        "memory",
        "metrics",
        "account",
        "account/password",
        "reset",
        "nowhere",
    ):
        page.goto(f"{address}/{name}/")
        inspect(page, name.replace("/", "-"))
    follow(page, "Sources")
    page.locator("#results a").first.click()
    inspect(page, "source")
    follow(page, "Deepthink")
    press(page, "中文")
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")
    inspect(page, "home-in-chinese")
    page.goto(f"{address}/api/v1/docs")
    expect(page.locator("#swagger-ui")).to_contain_text("/api/v1/sessions")


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(deepthink, page, tmp_path):
    create_account(page, deepthink.serve()[2])
    follow(page, "Deepthink")
    with (large := tmp_path / "large.txt").open("wb") as file:
        file.truncate(51 * 2**20)
    (field := page.get_by_label("Documents to research")).set_input_files(large)
    assert "50 MB" in field.evaluate("input => input.validationMessage")
