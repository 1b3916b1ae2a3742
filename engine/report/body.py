"""A report's pieces as Markdown. Whatever code adds among them is in bold or in italics."""

import re
from collections.abc import Iterator, Sequence

from engine.deliverables.values import Layout, Piece
from engine.report.charts import as_text
from engine.report.writing import Pen, plain, table
from engine.rules.sharing import even_groups
from engine.text.statements import without_opening
from engine.values import Passing, Sentence

CHART = "chart"

_SENTENCES_PER_PARAGRAPH = 5
_STAND_ALONE = (Passing.PROPOSED, Passing.OBJECTION, Passing.NOTE)


def blocks(pen: Pen, piece: Piece) -> Iterator[str]:
    if piece.heading:
        yield f"## {plain(piece.heading)}"
    if not piece.sentences:
        return
    if piece.layout is Layout.TABLE:
        yield _table(pen, piece)
    elif piece.layout is Layout.CHART:
        yield _fenced(CHART, as_text(piece, pen.cite_claims))
    elif piece.layout is Layout.CODE:
        yield from _code(pen, piece)
    elif piece.layout is Layout.LIST:
        yield "\n".join(f"- {_run(pen, item)}" for (item,) in piece.rows)
    else:
        yield from (_run(pen, paragraph) for paragraph in _paragraphs(piece.sentences))


def _paragraphs(sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    runs: list[list[Sentence]] = []
    for sentence in sentences:
        opens = sentence.passing in (*_STAND_ALONE, Passing.LABEL)
        if opens or not runs or runs[-1][-1].passing in _STAND_ALONE:
            runs.append([])
        runs[-1].append(sentence)
    for run in runs:
        is_headed = run[0].passing is Passing.LABEL
        yield from even_groups(run, _SENTENCES_PER_PARAGRAPH + is_headed * len(run))


def _run(pen: Pen, sentences: Sequence[Sentence]) -> str:
    # The sentence that an opening "Also" followed may not have passed the gate.
    texts = [without_opening(sentences[0].text), *(s.text for s in sentences[1:])]
    return " ".join(_sentence(pen, *pair) for pair in zip(sentences, texts, strict=True))


def _sentence(pen: Pen, sentence: Sentence, text: str) -> str:
    text, cited = plain(text), pen.cite_claims(sentence.claims)
    is_fact = any(claim.text == sentence.text for claim in sentence.claims)
    forms = {
        Passing.LABEL: f"**{text}**",
        Passing.NOTE: f"*{text}*",
        Passing.PROPOSED: f"**{pen.say('proposal')}** {text} {_basis(pen, sentence)}",
        Passing.OBJECTION: f"**{pen.say('against' if is_fact else 'objection')}** {text}",
        Passing.UNVERIFIED: f"{text} **{pen.say('unverified_mark')}**",
    }
    shown = forms.get(sentence.passing, text)
    return shown if sentence.is_proposal else f"{shown} {cited}".strip()


def _basis(pen: Pen, proposal: Sentence) -> str:
    basis = f"*{pen.say('rests_on')}* {pen.cite_claims(proposal.claims)}" * bool(proposal.claims)
    said = plain(" ".join(f"“{given}”" for given in proposal.givens))
    return f"{basis} *{pen.say('and_givens', said=said)}*" if said else basis


def _table(pen: Pen, piece: Piece) -> str:
    """A column of proposals is labelled once, and a row says once what they rest on."""
    proposed = {sentence.column for sentence in piece.sentences if sentence.is_proposal}
    heads = [
        plain(head) + f" *{pen.say('proposed_column')}*" * (number in proposed)
        for number, head in enumerate(piece.columns)
    ]

    def cells(row: Sequence[Sequence[Sentence]]) -> list[str]:
        last = {(s.claims, s.givens): s for cell in row for s in cell if s.is_proposal}.values()
        return [" ".join(_in_cell(pen, s, s in last) for s in cell) for cell in row]

    return table(heads, map(cells, piece.rows))


def _in_cell(pen: Pen, sentence: Sentence, with_basis: bool) -> str:
    if sentence.is_proposal:
        return f"{plain(sentence.text)} {_basis(pen, sentence) * with_basis}".strip()
    if sentence.passing is Passing.LABEL:
        return f"{plain(sentence.text)} {pen.cite_claims(sentence.claims)}".strip()
    return _sentence(pen, sentence, sentence.text)


def _code(pen: Pen, piece: Piece) -> Iterator[str]:
    code, *objections = piece.sentences
    yield f"**{pen.say('not_run')}** {_basis(pen, code)}".strip()
    language = re.sub(r"[^\w+#-]", "", "".join(piece.columns))[:20].lower()
    yield _fenced("" if language == CHART else language, code.text)
    yield from (_run(pen, [objection]) for objection in objections)


def _fenced(info: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{info}\n{text}\n{fence}"
