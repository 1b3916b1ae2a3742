"""One form for each kind of checkpoint. Each turns what was typed into a `Decision`."""

from collections.abc import Iterator

from django import forms
from django.http import QueryDict

from engine.pipeline import Gate
from engine.values import Ruling
from sessions_app.actions.checkpoints import Decision
from sessions_app.models import Checkpoint, Claim, Session
from sessions_app.selectors.findings import claim_rows
from sessions_app.selectors.sessions import waiting_checkpoints


def _text(rows: int, initial: str = "") -> forms.CharField:
    return forms.CharField(required=False, initial=initial, widget=forms.Textarea({"rows": rows}))


class CheckpointForm(forms.Form):
    def __init__(self, checkpoint: Checkpoint, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id=f"checkpoint-{checkpoint.pk}-%s")
        self.checkpoint = checkpoint
        self.claims = list(claim_rows().filter(task=checkpoint.task)) if checkpoint.task else []
        self.add_fields()

    def add_fields(self) -> None:
        raise NotImplementedError

    def decision(self) -> Decision:
        raise NotImplementedError

    def lines(self, field: str) -> tuple[str, ...]:
        return tuple(line for line in self.cleaned_data[field].splitlines() if line.strip())


class PlanForm(CheckpointForm):
    def add_fields(self) -> None:
        topics = [task.topic for task in self.checkpoint.session.tasks.all()]
        self.fields["topics"] = _text(len(topics) + 2, "\n".join(topics))
        self.fields["feedback"] = _text(2)

    def decision(self) -> Decision:
        feedback = self.cleaned_data["feedback"]
        sent_back = feedback or "send_back" in self.data
        return Decision(feedback=feedback if sent_back else None, topics=self.lines("topics"))


class CritiqueForm(CheckpointForm):
    def add_fields(self) -> None:
        self.fields["challenges"] = _text(2)

    def decision(self) -> Decision:
        return Decision(challenges=self.lines("challenges"))


class VerificationForm(CheckpointForm):
    def add_fields(self) -> None:
        rulings = [("", "As judged"), (Ruling.ACCEPTED, "Accept"), (Ruling.REJECTED, "Reject")]
        for claim in self.claims:
            self.fields[f"text-{claim.pk}"] = _text(2, claim.text)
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


_FORMS = {Gate.PLAN: PlanForm, Gate.CRITIQUE: CritiqueForm, Gate.VERIFICATION: VerificationForm}


def form_for(checkpoint: Checkpoint, data: QueryDict | None = None) -> CheckpointForm:
    return _FORMS[Gate(checkpoint.kind)](checkpoint, data)


def waiting_forms(session: Session, refused: CheckpointForm | None) -> list[CheckpointForm]:
    """A refused form comes first, with what was typed into it."""
    waiting = waiting_checkpoints(session)
    if refused is None:
        return list(map(form_for, waiting))
    return [refused, *map(form_for, waiting.exclude(pk=refused.checkpoint.pk))]
