import pytest

from engine.evidence.tables.rows import is_table, row_lead, row_line, rows_of
from engine.text.periods import Period, periods_in
from engine.text.sentences import sentences
from tests.fakes import passage

MILLIONS = "($ in millions, except per share amounts)"


def cell(caption, header, label, text, group=""):
    lead = row_lead(caption, ["", header], group)
    (row,) = rows_of(passage(row_line([label, text]), lead=lead))
    return row.cells[0]


@pytest.mark.parametrize(
    ("caption", "header", "label", "text", "figure"),
    [
        (MILLIONS, "2025", "Revenue", "4,120", "$4,120 million"),
        (MILLIONS, "2025", "Revenue", "$ 4,120 (a)", "$4,120 million"),
        (MILLIONS, "2025", "Net income", "(12)", "-$12 million"),
        (MILLIONS, "2025", "Net income", "$(12)", "-$12 million"),
        (MILLIONS, "2025", "Gross margin", "41.2%", "41.2%"),
        (MILLIONS, "2025", "Gross margin (%)", "41.2", "41.2%"),
        (MILLIONS, "Change", "Revenue", "(3)%", "-3%"),
        (MILLIONS, "Change", "Revenue", "+3%", "3%"),
        (MILLIONS, "2025", "Earnings per share", "1.25", "$1.25"),
        (MILLIONS, "2025", "Employees", "1950", "1950"),
        (MILLIONS, "2025", "Shares outstanding", "310", "310 million"),
        (MILLIONS, "2025", "Coal mined (million tonnes)", "31", "31 million tonnes"),
        ("Dollars in thousands, shares in millions", "2025", "Revenue", "7", "$7 thousand"),
        ("Dollars in thousands, shares in millions", "2025", "Shares", "7", "7 million"),
        ("Uses of the $5 million loan", "Staff", "Clinics", "12", "12"),
        ("Accuracy (%)", "Test", "Baseline", "61.4", "61.4%"),
        ("Time in seconds", "Logs", "zephyr", "6.3", "6.3 seconds"),
        ("", "Budget (£000)", "2019", "6,850", "£6,850 thousand"),
        ("", "Capacity (mAh)", "Wren", "2000", "2000 mAh"),
        ("", "Wren", "Weight (kg)", "1.5", "1.5 kg"),
        ("单位：万元", "2024年", "营业收入", "120", "¥120万"),
        ("Audited, in millions", "2025", "Revenue", "7", "7 million"),
        ("", "2025", "Audit fees", "7", "7"),
        ("AUDm", "2025", "Revenue", "7 million", "AUD 7 million"),
        ("RMB'000", "2025", "Revenue", "7", "¥7 thousand"),
        (MILLIONS, "2025", "Revenue", "4,120 (Note 12)", "$4,120 million"),
        ("单位：万元", "2024年", "净利润", "－１，２３４．５", "-¥1,234.5万"),
        ("", "2024年", "毛利率", "４１．２％", "41.2%"),
        ("", "Founded", "Acme", "1995", ""),
        ("", "Opened", "Acme", "5 March", ""),
        ("", "Camera", "Wren", "Thermal", ""),
        (MILLIONS, "2025", "Revenue", "—", ""),
    ],
)
def test_a_cell_s_figure_has_its_sign_scale_and_unit(caption, header, label, text, figure):
    assert cell(caption, header, label, text).figure == figure


@pytest.mark.parametrize(
    ("header", "label", "group", "period", "measure"),
    [
        ("FY2024", "Revenue ($m)", "Bakery:", "FY2024", "Bakery, Revenue"),
        ("Pupils", "2019", "", "2019", "Pupils"),
        ("Pupils", "North", "2019", "2019", "North, Pupils"),
        ("Weight (kg)", "Wren", "", "", "Wren, Weight"),
    ],
)
def test_a_cell_knows_its_period_and_measure(header, label, group, period, measure):
    found = cell("", header, label, "12", group)
    assert (found.period, found.measure) == (period, measure)


def test_a_group_that_excepts_amounts_per_share_scales_the_rest():
    labels = ("Revenue", "Earnings per share")
    assert [cell("", "2025", label, "7", MILLIONS).figure for label in labels] == [
        "$7 million",
        "$7",
    ]


def test_rows_are_cut_by_offset_without_the_headers_or_the_rule():
    text = "| Name | Size |\n|---|---|\n| Wren | 8 |"
    (row,) = rows_of(passage(text, start=100, lead=row_lead("", ["Name", "Size"])))
    assert (row.quote.text, row.quote.start) == ("| Wren | 8 |", 126)


def test_a_list_is_no_table():
    assert not is_table(passage("- a | b", lead="There are two:"))


def test_a_row_is_one_sentence():
    rows = ["| Acme Inc. | It failed. Why? | 4 |", "| Beta | 完成。未付。 | 5 |"]
    assert sentences("\n".join(["Results", *rows, "Next"])) == ["Results", *rows, "Next"]


@pytest.mark.parametrize(
    ("spellings", "period"),
    [
        (["2024", "FY24", "FY2024", "2024年", "2024财年"], Period(2024)),
        (["Q2 2025", "the second quarter of 2025", "2025年第二季度"], Period(2025, "Q2")),
        (["5 March 2024", "Mar. 5, 2024", "2024-03-05", "2024年3月5日"], Period(2024, "M03", 5)),
    ],
)
def test_a_period_has_one_spelling(spellings, period):
    assert all(list(periods_in(text).values()) == [period] for text in spellings)
