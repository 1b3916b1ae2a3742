import pytest

from engine.errors import Unreadable
from engine.sources.readers import ocr, read_document
from tests.open_documents import zipped
from tests.pictures import picture_of, saved

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
NAMES = f'xmlns:r="{OFFICE}/relationships" xmlns:m="{OFFICE}/math"'


def relations(**targets):
    one = '<Relationship Id="{0}" Type="{1}/relationships/{0}" Target="{2}"/>'
    return f"<all>{''.join(one.format(kind, OFFICE, to) for kind, to in targets.items())}</all>"


def slide(*shapes, settings=""):
    return f"<sld {NAMES} {settings}><cSld><spTree>{''.join(shapes)}</spTree></cSld></sld>"


def deck(*slides, **related):
    """The first slide refers to each of the `related` parts, by its kind."""
    names = [f"s{len(slides) - n}" for n in range(len(slides))]
    listed = "".join(f'<sldId r:id="{name}"/>' for name in names)
    parts = {
        "_rels/.rels": relations(officeDocument="main.xml"),
        "main.xml": f"<presentation {NAMES}><sldIdLst>{listed}</sldIdLst></presentation>",
        "_rels/main.xml.rels": relations(**{name: name for name in names}),
        f"_rels/{names[0]}.rels": relations(**{kind: kind for kind in related}),
    }
    return read_document("a.pptx", zipped(parts | dict(zip(names, slides, strict=True)) | related))


def run(text, settings="", font=""):
    return f"<r><rPr {settings}>{font}</rPr><t>{text}</t></r>"


def box(text, role="", at=None, settings=""):
    """`at` is its left, top and width."""
    placeholder = f'<ph type="{role}"/>' * bool(role)
    place = '<xfrm><off x="{}" y="{}"/><ext cx="{}" cy="1"/></xfrm>'.format(*at) if at else ""
    lines = text if text.startswith("<p>") else f"<p>{run(text)}</p>"
    about = f"<nvSpPr><cNvPr {settings}/><nvPr>{placeholder}</nvPr></nvSpPr>"
    return f"<sp>{about}<spPr>{place}</spPr><txBody>{lines}</txBody></sp>"


def graphic(inside):
    return f"<graphicFrame><graphic><graphicData>{inside}</graphicData></graphic></graphicFrame>"


def lines(document):
    return document.text.replace("\n\n", "\n").split("\n")


def test_a_slide_is_a_page_under_its_title_with_its_notes():
    first = slide(box("Fuel is dear."), box("Budget", "title"), box("1", "sldNum"))
    document = deck(first, slide(box("Crew is cheap.")), notesSlide=slide(box("Say why.", "body")))
    assert [(b.heading, document.text[b.start : b.end]) for b in document.blocks] == [
        ("Budget", "Fuel is dear."),
        ("Budget › Speaker notes", "Say why."),
        ("", "Crew is cheap."),
    ]
    assert document.page_starts == (0, document.text.index("Crew"))


def test_a_title_alone_is_a_passage():
    document = deck(slide(box("Fuel takes 38 percent", "title")), slide(box("More.")))
    assert document.blocks[0].start == 0


def test_a_large_text_box_stands_in_for_a_title():
    large = run("Budget", 'sz="3200"')
    assert deck(slide(box(f"<p>{large}</p>"), box("Fuel."))).blocks[0].heading == "Budget"


def test_hidden_slides_and_shapes_are_left_out_and_pages_keep_their_numbers():
    shown = slide(box("Kept."), box("Unseen.", settings='hidden="1"'))
    document = deck(slide(box("Old."), settings='show="0"'), shown)
    assert (document.text, document.page_starts) == ("Kept.", (0, 0))


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("$45") + run("1", 'baseline="30000"'), "$45^1"),
        (run("$99", 'strike="sngStrike"') + run("$45"), "$45"),
        (run("50 ") + run("m", font='<latin typeface="Symbol"/>') + run("g"), "50 µg"),
        (run("50 \uf06dg", font='<sym typeface="Symbol"/>'), "50 µg"),
        (
            "<m><m:oMath><m:sSup><m:e><m:t>r</m:t></m:e><m:sup><m:t>2</m:t></m:sup></m:sSup>"
            "</m:oMath></m>",
            "r^2",
        ),
    ],
)
def test_runs_read_as_they_are_shown(runs, text):
    assert deck(slide(box(f"<p>{runs}</p>"))).text == text


