"""The forms of a task's two checkpoints."""

from collections.abc import Iterator

from django import forms

from engine.values import Ruling
from sessions_app.actions.checkpoints import Decision
from sessions_app.models import Claim
from sessions_app.views.checkpoint_forms.base import CheckpointForm, text_area


class CritiqueForm(CheckpointForm):
    def add_fields(self) -> None:
        self.fields["challenges"] = text_area(2)

    def decision(self) -> Decision:
        return Decision(challenges=self.lines("challenges"), council="council" in self.data)


class VerificationForm(CheckpointForm):
    def add_fields(self) -> None:
        rulings = [("", "As judged"), (Ruling.ACCEPTED, "Accept"), (Ruling.REJECTED, "Reject")]
        for claim in self.claims:
            self.fields[f"text-{claim.pk}"] = text_area(2, claim.text)
            self.fields[f"ruling-{claim.pk}"] = forms.ChoiceField(
                choices=rulings, required=False, initial="", widget=forms.RadioSelect
            )

    def rows(self) -> Iterator[tuple[Claim, forms.BoundField, forms.BoundField]]:
        """Doubtful claims first."""
        for claim in sorted(self.claims, key=lambda claim: claim.value.confirmed):
            yield claim, self[f"text-{claim.pk}"], self[f"ruling-{claim.pk}"]

    def decision(self) -> Decision:
        typed = {claim.pk: self.cleaned_data[f"ruling-{claim.pk}"] for claim in self.claims}
        return Decision(
            rulings={pk: Ruling(ruling) for pk, ruling in typed.items() if ruling},
            edits={
                pk: self.cleaned_data[f"text-{pk}"] for pk in typed if f"text-{pk}" in self.data
            },
        )
