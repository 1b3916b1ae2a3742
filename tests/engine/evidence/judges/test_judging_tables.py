import pytest

from engine.evidence.guards.scope import comparable, same_scope
from engine.evidence.judges.llm import LLMJudge
from engine.evidence.judges.nli import EntailmentJudge, read
from engine.evidence.tables.rows import row_lead
from engine.ports import Case
from engine.values import Verdict
from sessions_app.checks import Row
from tests.engine.evidence.believers import BELIEVERS, Believer, checked, picking
from tests.fakes import Script, asker, passage

INCOME = """($ in millions, except per share amounts)

| | 2025 | 2024 | Change |
|---|---|---|---|
| Revenue | 4,120 | 3,890 | 6% |
| Cost of revenue | (2,400) | (2,500) | (4)% |
| Research and development expenses | 505 | 470 | 7% |
| Net income (loss) | 96 | (12) | |
| Earnings per share | 1.25 | (0.16) | |
"""
FILING = """(In millions of dollars)

| | Year Ended September 28, 2024 |
|---|---|
| Net sales: | |
| Services | 96 |
| Total net sales | 390 |
| Cost of sales: | |
| Services | 25 |
| Total cost of sales | 210 |
| Operating expenses: | |
| Research | 57 |
| Total operating expenses | 57 |
| Operating income | 123 |
"""
REGIONS = "| Region | Sales ($m) |\n|---|---|\n| Europe | 120 |\n| Asia | 80 |\n| Total | 200 |"
SEGMENTS = """In € thousands

| | Q1 2025 | Q2 2025 |
|---|---|---|
| Boats | | |
| Revenue | 800 | 900 |
| Cars | | |
| Revenue | 300 | 200 |
"""
DRONES = """| Drone | Range (km) | Battery (Wh) | Camera | Waterproof |
|---|---|---|---|---|
| Wren 2 | 8 | 40 | Fixed | No |
| Wren 3 | 12 | 55 | Gimbal | Yes |
"""
PLANS = """| Feature | Plan A | Plan B |
|---|---|---|
| Help channel | Chat | Phone |
| Price | $10 | $25 |
| Audit log | ✗ | ✓ |
"""
RANKED = """| # | Town | Year | Population |
|---|---|---|---|
| 1 | Alby | 2010 | 5,200 |
| 2 | Alby | 2020 | 6,100 |
| 3 | Brock | 2020 | 4,700 |
"""
CHINESE = """单位：万元

| 项目 | 2024年 | 2023年 |
|---|---|---|
| 营业收入 | 1,200 | 950 |
| 净利润 | 80 | -30 |
"""
BOTH = f"Revenue reached $4,120 million, a record.\n\n{INCOME}"


@pytest.mark.parametrize("judge", BELIEVERS)
@pytest.mark.parametrize(
    ("table", "claim"),
    [
        (INCOME, "Revenue was $4.12 billion in 2025."),
        (INCOME, "Acme's 2024 sales were about $3.9 billion."),
        (INCOME, "Revenue was $4,120 million."),
        (INCOME, "Revenue rose from $3,890 million in 2024 to $4,120 million in 2025."),
        (INCOME, "Revenue rose to $4,120 million in 2025 from $3,890 million a year earlier."),
        (INCOME, "Revenue rose 6% to $4,120 million in 2025."),
        (INCOME, "Between 2024 and 2025, revenue grew from $3,890 million to $4,120 million."),
        (INCOME, "In 2025, revenue was $4,120 million (2024: $3,890 million)."),
        (INCOME, "In 2025, revenue was $4,120 million and net income was $96 million."),
        (INCOME, "Cost of revenue was $2,400 million in 2025."),
        (INCOME, "Cost of revenue fell 4% in 2025."),
        (INCOME, "R&D came to $470 million in fiscal 2024."),
        (INCOME, "Acme made a loss of $12 million in 2024."),
        (INCOME, "Net income was -$12 million in 2024."),
        (
            INCOME,
            "Acme went from a loss of $12 million in 2024 to a profit of $96 million in 2025.",
        ),
        (FILING, "Revenue from services was $96 million in 2024."),
        (FILING, "The cost of sales for services was $25 million in 2024."),
        (FILING, "Revenue was $390 million for the year ended September 28, 2024."),
        (FILING, "Operating income was $123 million in 2024."),
        (REGIONS, "Sales were $200 million."),
        (INCOME, "EPS was $1.25 in FY25."),
        (INCOME, "Acme的营收从2024年的38.9亿美元增至2025年的41.2亿美元。"),
        (INCOME, "Acme在2024年净亏损1200万美元。"),
        (SEGMENTS, "Revenue from cars was €200,000 in the second quarter of 2025."),
        (SEGMENTS, "Boats, Revenue (Q1 2025): €800 thousand."),
        (DRONES, "The Wren 3 has a 55 Wh battery and a range of 12 kilometres."),
        (DRONES, "The Wren 2 has a fixed camera, and the Wren 3 a gimbal."),
        (DRONES, "The Wren 3 is waterproof, but the Wren 2 is not."),
        (PLANS, "Plan B costs $25."),
        (PLANS, "Plan A offers help by chat."),
        (PLANS, "Plan A lacks an audit log."),
        (RANKED, "Alby had 5,200 inhabitants in 2010."),
        (CHINESE, "2023年营业收入为950万元。"),
        (CHINESE, "2023年净亏损30万元。"),
        (CHINESE, "Revenue was 12 million yuan in 2024."),
        (BOTH, "Revenue reached a record $4,120 million in 2025."),
    ],
)
def test_a_value_in_its_own_place_is_confirmed(judge, table, claim):
    result = checked(judge, claim, table)
    assert (result["verdict"], result["reason"]) == ("confirmed", None)


