"""Financial statements as people really lay them out."""

from dataclasses import replace

import pytest

from engine.figures.cells import cell_claims, figure_of
from engine.figures.series import ledgers
from engine.sources.passages import cut_passages
from engine.sources.readers import read_document
from engine.values import Stage
from tests.fakes import confirmed

MARGINS = "How did margins move?"
ROSE = "Gross margin rose from 40.0% in 2024 to 45.0% in 2025, by 5.0 percentage points."
WHOLE = "Revenue,1000,900 / Gross profit,450,360"


def passages(text, name="acme.csv", source=1):
    return cut_passages(read_document(name, text.replace(" / ", "\n").encode()), source)


def worked(*readings, asked=MARGINS):
    claims = [c for read in readings for c in cell_claims(asked, read, "en", Stage.EXTRACT)]
    return ledgers(asked, claims, "en")


def trends(text, asked=MARGINS, name="acme.csv"):
    return [claim.text for one in worked(passages(text, name), asked=asked) for claim in one.trends]


def sections(**tables):
    return "# Acme\n\n" + "".join(
        f"## {name}\n\n| $m | 2025 | 2024 |\n|---|---|---|\n"
        + "".join(f"| {row.replace(',', ' | ')} |\n" for row in rows.split(" / "))
        + "\n"
        for name, rows in tables.items()
    )


@pytest.mark.parametrize(
    "text",
    [
        f"$m,2025,2024 / Cloud:,, / Revenue,100,80 / Consolidated:,, / {WHOLE}",
        "$m,2025,2024 / Net sales,900,800 / Total revenues,1000,900 / Gross profit,450,360",
        f"$m,2025,2024 / {WHOLE} / Per share data:,, / Net income,2.10,1.90",
        "$m,2025,2024,2025 vs 2024 / Revenue,1000,900,100 / Gross profit,450,360,90",
        "$m,2025,2024,2025 increase / Revenue,1000,900,100 / Gross profit,450,360,90",
        "$m,2025¹,2024[a] / Revenue¹,1000,900 / Gross profit (a),450,360",
        "$m,2024,2025,2026E / Revenue,900,1000,1200 / Gross profit,360,450,900",
        "$m,2025,2024^1 / Revenue,1000^2,900 / Gross profit,450,360",
        '$m,2025,2024 / Revenue,"1,00,000","90,000" / Gross profit,"45,000","36,000"',
        "EUR million;2025;2024 / Revenue;1.000;900 / Gross profit;450,0;360,00",
        '$m,Notes,2025,2024 / Revenue,"3,4","10,000","9,000" / Gross profit,5,"4,500","3,600"',
    ],
)
def test_a_statement_gives_the_same_margin_however_it_is_laid_out(text):
    assert trends(text) == [ROSE]


def test_a_segment_counts_only_when_it_is_asked_about():
    text = sections(Europe="Revenue,100,80 / Gross profit,10,16", Group=WHOLE)
    assert trends(text, name="acme.md") == [ROSE]
    [first, _] = trends(text, "How did margins move in Europe?", "acme.md")
    assert first.startswith("Gross margin (Europe) fell from 20.0% in 2024 to 10.0% in 2025")


def test_a_segment_that_was_read_alone_is_no_restatement():
    europe, group = passages(sections(Europe="Revenue,100,80", Group=WHOLE), "acme.md")
    [ledger] = worked([europe], [group])
    assert ([claim.text for claim in ledger.trends], ledger.restated) == ([ROSE], [])


@pytest.mark.parametrize(
    "text",
    [
        "Year,Company,Revenue,Gross profit / 2024,Acme,800,400 / 2024,Birch,100,10",
        "Company,Year,Revenue,Gross profit / Acme,2024,800,400 / Birch,2024,100,10",
    ],
)
def test_companies_in_one_table_each_get_their_own_margin(text):
    assert trends(text) == [
        "Gross margin (Acme) was 50.0% in 2024.",
        "Gross margin (Birch) was 10.0% in 2024.",
    ]


