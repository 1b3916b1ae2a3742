"""The headings, terms and questions of an OpenDocument text, found as in a Word file."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.sources.document import Paragraph
from engine.sources.marks import only_footnotes, without_footnotes
from engine.sources.readers.odf_styles import Settings, Styles, is_bold, points, settings_of
from engine.sources.readers.office import local_name
from engine.sources.readers.office_runs import Run
from engine.sources.readers.word_body import WordParagraph, WordTable
from engine.sources.readers.word_headings import places
from engine.sources.readers.word_runs import Inline, Piece
from engine.sources.tables.captions import Part

_LOWEST_LEVEL = 9


class Headings:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._looks: dict[int, tuple[Paragraph, WordParagraph]] = {}
        """By each paragraph's id, which stays its own while it is kept here."""

    def note(
        self, paragraph: Paragraph, element: Any, label: str, runs: list[tuple[Run, Settings]]
    ) -> None:
        """Keeps how it looks, in Word's terms."""
        style = self._styles.of(element, "paragraph")
        format = {"jc": style.get("text-align", "")}
        is_heading = local_name(element) == "h"
        if is_heading:
            level = min(int(settings_of(element).get("outline-level", 1)), _LOWEST_LEVEL)
            format["outlineLvl"] = str(max(level - 1, 0))
        holders = [local_name(holder) for holder in element.iterancestors()]
        # An automatic style, such as "P1", comes before the one that the author chose.
        names = [name for name in style["names"].lower().split("|") if not name[1:].isdigit()]
        self._looks[id(paragraph)] = (
            paragraph,
            WordParagraph(
                [_piece(*run) for run in runs],
                format,
                names,
                depth=holders.count("list") - 1
                if paragraph.in_list and "list" in holders
                else None,
                label=label,
                indent=round(20 * points(style.get("margin-left", ""))),
                is_boxed=not is_heading and bool({"frame", "custom-shape"}.intersection(holders)),
                is_framed="table-cell" in holders,
            ),
        )

    def placed(self, parts: Sequence[Part]) -> Iterator[Part]:
        """Each with its level."""
        looks = (self._looks.get(id(part)) for part in parts)
        found = places([look[1] if look else WordTable([], False) for look in looks])
        for part, place in zip(parts, found, strict=True):
            if place.closes:
                yield Paragraph("", place.closes)
            if place.level and isinstance(part, Paragraph):
                yield Paragraph(without_footnotes(part.text).strip(), place.level)
                yield Paragraph(only_footnotes(part.text))
            else:
                yield part


def _piece(run: Run, look: Settings) -> Inline:
    size = round(2 * points(look.get("font-size", "")))
    format = {"b": "1" * is_bold(look), "sz": str(size or "")}
    return Piece(without_footnotes(run.text), format)
