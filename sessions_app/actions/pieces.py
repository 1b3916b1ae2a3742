"""Stores a report's pieces, with the claims that were made in writing them."""

from collections.abc import Sequence
from dataclasses import replace

from engine import values
from engine.deliverables.values import Piece
from engine.values import ClaimKind, Verdict
from sessions_app.actions.findings import save_assessment
from sessions_app.models import Claim, Reading, Sentence, Session, Version
from sessions_app.selectors.findings import claims_by_id


def with_stored_claims(session: Session, pieces: Sequence[Piece]) -> list[Piece]:
    """A derived claim, or one drafted for a follow-up question, has had no row until now."""
    stored: dict[values.Claim, values.Claim] = {}

    def store(claim: values.Claim) -> values.Claim:
        if claim.id is None and claim not in stored:
            whole = replace(claim, inputs=tuple(map(store, claim.inputs)))
            stored[claim] = replace(whole, id=_row_for(session, whole).pk)
        return stored.get(claim, claim)

    def as_stored(sentence: values.Sentence) -> values.Sentence:
        # In the order in which they come back, or the next version would number them anew.
        claims = sorted(map(store, sentence.claims), key=lambda claim: claim.id or 0)
        return replace(sentence, claims=tuple(claims))

    return [piece.but(map(as_stored, piece.sentences)) for piece in pieces]


def _row_for(session: Session, claim: values.Claim) -> Claim:
    inputs = [one.id for one in claim.inputs if one.id]
    same = Claim.objects.filter(task__session=session, text=claim.text, formula=claim.formula)
    if claim.formula and (row := same.filter(verdict=Verdict.CONFIRMED).first()):
        return row
    readings = Reading.objects.filter(task__session=session, task__skipped=False)
    cited = readings.filter(**Reading.columns(claim.cited)).first() if claim.cited else None
    tasks = (
        session.tasks.filter(claims=inputs[0]) if inputs else session.tasks.filter(skipped=False)
    )
    row = Claim(
        task=cited.task if cited else tasks[0],
        text=claim.text,
        cited=cited,
        relevant=False,
        formula=claim.formula,
        givens=claim.givens,
    )
    save_assessment(row, claim.assessment)
    row.rests_on.set(inputs)
    return row


def settle_derived(session: Session) -> None:
    """A derived claim falls with any of its inputs."""
    derived = Claim.objects.filter(task__session=session, kind=ClaimKind.DERIVED)
    if derived.exists():
        fallen = [pk for pk, claim in claims_by_id(session).items() if not claim.usable]
        derived.filter(pk__in=fallen).update(
            verdict=Verdict.UNVERIFIED, confidence=0, reason="one of its inputs no longer stands"
        )


def save_pieces(version: Version, pieces: Sequence[Piece]) -> None:
    placed = [
        (row, sentence)
        for piece in pieces
        for row in [
            version.pieces.create(heading=piece.heading, layout=piece.layout, columns=piece.columns)
        ]
        for sentence in piece.sentences
    ]
    rows = Sentence.objects.bulk_create(
        Sentence(
            piece=row, row=s.row, column=s.column, text=s.text, givens=s.givens, passing=s.passing
        )
        for row, s in placed
    )
    link = Sentence.claims.through
    link.objects.bulk_create(
        link(sentence_id=row.pk, claim_id=pk)
        for row, (_, sentence) in zip(rows, placed, strict=True)
        for pk in dict.fromkeys(claim.id for claim in sentence.claims)
    )
