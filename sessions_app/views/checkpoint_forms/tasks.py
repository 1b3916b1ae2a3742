"""The forms of a task's two checkpoints."""

from collections.abc import Iterator

from engine.values import Ruling
from sessions_app.actions.checkpoints import Decision
from sessions_app.models import Claim
from sessions_app.views.checkpoint_forms.base import CheckpointForm
from sessions_app.views.fields import text_area


class CritiqueForm(CheckpointForm):
    def add_fields(self) -> None:
        self.fields["challenges"] = text_area(2)

    def decision(self) -> Decision:
        return Decision(challenges=self.lines("challenges"), council="council" in self.data)


class VerificationForm(CheckpointForm):
    def add_fields(self) -> None:
        """None: Django's widgets would take a second for some hundred claims."""

    def rows(self) -> Iterator[tuple[Claim, str, str]]:
        """Each claim with its text and its ruling, as they were typed."""
        for claim in self.claims:
            text = self.data.get(f"text-{claim.pk}", claim.text)
            yield claim, text, self.data.get(f"ruling-{claim.pk}", "")

    def decision(self) -> Decision:
        rows = list(self.rows())
        return Decision(
            rulings={one.pk: Ruling(ruling) for one, _, ruling in rows if ruling in tuple(Ruling)},
            edits={one.pk: text for one, text, _ in rows if text != one.text},
        )