@pytest.mark.parametrize("judge", BELIEVERS)
@pytest.mark.parametrize(
    ("table", "claim"),
    [
        (INCOME, "Revenue was $3,890 million in 2025."),
        (INCOME, "Revenue was $3,890 million."),
        (INCOME, "Revenue was about $3.9 billion in 2025."),
        (INCOME, "Revenue was $4,120 million in 2025 and 2024."),
        (INCOME, "Revenue fell in 2025."),
        (INCOME, "Revenue was higher in 2024 than in 2025."),
        (FILING, "Sales of services were $25 million in 2024."),
        (FILING, "Sales of services were $390 million in 2024."),
        (FILING, "Sales were $96 million in 2024."),
        (REGIONS, "Sales in Africa were $200 million."),
        (INCOME, "Revenue was $3,890 million in 2023."),
        (INCOME, "Revenue was $4,120 million in Q4 2025."),
        (INCOME, "Revenue was $505 million in 2025."),
        (INCOME, "Revenue was $2,400 million in 2025."),
        (INCOME, "Cost of revenue was $4,120 million in 2025."),
        (INCOME, "Operating income was $96 million in 2025."),
        (INCOME, "The dividend per share was $1.25 in 2025."),
        (INCOME, "Revenue was $4,120 in 2025."),
        (INCOME, "Revenue was $4,120 thousand in 2025."),
        (INCOME, "Revenue was €4,120 million in 2025."),
        (INCOME, "Earnings per share were $1.25 million in 2025."),
        (INCOME, "Acme made a profit of $12 million in 2024."),
        (INCOME, "Acme made a loss of $96 million in 2025."),
        (INCOME, "Revenue fell 6% in 2025."),
        (INCOME, "Revenue rose 6% in 2024."),
        (INCOME, "Revenue rose 7% in 2025."),
        (INCOME, "Revenue rose by $4,120 million in 2025."),
        (INCOME, "Revenue fell to $4,120 million in 2025."),
        (INCOME, "Revenue was not $4,120 million in 2025."),
        (INCOME, "Revenue went from $4,120 million in 2024 to $3,890 million in 2025."),
        (INCOME, "Revenue went from $4,120 million to $3,890 million."),
        (INCOME, "Revenue was $4,120 million and $3,890 million in 2024 and 2025, respectively."),
        (INCOME, "In 2025, revenue was $96 million and net income was $4,120 million."),
        (INCOME, "Acme在2025年的营收为38.9亿美元。"),
        (INCOME, "Acme在2025年的营收为4.12亿美元。"),
        (INCOME, "Acme在2024年盈利1200万美元。"),
        (SEGMENTS, "Revenue from boats was €200,000 in Q2 2025."),
        (SEGMENTS, "Revenue was €900,000 in Q2 2025."),
        (SEGMENTS, "Revenue from cars was €200,000 in 2025."),
        (SEGMENTS, "Revenue from cars was €200,000 in the first quarter of 2025."),
        (DRONES, "The Wren 2 flies 12 km."),
        (DRONES, "The Wren 4 has a range of 12 km."),
        (DRONES, "The Wren 3 has a range of 55 km."),
        (DRONES, "The Wren 3 has a range of 12 miles."),
        (DRONES, "The Wren 3 has a 55 Ah battery."),
        (DRONES, "The Wren 3 has a fixed camera, and the Wren 2 a gimbal."),
        (DRONES, "The Wren 2 is waterproof."),
        (DRONES, "The Wren 2 is waterproof, but the Wren 3 is not."),
        (PLANS, "Plan A costs $25."),
        (PLANS, "Plan A offers help by phone."),
        (PLANS, "Plan A has an audit log."),
        (RANKED, "Alby had 6,100 inhabitants in 2010."),
        (RANKED, "Alby had 4,700 inhabitants in 2020."),
        (CHINESE, "2024年营业收入为950万元。"),
        (CHINESE, "2023年净利润为30万元。"),
        (BOTH, "Revenue reached $4,120 million in 2024."),
    ],
)
def test_a_value_from_anywhere_else_is_not(judge, table, claim):
    assert checked(judge, claim, table)["verdict"] == "unverified"


