from dataclasses import replace

import pytest

from engine.evidence.tables.rows import row_lead, row_line
from engine.evidence.writing.gate import verbatim, without_withdrawn
from engine.figures.cells import cell_claims
from engine.figures.formulas import Incalculable, Operation, evaluate
from engine.figures.series import ledgers
from engine.figures.values import figures_in
from engine.values import Ruling, Stage
from tests.fakes import passage


def worked(operation, *texts):
    return evaluate(Operation(operation), [next(figures_in(text)) for text in texts])


@pytest.mark.parametrize(
    ("operation", "texts", "expected"),
    [
        ("share", ["$1,697 million", "$4.12 billion"], "41.2%"),
        ("share", ["1 user", "16 users"], "6.3%"),
        ("growth", ["$110 in 2025", "$80 in 2024"], "37.5%"),
        ("growth", ["Q1 2025 saw 90 orders", "Q4 2024 saw 100 orders"], "-10.0%"),
        ("change", ["38.9% in 2024", "41.2% in 2025"], "2.3 percentage points"),
        ("difference", ["€2 billion", "500 million euros"], "€1.5 billion"),
        ("sum", ["120万元", "30万元"], "1,500,000 元"),
        ("sum", ["0.1 GB", "0.2 GB"], "0.3 GB"),
        ("average", ["10 ms", "20 ms", "40 ms"], "23.33 ms"),
        ("product", ["50,000 messages a second", "2 KB"], "100,000 KB/second"),
        ("product", ["200 writes/s", "7 days"], "120,960,000 writes"),
        ("product", ["$400", "15%"], "$60"),
        ("product", ["$2 per GB", "50 GB"], "$100"),
        ("product", ["$0.40 per 1,000 requests", "50,000 requests"], "$20"),
        ("product", ["$2 per million tokens", "5 million tokens"], "$10"),
        ("sum", ["2 hours", "30 minutes"], "2.5 hours"),
        ("share", ["a net loss of $12 million", "$240 million"], "-5.0%"),
        ("share", ["$5 in the first quarter of 2025", "$50 in Q1 2025"], "10.0%"),
        ("quotient", ["$900", "four engineers"], "$225/engineer"),
        ("quotient", ["600 rows", "20 seconds"], "30 rows/second"),
    ],
)
def test_code_works_a_figure_out_with_its_unit(operation, texts, expected):
    assert str(worked(operation, *texts).amount) == expected


@pytest.mark.parametrize(
    ("operation", "texts", "cause"),
    [
        ("sum", ["$5 million", "€5 million"], "are in different units"),
        ("share", ["40 MB", "2 GB"], "are in different units"),
        ("quotient", ["$5", "€2"], "are in different units"),
        ("difference", ["5 jobs a day", "5 jobs an hour"], "are in different units"),
        ("product", ["$5", "3 GB"], "are in different units"),
        ("share", ["$5", "$0"], "divide by zero"),
        ("growth", ["$0 in 2023", "$5 in 2024"], "divide by zero"),
        ("growth", ["-$12 in 2023", "$5 in 2024"], "has no meaning"),
        ("share", ["$5 in 2023", "$50 in 2024"], "do not go together"),
        ("growth", ["$5 in Q1 2024", "$50 in 2025"], "do not go together"),
        ("growth", ["$5 in the first quarter of 2025", "$50 in 2024"], "do not go together"),
        ("share", ["$5 in March 2025", "$50 in 2025"], "do not go together"),
        ("growth", ["a loss of $12 in 2023", "a profit of $24 in 2024"], "has no meaning"),
        ("sum", ["8 GiB", "8 GB"], "are in different units"),
        ("share", ["$5", "$6", "$7"], "needs 2 figures"),
        ("product", ["9 trillion rows", "9 trillion bytes"], "over 21 digits"),
    ],
)
def test_what_cannot_be_worked_out_gives_a_message(operation, texts, cause):
    with pytest.raises(Incalculable) as refusal:
        worked(operation, *texts)
    assert cause in refusal.value.message("It", "en")


def test_years_and_versions_are_no_figures():
    found = figures_in("In 2024, version 3.1 of S3 stored 40 TB.")
    assert [figure.written for figure in found] == ["40 TB"]


def statement(title, source, *rows, caption="($ in millions)"):
    lead = row_lead(caption, ["", "FY2025", "FY2024"])
    return passage("\n".join(map(row_line, rows)), source, title=title, lead=lead)


def margins(*passages, asked="How did the gross margin move?", language=""):
    return ledgers(asked, cell_claims(asked, passages, language, Stage.SURVEY), language)


@pytest.mark.parametrize("costs", [("60", "75"), ("(60)", "(75)")])
def test_a_gross_margin_comes_from_costs_where_no_line_gives_the_profit(costs):
    [ledger] = margins(statement("Acme", 1, ["Net sales", "200", "100"], ["Cost of sales", *costs]))
    assert [claim.text for claim in ledger.trends] == [
        "Gross margin rose from 25.0% in 2024 to 70.0% in 2025, by 45.0 percentage points."
    ]


def test_two_companies_figures_are_never_mixed():
    found = margins(
        statement("Acme Corp Annual Report 2025", 1, ["Revenue", "200", "100"]),
        statement(
            "Birch Corp Annual Report 2025", 2, ["Revenue", "50", "40"], ["Gross profit", "5", "8"]
        ),
    )
    assert {ledger.owner: len(ledger.ratios) for ledger in found} == {"Acme": 0, "Birch": 1}
    assert found[0].trends[0].text.startswith("Gross margin (Birch) fell from 20.0% in 2024")


def test_a_year_without_revenue_gets_a_message_and_no_margin():
    [ledger] = margins(statement("Acme", 1, ["Revenue", "200", "0"], ["Gross profit", "50", "(4)"]))
    assert list(ledger.ratios[0].figures) == ["2025"]
    assert ledger.refusals == ["Gross margin, 2024, was not worked out: it would divide by zero."]


def test_a_chinese_statement_gives_its_margin_in_chinese():
    rows = ["营业收入", "2,000", "1,000"], ["净利润", "300", "100"]
    table = statement("北风股份 2025 年报", 1, *rows, caption="单位：万元")
    [ledger] = margins(table, asked="净利率如何变化？", language="zh")
    assert (
        ledger.trends[0].text
        == "净利率从 2024 的 10.0% 上升到 2025 的 15.0%，升幅为 5.0 个百分点。"
    )


def test_a_derived_claim_falls_with_its_input():
    [ledger] = margins(statement("Acme", 1, ["Revenue", "200", "100"], ["Gross profit", "50", "4"]))
    margin = ledger.ratios[0].figures["2025"].claim
    first, second = margin.inputs
    fallen = replace(margin, inputs=(first, replace(second, ruling=Ruling.REJECTED)))
    assert [len(without_withdrawn([verbatim(claim)])) for claim in (margin, fallen)] == [1, 0]
