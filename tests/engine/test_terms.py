import pytest

from engine.text.terms import words

ASCII = "".join(f"A{chr(code)}9 " for code in range(128))


@pytest.mark.parametrize("text", [ASCII, "wal_level=Replica; it's 3.5-GB"])
def test_a_text_s_words_do_not_depend_on_an_accent_elsewhere_in_it(text):
    assert words(f"{text} café") == [*words(text), "café"]
