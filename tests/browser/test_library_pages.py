import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.steps import create_account, follow, inspect, press
from tests.samples import ON_DISK, pdf

pytestmark = pytest.mark.browser


def test_a_result_is_marked_and_opens_in_its_document(deepthink, docs, page):
    filler = "\n\n".join(f"Paragraph {number} is about gardens." for number in range(200))
    (docs / "long.md").write_text(f"# Terms\n\n{filler}\n\n## Warranty\n\nIt lasts nine years.")
    (docs / "terms.pdf").write_bytes(pdf([ON_DISK], ["The warranty lasts two years."]))
    _, address, link = deepthink.serve()
    create_account(page, link)
    page.goto(f"{address}/library/")
    page.get_by_label("Files").set_input_files([docs / "long.md", docs / "terms.pdf"])
    press(page, "Upload")
    expect(page.get_by_role("link", name="Annual report")).to_be_visible()
    page.get_by_label("Search in the documents").fill("lasting warranties")
    expect(page.locator("#results mark").first).to_be_visible()
    inspect(page, "results")
    follow(page, "Terms › Warranty")
    expect(page.locator("#quote mark")).to_be_in_viewport()
    inspect(page, "document")


def test_a_folder_is_renamed_and_reported_once_it_has_gone(deepthink, docs, page):
    _, address, link = deepthink.serve()
    create_account(page, link)
    page.goto(f"{address}/library/")
    page.get_by_text("Or add a folder").click()
    page.get_by_label("Its path").fill(str(docs))
    press(page, "Add it")
    expect(page.get_by_role("link", name="Storage")).to_be_visible()
    shutil.rmtree(docs)
    page.get_by_text("Rename the collection").click()
    page.get_by_label("Its name").fill("Manuals")
    press(page, "Rename")
    expect(page.get_by_role("heading", name="Manuals")).to_be_visible()
    expect(page.get_by_text("This folder no longer exists")).to_be_visible()
    inspect(page, "missing-folder")
