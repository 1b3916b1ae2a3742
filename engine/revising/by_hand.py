"""Takes in a person's edit. What they left alone stands, and the rest meets the gate."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine import deliverables
from engine.deliverables.material import Material
from engine.deliverables.proposals import is_grounded
from engine.deliverables.themes import safe_heading
from engine.deliverables.values import Layout, Piece, label, sentences_of, table
from engine.desk import Desk
from engine.evidence.writing.gate import checked, drawn_from
from engine.report.body import CHART
from engine.report.writing import PHRASES
from engine.revising import Outcome, say
from engine.revising.typed import Block, Line, blocks_of, stressed_in
from engine.text.sentences import sentences
from engine.text.statements import without_citations, without_opening
from engine.text.terms import coverage
from engine.values import Claim, Passing, Sentence

_TYPED_LABEL = re.compile(rf"^(?:{'|'.join(map(re.escape, PHRASES.all_of('proposal')))}) *", re.I)
_LABELLED = (Passing.PROPOSED, Passing.OBJECTION)
_SAME_PROPOSAL = 0.5
# A verb after a subject, as in "Acme is insolvent". A question, or "Related work", asserts nothing.
_ASSERTS = re.compile(
    r"^(?!(?:how|what|when|where|which|who|why|whether)\b|.*[?？]$)"
    r"(?:.+ (?:is|are|was|were|ha[sd]|have|will|can(?:not)?|won['’]t|does|did|fell|rose|grew|lost"
    r"|won|beats?|fails|wins|\w{2,}[^e\W]ed(?= \d|$))\b|.+(?:[了是]|已经?|上升|下降).)",
    re.IGNORECASE,
)


def by_hand(desk: Desk, material: Material, markdown: str, typed: str) -> Outcome:
    """`markdown` is the report that `material.written` was laid out as."""
    before, language = material.written, desk.ask.language
    own = {s.text for s in sentences_of(before) if s.passing in (Passing.NOTE, Passing.LABEL)}
    furniture = stressed_in(markdown) - own
    by_code = {b.text for b in blocks_of(markdown) if not b.layout} - {p.heading for p in before}
    blocks = blocks_of(typed, furniture)
    body = list(_outside(blocks, by_code))
    reader = _Reader(material)
    pieces = _headed([piece for block in body if (piece := reader.piece(block))], language)
    if not sentences_of(pieces):
        return Outcome(message=say(language, "empty"))
    pieces = _through_the_gate(desk, pieces, reader.changed, reader.claims)
    failed = sum(sentence.passing is Passing.UNVERIFIED for sentence in sentences_of(pieces))
    remarks = [say(language, "unverified", count=failed)] * bool(failed)
    remarks += [say(language, "appendix")] * (len(body) < len(blocks))
    return Outcome(tuple(pieces), " ".join(remarks))


def _outside(blocks: Sequence[Block], headings: set[str]) -> Iterator[Block]:
    skipping = False
    for block in blocks:
        skipping = skipping if block.layout else block.text in headings
        if not skipping:
            yield block


def _headed(pieces: Sequence[Piece], language: str) -> list[Piece]:
    """Each heading joins the piece below it, and the first piece has one."""
    joined = (
        [Piece(deliverables.say(language, "answer"), ())]
        if pieces and not pieces[0].heading
        else []
    )
    for piece in pieces:
        if joined and not joined[-1].sentences and not piece.heading:
            piece = replace(piece, heading=joined.pop().heading)
        joined.append(piece)
    return joined


def _through_the_gate(
    desk: Desk, pieces: Sequence[Piece], changed: dict[Sentence, str], claims: Sequence[Claim]
) -> list[Piece]:
    verdicts = {
        sentence: replace(sentence, claims=result.claims, passing=result.passing)
        for sentence, result in zip(
            changed, checked(desk.judge, list(changed.values()), claims), strict=True
        )
    }
    return [piece.but(verdicts.get(s, s) for s in piece.sentences) for piece in pieces]


class _Reader:
    def __init__(self, material: Material) -> None:
        self._material = material
        before = sentences_of(material.written)
        self.claims = list(
            dict.fromkeys([*material.claims, *(c for s in before for c in s.claims)])
        )
        self.changed: dict[Sentence, str] = {}
        """Each with what it states. For a cell, that takes its row's and its column's names."""
        prose = sentences_of(p for p in material.written if not p.is_tabular)
        self._known = {
            (s.passing in _LABELLED, without_citations(text)): s.at(0)
            for s in prose
            for text in (s.text, without_opening(s.text))
            if s.passing is not Passing.UNVERIFIED
        }
        self._proposals = [sentence for sentence in before if sentence.is_proposal]
        self._cells = {
            (_text(row[0]), head, _text(cell)): cell
            for piece in material.written
            if piece.layout is Layout.TABLE
            for row in piece.rows
            for head, cell in zip(piece.columns, row, strict=True)
        }

    def piece(self, block: Block) -> Piece | None:
        if block.layout is Layout.TABLE:
            return self._table(block)
        if block.layout is Layout.CODE:
            return self._fenced(block)
        if block.layout is None and self._is_name(block.text):
            return Piece(block.text, ())
        items = (self._line(line, row) for row, (line,) in enumerate(block.rows))
        return Piece("", tuple(s for item in items for s in item), block.layout or Layout.PROSE)

    def _is_name(self, text: str) -> bool:
        """Whether a heading or a label only names something. Any other has to pass the gate."""
        if any(text == piece.heading or text in piece.columns for piece in self._material.written):
            return True
        is_safe = safe_heading(text, self.claims, self._material.question)
        return bool(is_safe) and not _ASSERTS.search(text)

    def _line(self, line: Line, row: int) -> list[Sentence]:
        text = _TYPED_LABEL.sub("", line.text)
        if kept := self._known.get((bool(line.opening), text)):
            return [kept.at(row)]
        if text != line.text or line.opening in PHRASES.all_of("proposal"):
            return [self._proposal(text, may_name=False).at(row)]
        found = []
        while text:
            known = (t for is_labelled, t in self._known if not is_labelled and text.startswith(t))
            # A label such as "Storage" may be only how a new sentence starts.
            first = max((t for t in known if t[-1:] in ".?!。？！”)"), key=len, default="")
            first = first or sentences(text)[0]
            sentence = self._known.get((False, first))
            found.append(sentence.at(row) if sentence else self._new(first, first, row))
            text = text[len(first) :].lstrip()
        return found

    def _new(self, text: str, statement: str, row: int, column: int = 0) -> Sentence:
        sentence = Sentence(text, (), Passing.UNVERIFIED, row=row, column=column)
        # The same words at the same place in another table may state something else.
        is_twin = self.changed.setdefault(sentence, statement) != statement
        self.changed[sentence] += f" {statement}" * is_twin
        return sentence

    def _proposal(self, text: str, may_name: bool) -> Sentence:
        near = max(self._proposals, key=lambda one: coverage(one.text, text), default=None)
        if near and coverage(near.text, text) >= _SAME_PROPOSAL:
            proposal = replace(near, text=text)
        else:
            proposal = Sentence(text, drawn_from(text, self.claims), Passing.PROPOSED)
        if is_grounded(proposal, self._material.question, may_name):
            return proposal
        return Sentence(text, (), Passing.UNVERIFIED)

    def _table(self, block: Block) -> Piece:
        typed, *rows = ([line.text for line in row] for row in block.rows)
        heads = [head if head.isdigit() or self._is_name(head) else "" for head in typed]
        if heads != typed:  # a header cannot show a verdict, so one that needs it moves down a row
            rows.insert(0, ["" if kept else head for kept, head in zip(heads, typed, strict=True)])
        proposed = {
            piece.columns[s.column]
            for piece in self._material.written
            for s in piece.sentences
            if s.is_proposal and piece.is_tabular
        }

        def cell(row: int, column: int) -> Sequence[Sentence]:
            name, head, text = rows[row][0], typed[column], rows[row][column]
            if not text or (name, head, text) in self._cells:
                return self._cells.get((name, head, text), [])
            if head in proposed:
                return [self._proposal(text, may_name=True)]
            if not column and self._is_name(text):
                return [label(text)]
            statement = f"{name}, {head}: {text}" if column and text != head else text
            return [self._new(text, statement, row, column)]

        width = range(len(heads))
        return table("", heads, ([cell(row, n) for n in width] for row in range(len(rows))))

    def _fenced(self, block: Block) -> Piece | None:
        """A chart is drawn from its figures again, so it can only be kept or taken out."""
        before = self._material.written
        if block.info == CHART:
            charts = (piece for piece in before if piece.layout is Layout.CHART)
            return max(charts, key=lambda c: coverage(_text(c.sentences), block.text), default=None)
        codes = [piece.sentences[0] for piece in before if piece.layout is Layout.CODE]
        near = max(codes, key=lambda code: coverage(code.text, block.text), default=None)
        code = Sentence(block.text, near.claims if near else (), Passing.PROPOSED)
        return Piece("", (code,), Layout.CODE, (block.info,))


def _text(cell: Sequence[Sentence]) -> str:
    return without_citations(" ".join(sentence.text for sentence in cell))
