"""Fonts that draw other signs than their letters: in Symbol, the "m" of 50 mg shows as µ."""

import re

# Office stores the characters of such a font either as they are typed, or this much higher.
_PRIVATE = 0xF000
_UNKNOWN = "\ufffd"


def _from(code: int, signs: str) -> dict[int, str]:
    return dict(enumerate(signs, code))


_SYMBOL = {
    **_from(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?"),
    **_from(0x40, "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
    **_from(0x60, "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"),
    **_from(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵"),
    **_from(0xC0, "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓"),
    **_from(0xE0, "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"),
    **_from(0xF1, "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
}
_WINGDINGS = {
    **_from(0x20, " ✏✂"),
    **_from(0x28, "☎✆✉✉"),
    **_from(0x43, "👍👎☜☞☝☟✋☺😐☹💣☠"),
    **_from(0x6C, "●❍■□□☐☐⬧⧫◆❖⬥☒"),
    **_from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    **_from(0x9E, "·•▪○○○◉◎○▪☐▲✦★✶"),
    **_from(0xD7, "⮘➢⮙⮛"),
    **_from(0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳"),
    **_from(0xFB, "✗✓☒☑"),
}
_WINGDINGS_2 = {
    **_from(0x20, " "),
    **_from(0x4F, "✗✓☒☑☒☒"),
    **_from(0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    **_from(0x95, "••●●○○○○◉⦿▪■■■☐☐☐☐"),
}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings2": _WINGDINGS_2,
    "wingdings3": _from(0x20, " ") | _from(0x70, "▲▼△▽◀▶◁▷"),
    "webdings": _from(0x20, " ") | {0x61: "✓", 0x63: "☐", 0x72: "✗"},
}
# A PDF names them "ABCDEF+SymbolMT" or "Wingdings-Regular". "Segoe UI Symbol" is an ordinary font.
_NAME = re.compile(r"(?:[a-z]{6}\+)?(symbol|wingdings[23]?|webdings)(?:mt|ps)?(?:[-,].*)?")


def in_unicode(text: str, font: str) -> str:
    """The text as that font draws it. A sign that is not known stays visible as "�"."""
    named = _NAME.fullmatch(font.lower().replace(" ", "").strip("'\""))
    if not named:
        return text
    return "".join(_drawn(character, _FONTS[named[1]]) for character in text)


def _drawn(character: str, signs: dict[int, str]) -> str:
    code = ord(character)
    if _PRIVATE <= code <= _PRIVATE + 0xFF:
        return signs.get(code - _PRIVATE, _UNKNOWN)
    return character if code > 0xFF or character.isspace() else signs.get(code, _UNKNOWN)
