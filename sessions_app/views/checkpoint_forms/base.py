from django import forms
from django.http import QueryDict

from engine.errors import BadInput
from sessions_app.actions.checkpoints import Decision
from sessions_app.models import Checkpoint
from sessions_app.selectors.findings import claim_rows


def text_area(rows: int, initial: str = "") -> forms.CharField:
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

    def show(self, refusal: BadInput) -> None:
        self.add_error(None, str(refusal))

    def lines(self, field: str) -> tuple[str, ...]:
        return tuple(line for line in self.cleaned_data[field].splitlines() if line.strip())
