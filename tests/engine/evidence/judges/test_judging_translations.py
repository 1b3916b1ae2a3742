import pytest

from engine.evidence.guards.prose import objection
from engine.evidence.judges.nli import ENGLISH, EntailmentJudge
from engine.ports import Entailment
from tests.engine.evidence.believers import BELIEVERS, checked

FAIR = [
    ("Orbis的收入为15亿美元。", "Orbis had revenue of $1.5 billion."),
    ("用户超过1.2万人。", "It has more than 12,000 users."),
    ("销量下降了百分之八。", "Sales fell 8 percent."),
    ("成本降低了两成五。", "Costs were cut by 25%."),
    ("工厂于二〇二六年三月五日投产。", "The plant opened on 5 March 2026."),
    ("工厂于2026年第一季度投产。", "The plant opened in Q1 2026."),
    ("它始于20世纪80年代。", "It began in the 1980s."),
    ("利润在十年间翻倍。", "Profit doubled in a decade."),
    ("游客增至三倍。", "Visitors tripled."),
    ("三分之二的人同意。", "Two thirds of them agreed."),
    ("缓存保留七天。", "The cache is kept for seven days."),
    ("票价为9英镑。", "A ticket costs 9 pounds."),
    ("苹果公司的CEO访问了日本。", "Apple's chief executive visited Japan."),
    ("这里禁止吸烟。", "Smoking is not allowed here."),
    ("该服务不收费。", "The service is free."),
    ("未来将建两座工厂。", "Two plants will be built."),
]


@pytest.mark.parametrize(("chinese", "english"), FAIR)
def test_a_fair_translation_meets_no_objection_either_way(chinese, english):
    assert objection(chinese, english) == objection(english, chinese) == ""


@pytest.mark.parametrize("judge", BELIEVERS)
@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("该公司的收入为1.5亿美元。", "The company had revenue of $1.5 billion."),
        ("该公司的收入为15亿欧元。", "The company had revenue of $1.5 billion."),
        ("销量下降了百分之九。", "Sales fell 8 percent."),
        ("销量增长了8%。", "Sales were down 8%."),
        ("工厂于2025年投产。", "The plant opened in 2026."),
        ("工厂于2026年5月3日投产。", "The plant opened on 5 March 2026."),
        ("工厂于2026年第四季度投产。", "The plant opened in the first quarter of 2026."),
        ("游客数量翻倍。", "Visitors tripled."),
        ("三分之一的人同意。", "Two thirds of them agreed."),
        ("缓存保留七小时。", "The cache is kept for seven days."),
        ("该公司派发股息。", "The company does not pay a dividend."),
        ("该公司不派发股息。", "The company pays a dividend."),
        ("插件是用Ruby编写的。", "Plugins are written in Lua."),
        ("Nokia出货了很多手机。", "Orbis shipped many phones."),
        ("工厂位于印度。", "The plant is in Vietnam."),
        ("2022年后退45米，2023年后退30米。", "It retreated 45 m in 2023 and 30 m in 2022."),
    ],
)
def test_a_near_miss_is_stopped_either_way(judge, chinese, english):
    assert checked(judge, chinese, english)["verdict"] == "unverified"
    assert checked(judge, english, chinese)["verdict"] == "unverified"


def test_may_does_not_become_does():
    assert "only says “may”" in objection("该药会引起头痛。", "The drug may cause headaches.")


class Bilingual:
    def __init__(self, doubter=""):
        self.doubter = doubter

    def entail(self, name, pairs):
        found = (name != self.doubter and "email" in premise for premise, _ in pairs)
        return [Entailment(0.99 if is_found else 0.01, 0.0) for is_found in found]


GUIDE = f"{'Builds are started by a short script that runs at night. ' * 50}Alerts go by email."


def test_a_sentence_that_shares_no_word_with_the_claim_is_found_and_quoted_alone():
    result = checked(EntailmentJudge(Bilingual()), "警报通过电子邮件发送。", GUIDE)
    assert (result["verdict"], result["quote"]) == ("confirmed", "Alerts go by email.")


def test_a_dispute_quotes_the_sentence_that_says_otherwise():
    class Denier:
        def entail(self, name, pairs):
            return [Entailment(0.0, 0.99 * ("email" in premise)) for premise, _ in pairs]

    result = checked(EntailmentJudge(Denier()), "警报通过短信发送。", GUIDE[-190:])
    assert (result["verdict"], result["quote"]) == ("disputed", "Alerts go by email.")


def test_both_models_must_believe_a_translation():
    result = checked(EntailmentJudge(Bilingual(ENGLISH)), "警报通过电子邮件发送。", GUIDE)
    assert result["verdict"] == "unverified"