@pytest.mark.parametrize("judge", BELIEVERS)
@pytest.mark.parametrize(
    "claim",
    [
        "Cars had revenue of $800 million in 2025.",
        "Boats had costs of $800 million in 2025.",
        "Boats had adjusted revenue of $800 million in 2025.",
    ],
)
def test_the_row_that_is_named_may_be_in_another_passage(judge, claim):
    row = passage("| Revenue | 800 |", lead=row_lead("$ millions", ["", "2025"], "Boats"))
    assert judge.judge("test", [Case(claim, (row,))])[0].verdict is Verdict.UNVERIFIED


@pytest.mark.parametrize(
    ("headers", "right", "wrong"),
    [
        ("Q3'24 | Q4'24", "Q3 2024", "Q3 2023"),
        ("Nov-24 | Dec-24", "November 2024", "November 2023"),
        ("9/30/2024 | 12/31/2024", "September 2024", "December 2024"),
        ("01/09/2024 | 31/12/2024", "September 2024", "January 2024"),
    ],
)
def test_a_terse_date_in_a_header_counts_in_full(headers, right, wrong):
    table = f"| $m | {headers} |\n|---|---|---|\n| Revenue | 800 | 900 |"
    claims = (f"Revenue was $800 million in {period}." for period in (right, wrong))
    verdicts = [checked(BELIEVERS[0], claim, table)["verdict"] for claim in claims]
    assert verdicts == ["confirmed", "unverified"]


def test_an_llm_must_pick_the_row_that_holds_the_figure():
    claim = "Revenue was $4,120 million in 2025."
    assert checked(picking("Cost of"), claim, INCOME)["verdict"] == "unverified"


@pytest.mark.parametrize(
    "row", ["|Brock|4,700|310|", "Brock\t4,700\t310", "Brock     4,700        310"]
)
def test_the_quote_is_the_row_as_it_was_typed(row):
    def like(*cells):
        return row.replace("Brock", cells[0]).replace("4,700", cells[1]).replace("310", cells[2])

    rule = [like("---", "---", "---")] * row.startswith("|")
    lines = [like("Towns", "Homes", "Inn"), *rule, like("Albey", "5,200", "400"), row]
    assert checked(BELIEVERS[0], "Brock has 4,700 homes.", "\n".join(lines))["quote"] == row


def test_the_row_is_found_in_a_long_table():
    rows = "".join(f"| Depot {n} | {n + 5000} | {n + 9000} |\n" for n in range(1500))
    table = f"| Site | Vans | Bikes |\n|---|---|---|\n{rows}"
    for judge in (BELIEVERS[0], picking("Depot 700")):
        result = checked(judge, "Depot 700 has 5700 vans.", table)
        assert result["quote"] == "| Depot 700 | 5700 | 9700 |"


def test_the_model_reads_only_the_named_cell_with_its_unit():
    row = Row(id=1, claim="Revenue was $1 billion in 2024.", evidence=[{"text": INCOME}])
    assert read(row.case).premise.endswith("amounts). Revenue was $3,890 million in 2024.")


def test_an_llm_sees_rows_under_their_caption_and_headers():
    prompts = []
    script = Script(judge=lambda p: prompts.append(p) or {"sentences": [], "verdict": "not stated"})
    checked(LLMJudge(asker(script)), "Cars sold well.", SEGMENTS)
    assert (
        "thousands\n|  | Q1 2025 | Q2 2025 |\n| Cars |\n[S3] | Revenue | 300 | 200 |" in prompts[0]
    )


def test_prose_is_still_one_passage():
    text = "One paragraph.\r\n\r\nAnother  one | with a bar."
    (whole,) = Row(id=1, claim="It is.", evidence=[{"text": text}]).case.passages
    assert whole.text == text


def test_confidence_in_a_cell_is_not_called_calibrated():
    assert not checked(EntailmentJudge(Believer()), "Plan B costs $25.", PLANS)["calibrated"]


def report(year, *figures):
    lead = row_lead("$ millions", ["", str(year), str(year - 1)])
    text = f"| Revenue | {' | '.join(figures)} |"
    return passage(text, source=year, title=f"Annual report {year}", lead=lead)


@pytest.mark.parametrize(
    ("other", "disagrees"),
    [
        (report(2025, "4,120", "3,900"), True),
        (report(2025, "4,120", "3,890"), False),
        (report(2023, "3,500", "3,100"), False),
        *((report(2025, "4,120", gap), False) for gap in ("n/a", "#DIV/0!", "NaN", "—", "未披露")),
    ],
)
def test_a_row_disagrees_only_by_a_value_in_the_column_for_the_claim_s_period(other, disagrees):
    claim, ours = "Revenue was $3,890 million in 2024.", report(2024, "3,890", "3,500")
    assert same_scope(claim, other) == comparable(claim, ours, other) == disagrees
