"""Where the tables of a sheet start and end. In each sheet, "/" ends a row."""

import pytest

from engine.evidence.tables.rows import rows_of
from engine.sources.passages import cut_passages
from engine.sources.readers import read_document


def rows(sheet):
    document = read_document("a.csv", sheet.replace("/", "\n").encode())
    return [row for passage in cut_passages(document, 1) for row in rows_of(passage)]


def tables(sheet):
    """The labels of the rows under each row of headers."""
    found = {}
    for row in rows(sheet):
        found.setdefault(",".join(row.headers), []).append(row.label)
    return found


@pytest.mark.parametrize(
    "above",
    [
        "# Source: harbour office, 2024/# Units: tonnes",
        "Source: harbour office, 2024",
        "Source,harbour office",
        "Source:,Harbour office/Rows:,2",
        "Date,2024-03-01/Source,Harbour office",
        "Source,Harbour office/",
    ],
)
def test_metadata_is_the_caption_of_two_columns(above):
    alder, _ = rows(f"{above}/port,cargo/Alder,120/Birch,340")
    assert alder.headers == ("port", "cargo")
    assert "harbour office" in alder.caption.lower()


@pytest.mark.parametrize("above", ["Exported by,Ann/Rows,2", "By:,Ann,Rows:,2", "# a, b, c"])
def test_metadata_is_no_header_of_a_table_of_words(above):
    sheet = f"{above}/name,role,site/Bo,cook,Oslo/Cy,clerk,Rome"
    assert tables(sheet) == {"name,role,site": ["Bo", "Cy"]}


@pytest.mark.parametrize(
    "sheet",
    [
        "#,port,cargo/1,Alder,120/2,Birch,340",
        "# of ships,port/3,Alder/4,Birch",
        "Port,Cargo/Alder,closed/Ash,closed/Birch,340/Cedar,2",
        "Property,Value/Name,Acme/Colour,Red/Weight,3/Height,4",
        "Plan,Basic,Pro/Support,Email,Phone/Users,5,50/Price,10,20",
        "name,role,site//Bo,cook,Oslo//Cy,clerk,Rome/Di,cook,Bern",
        "name,role,site/Bo,cook,Oslo/Al,cook,Oslo//Cy,clerk,/Di,cook,",
        "Item,Q1,Q2,,Q3,Q4/Tea,1,2,,3,4/Rice,3,4,,5,6",
        "Item,2025,2024,,Remark,Owner/Tea,1,2,,late,Bo/Rice,3,4,,fine,Al",
        "Item,Price/Tea,1/Rice,2//Salt,n.a./Oil,n.a.",
        "Grade,1,2/Tea,weak,strong/Rice,short,long",
    ],
)
def test_one_table_keeps_its_first_row_as_headers_and_all_its_rows(sheet):
    head, *body = (line.split(",") for line in sheet.split("/") if line)
    assert tables(sheet) == {",".join(filter(None, head)): [line[0] for line in body]}


@pytest.mark.parametrize(
    "sheet",
    [
        "name,role,,city,land/Bo,cook,,Oslo,Norway/Al,clerk,,Rome,Italy",
        "name,role/Bo,cook/Al,clerk//Sites/city,land/Oslo,Norway/Rome,Italy",
        "name,role/Bo,1/Al,2//city,land/Oslo,Norway/Rome,Italy",
        "name,role/Bo,1/Al,2,,city,land/,,,Oslo,3/,,,Rome,4",
        "name,role/Bo,cook/Al,clerk/,city,land/,Oslo,Norway/,Rome,Italy",
        "Staff//,,name,role/,,Bo,1/,,Al,2//city,land/Oslo,3/Rome,4",
    ],
)
def test_two_tables_keep_their_own_headers(sheet):
    assert tables(sheet) == {"name,role": ["Bo", "Al"], "city,land": ["Oslo", "Rome"]}


@pytest.mark.parametrize("units", ["(t),(km)", "kg,km", "-,$"])
def test_a_line_of_units_is_part_of_the_headers(units):
    first, second = units.split(",")
    sheet = f"Port,Cargo,Way/name,{units}/Alder,120,3/Birch,340,4"
    assert tables(sheet) == {f"Port name,Cargo {first},Way {second}": ["Alder", "Birch"]}


def test_a_single_column_stands_under_its_header():
    document = read_document("a.csv", b"Closed ports\nAlder\nBirch")
    assert document.blocks[-1].heading == "Closed ports"


def test_a_survey_s_long_questions_are_headers():
    question = "How would you rate the service" + " and the food" * 15
    assert rows(f"Name,Age,{question}/Bo,31,good")[0].headers[2] == question
