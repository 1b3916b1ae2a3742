"""What several browser tests do."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

PASSWORD = "a-long-phrase"
SCREENS = {"desktop": {"width": 1280, "height": 860}, "phone": {"width": 390, "height": 780}}


def create_account(page, link, name="admin"):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    press(page, "Create account")


def press(within, name, **options):
    within.get_by_role("button", name=name, **options).click()


def follow(within, name):
    within.get_by_role("link", name=name, exact=True).first.click()


def inspect(page, name):
    """At both widths and in both themes. With SCREENSHOTS naming a folder, it leaves pictures."""
    page.wait_for_load_state()
    for screen, theme in (
        ("phone", "light"),
        ("phone", "dark"),
        ("desktop", "dark"),
        ("desktop", "light"),
    ):
        page.set_viewport_size(SCREENS[screen])
        page.emulate_media(color_scheme=theme)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(
                path=Path(folder, f"{name}-{screen}-{theme}.png"), full_page=True, caret="initial"
            )
        width = page.evaluate("document.documentElement.scrollWidth")
        assert width <= SCREENS[screen]["width"], f"{name} scrolls sideways on a {screen}"
        if (screen, theme) in (("phone", "dark"), ("desktop", "light")):
            found = Axe().run(page).response["violations"]
            serious = [one for one in found if one["impact"] in ("serious", "critical")]
            assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == [], name
