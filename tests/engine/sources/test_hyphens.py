from engine.sources.readers.hyphens import Joiner


def test_a_long_document_that_breaks_no_words_keeps_a_compound_s_hyphen():
    text = "The council met on that day.\n" * 50 + "It improved decision-\nmaking."
    assert Joiner(text).joined("It improved decision-", "making.") == "It improved decision-making."