def test_numbers_count_on_past_deeper_items():
    item = '<p><pPr lvl="{}"><buAutoNum type="{}" startAt="{}"/></pPr>' + run("x") + "</p>"
    outer, inner = item.format(0, "romanUcPeriod", 4), item.format(1, "alphaLcParenR", 1)
    document = deck(slide(box(outer + inner + inner + outer + inner)))
    assert lines(document) == ["IV. x", "a) x", "b) x", "V. x", "a) x"]


def test_a_column_s_heading_stays_with_its_text():
    shapes = {"$90": (5, 4, 4), "Team": (5, 2, 4), "Studio": (0, 2, 4), "$45": (0, 4, 4)}
    boxes = [box(text, at=at) for text, at in (shapes | {"Plans": (0, 0, 9)}).items()]
    assert lines(deck(slide(*boxes))) == ["Plans", "Studio", "$45", "Team", "$90"]


def test_a_label_stays_with_the_text_beside_it():
    shapes = {"Sold": (2, 2, 7), "2023": (0, 0, 1), "2024": (0, 2, 1), "Bought": (2, 0, 7)}
    group = f"<grpSp>{''.join(box(text, at=at) for text, at in shapes.items())}</grpSp>"
    assert lines(deck(slide(group))) == ["2023", "Bought", "2024", "Sold"]


def test_a_table_s_rows_have_the_headers_of_both_its_top_rows():
    def row(*texts):
        cell = '<tc hMerge="{}"><txBody><p>{}</p></txBody></tc>'
        return f"<tr>{''.join(cell.format(int(t == '<'), run(t.strip('<'))) for t in texts)}</tr>"

    rows = row("", "Deck", "<") + row("", "Upper", "Lower") + row("Dogs", "no", "yes")
    document = deck(slide(graphic(f'<tbl><tblPr firstRow="1"/>{rows}</tbl>')))
    assert "Deck Upper | Deck Lower" in document.blocks[0].lead


def test_a_chart_is_a_table_of_its_values_as_they_are_formatted():
    series = (
        '<ser><tx><v>2025</v></tx><cat><pt idx="0"><v>Fuel</v></pt></cat>'
        '<val><formatCode>0%</formatCode><pt idx="0"><v>0.38</v></pt></val></ser>'
    )
    document = deck(slide(graphic('<chart r:id="chart"/>')), chart=f"<space>{series}</space>")
    assert lines(document) == ["|  | 2025 |", "| Fuel | 38% |"]


def test_smart_art_has_each_text_before_those_below_it():
    points = "".join(f'<pt modelId="{n}"><t><p>{run(n)}</p></t></pt>' for n in ("A", "B", "A1"))
    model = f'<model><ptLst>{points}</ptLst><cxnLst><cxn srcId="A" destId="A1"/></cxnLst></model>'
    assert lines(deck(slide(graphic('<relIds r:dm="data"/>')), data=model)) == ["A", "A1", "B"]


def test_a_slide_that_is_a_picture_is_recognised():
    document = deck(slide(), image=saved(picture_of("The rent is 950 euros.")))
    assert (document.text, document.ocr_pages) == ("The rent is 950 euros.", (1,))


def test_what_is_not_read_is_named(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    document = deck(slide(box("Map", "title")), slide(graphic("<oleObj/>")), image=b"picture")
    assert document.notices == (
        f"the picture on slide 1 was not read; {ocr.MISSING}",
        "the embedded object on slide 2 was not read",
    )


def test_a_cut_file_is_refused():
    with pytest.raises(Unreadable, match="not a PowerPoint file"):
        read_document("a.pptx", b"PK")
