import gettext
import re
import tomllib
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po
from django.urls import reverse
from django.utils import translation
from django.utils.translation.template import templatize

from domains import kinds
from engine import options, plans, values
from engine.deliverables.kinds import KINDS
from engine.pipeline import Gate
from engine.revising import Ask
from engine.rules.stopping import Reason
from engine.thinking.values import Remark, Remembered, Trigger
from engine.web.values import SourceKind
from sessions_app.diagnosis import Health
from sessions_app.models import EventKind, Status
from sessions_app.models.sharing import Role
from sessions_app.selectors.metrics import metrics_for
from tests.samples import GOAL

ROOT = Path(__file__).parents[2]
LOCALE = ROOT / "sessions_app/locale"
CATALOGUE = LOCALE / "zh_Hans/LC_MESSAGES/django.po"
WORDS = tomllib.loads((LOCALE / "words.toml").read_text("utf-8"))["zh-hans"]
KEYWORDS = DEFAULT_KEYWORDS | {
    f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")
}
KEYWORDS["gettext_noop"] = None
WORDED = [
    *(values.ClaimKind, values.Depth, values.Level, values.Phase, values.Ruling, values.Stage),
    *(values.StepKind, values.Stop, values.Verdict),
    *(plans.Complexity, plans.Grade, plans.Need, plans.RiskKind),
    *(options.Pattern, options.Transparency),
    *(Ask, EventKind, Gate, Health, Reason, Remark, Remembered, Role, SourceKind, Status, Trigger),
]


def sources():
    for path in (ROOT / "sessions_app").rglob("*.py"):
        yield path.read_text("utf-8")
    for path in (ROOT / "templates").rglob("*.html"):
        # What is left of the markup is indented as no Python is.
        yield re.sub(r"(?m)^[ \t]+", "", templatize(path.read_text("utf-8")))


def placeholders(text):
    return sorted(re.findall(r"%(?:\(\w+\))?[.\d]*[a-z%]", text))


def forms(text):
    return (text,) if isinstance(text, str) else text


@pytest.fixture(scope="module")
def catalogue():
    with CATALOGUE.open("rb") as file:
        return [message for message in read_po(file) if message.id]


@pytest.fixture
def chinese(browser):
    browser.post(reverse("set_language"), {"language": "zh-hans"})
    # A request leaves its language active, which the next test must not inherit.
    with translation.override("en"):
        yield browser


def test_the_catalogue_holds_the_marked_strings_and_no_others(catalogue):
    marked = {
        (context, text)
        for source in sources()
        for _, text, _, context in extract("python", BytesIO(source.encode()), KEYWORDS)
    }
    assert {(one.context, one.id) for one in catalogue} == marked, "Run `make messages`."
    assert "\n#~" not in CATALOGUE.read_text("utf-8")


def test_every_string_is_translated_with_its_placeholders(catalogue):
    for message in catalogue:
        (translated,) = forms(message.string)
        assert translated and not message.fuzzy, message.id
        assert placeholders(translated) == placeholders(forms(message.id)[-1]), message.id


def test_the_compiled_catalogue_is_up_to_date(catalogue):
    with CATALOGUE.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    del compiled[""]
    written = {}
    for message in catalogue:
        key = "\x04".join(filter(None, [message.context, forms(message.id)[0]]))
        written[(key, 0) if message.pluralizable else key] = forms(message.string)[0]
    assert compiled == written, "Run `make messages`."


def test_no_other_catalogue_overrides_ours(catalogue):
    ours = {one.id: one.string for one in catalogue if not (one.pluralizable or one.context)}
    with translation.override("zh-hans"):
        assert {text: translation.gettext(text) for text in ours} == ours, "See LOCALE_PATHS."


def test_every_value_that_a_page_shows_has_a_word(user):
    shown = {str(value) for enum in WORDED for value in enum}
    shown |= {*KINDS, *kinds.BUILTIN, *metrics_for(user, 1, everyone=False).total}
    shown |= {path.stem for path in (ROOT / "domains/builtin").glob("*.toml")}
    assert shown - WORDS.keys() == set()


def test_the_home_page_is_in_chinese(chinese):
    page = chinese.get("/").text
    assert '<html lang="zh-hans">' in page
    assert "您想了解什么？" in page
    assert ">快速</option>" in page
    assert "Start research" not in page


def test_a_session_s_page_is_in_chinese(chinese, start, work):
    page = chinese.get(work(start()).get_absolute_url()).text
    assert "证据一览" in page
    assert ">已完成</span>" in page
    assert re.search(r"已用 \d+ 轮，共 \d+ 轮", page)


def test_a_plan_is_in_chinese(chinese, start, work):
    page = chinese.get(work(start(auto=False)).get_absolute_url()).text
    assert "批准计划" in page
    assert "范围之内（每行一条）" in page
    assert re.search(r"共 \d+ 轮：", page)


def test_a_refusal_is_in_chinese(chinese):
    response = chinese.post("/", {"goal": GOAL, "depth": "quick"})
    assert response.status_code == 400
    assert "没有可用的网页搜索服务" in response.text


def test_a_refusal_names_a_status_in_chinese(chinese, start):
    url = reverse("rework", args=[start().pk, "question"])
    assert "此会话的状态为“进行中”" in chinese.post(url, {"text": GOAL}, follow=True).text


def test_what_is_stored_stays_in_english(chinese, start, work):
    session = work(start(auto=False))
    chinese.post(reverse("automate", args=[session.pk]))
    assert session.events.filter(text="analyst let the rest run automatically.").exists()