def test_a_company_is_not_one_whose_name_holds_its_own():
    ours = passages(f"$m,2025,2024 / {WHOLE}", "Delta 2025.csv")
    theirs = passages("$m,2025,2024 / Revenue,5000,4000", "Delta Apparel 2025.csv", 2)
    assert {one.owner: len(one.ratios) for one in worked(ours + theirs)} == {
        "Delta": 1,
        "Delta Apparel": 0,
    }


@pytest.mark.parametrize(("revenue", "restated"), [("900412", 0), ("800000", 1)])
def test_an_earlier_document_s_profit_goes_with_its_own_revenue(revenue, restated):
    later = passages("$m,2025,2024 / Revenue,1000,900", "acme 2025.csv")
    text = f"$k,2024,2023 / Revenue,{revenue},700000 / Gross profit,360000,350000"
    [ledger] = worked(later + passages(text, "acme 2024.csv", 2))
    assert len(ledger.restated) == restated
    assert ledger.ratios[0].figures["2024"].written == ("45.0%" if restated else "40.0%")


@pytest.mark.parametrize("losses", ["90,160", "(90),(160)", "90-,160-"])
def test_a_loss_is_one_with_or_without_its_sign(losses):
    text = f"$m,2025,2024 / Revenue,900,800 / Operating loss,{losses}"
    assert "rose from -20.0% in 2024 to -10.0% in 2025" in trends(text)[0]
    [own] = trends(text, "How did the operating loss move?")
    assert own.startswith("Operating loss fell from $160 million in 2024 to $90 million in 2025")


@pytest.mark.parametrize(
    "periods",
    [
        "Nov-24,Dec-24,Jan-25",
        "Nov,Dec,Jan",
        "Q3'24,Q4'24,Q1'25",
        "3Q24,4Q24,1Q25",
        "9/30/2024,12/31/2024,3/31/2025",
        "30.09.2024,01.10.2024,31.01.2025",
        "2025年2月,2025年10月,2025年12月",
        "2025-02,2025-10,2026-01",
    ],
)
def test_a_trend_runs_forward_in_time(periods):
    first, _, last = periods.split(",")
    [trend] = trends(f"$k,{periods} / Revenue,800,900,1000 / Gross profit,400,400,400")
    assert f"fell from 50.0% in {first} to 40.0% in {last}," in trend


@pytest.mark.parametrize(
    "periods",
    [
        "Quarter ended March 31 2025,Year ended December 31 2024",
        "13 weeks ended Feb 1 2025,52 weeks ended Feb 3 2024",
        "Jan 2025,2024",
    ],
)
def test_no_trend_joins_periods_of_different_lengths(periods):
    [ledger] = worked(passages(f"$m,{periods} / Revenue,250,900"), asked="How did revenue move?")
    assert (len(ledger.figures), ledger.trends) == (2, [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("€m;2025;2024 / Revenue;1.234;987 / Gross profit;456;345", "number formats may differ"),
        ("$m,2025,2024 / Revenue,#REF!,900 / Gross profit,450,360", "could not be read"),
        ("$m,3/2/2025,5/1/2025 / Revenue,1000,900 / Gross profit,450,360", "the day or the month"),
    ],
)
def test_what_a_statement_leaves_unclear_gets_a_message(text, cause):
    [ledger] = worked(passages(text))
    assert cause in "".join(ledger.refusals)


def test_canadian_dollars_are_not_american_ones():
    [ledger] = worked(passages("(in millions of Canadian dollars),2025,2024 / Revenue,$10,9"))
    assert [figure.written for figure in ledger.figures] == ["CAD 10 million", "CAD 9 million"]


def test_a_claim_on_a_row_without_a_name_is_no_cell_s_own():
    [table] = passages(sections(Leases="Offices,150,80 / ,200,100"), "acme.md")
    claim = confirmed("Leases came to $200 million in 2025.")
    [evidence] = claim.assessment.evidence
    assessment = replace(claim.assessment, evidence=(replace(evidence, quote=table),))
    assert figure_of(replace(claim, assessment=assessment)) is None
