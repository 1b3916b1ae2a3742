from engine.sources.document import TERM_LEVEL, Paragraph, from_paragraphs
from engine.sources.marks import footnote, lowered, raised
from engine.sources.passages import cut_passages
from engine.sources.sections import sections_of
from engine.values import TextKind

FILLER = "The harbour was quiet on that day. "


def passages(*paragraphs):
    return cut_passages(from_paragraphs("Guide", paragraphs), 1)


def test_a_passage_knows_its_whole_path():
    plans = [Paragraph("Studio plan", 1), Paragraph("Limits", 3), Paragraph("Up to 50 users.")]
    cut = passages(*plans, Paragraph("Prices", 2), Paragraph("It is free."))
    assert [one.heading for one in cut] == ["Studio plan › Limits", "Studio plan › Prices"]


def test_a_term_starts_its_definition_and_heads_all_of_it():
    term, end = Paragraph("sort_space", TERM_LEVEL), Paragraph("", TERM_LEVEL)
    definition = [Paragraph((FILLER * 25).strip()), Paragraph((FILLER * 9).strip())]
    first, second, after = passages(
        Paragraph("Memory", 1), term, *definition, end, Paragraph("So.")
    )
    assert first.text.startswith("sort_space\n\nThe harbour")
    assert (second.heading, after.heading) == ("Memory › sort_space", "Memory")


def test_a_footnote_stays_with_its_sentence_wherever_a_long_paragraph_is_cut():
    free = f"Delivery is free{footnote('Only above 200 crowns. Islands pay more.')} for all. "
    for before in range(22, 28):
        cut = passages(Paragraph(FILLER * before + free + FILLER * 5))
        [holder] = [one.text for one in cut if "Delivery" in one.text]
        assert "for all. [Footnote: Only above 200 crowns. Islands pay more.]" in holder


def test_code_is_fenced_and_navigation_joins_no_content():
    index = Paragraph("Backups, 4", kind=TextKind.NAVIGATION)
    code, listed = passages(Paragraph("make all", kind=TextKind.CODE), index)
    assert (code.text, code.kind) == ("```\nmake all\n```", TextKind.CODE)
    assert listed.kind == TextKind.NAVIGATION


def test_raised_and_lowered_digits_never_join_a_number():
    assert (f"$45{raised('1')}", f"10{raised('–6')}", f"1{raised('st')}") == (
        "$45^1",
        "10^-6",
        "1st",
    )
    assert (f"CO{lowered('2', 'CO')}", f"101{lowered('2', '101')}") == ("CO2", "101_2")


def test_sections_span_their_parts_and_keep_namesakes_apart():
    spans = [("", 0, 5), ("A › Limits", 6, 10), ("A", 11, 15), ("B › Limits", 16, 20)]
    assert [(one.path, one.start, one.end) for one in sections_of(spans)] == [
        (("A",), 6, 15),
        (("A", "Limits"), 6, 10),
        (("B",), 16, 20),
        (("B", "Limits"), 16, 20),
    ]
