from django import forms
from django.http import QueryDict

from engine.errors import BadInput
from sessions_app.actions.checkpoints import Decision
from sessions_app.models import Checkpoint, Claim


class CheckpointForm(forms.Form):
    def __init__(self, checkpoint: Checkpoint, claims: list[Claim], data: QueryDict | None) -> None:
        super().__init__(data, auto_id=f"checkpoint-{checkpoint.pk}-%s")
        self.checkpoint, self.claims = checkpoint, claims
        self.doubts = sum(claim.is_doubtful for claim in claims)
        self.add_fields()

    def add_fields(self) -> None:
        raise NotImplementedError

    def decision(self) -> Decision:
        raise NotImplementedError

    def show(self, refusal: BadInput) -> None:
        self.add_error(None, str(refusal))

    def lines(self, field: str) -> tuple[str, ...]:
        return tuple(line for line in self.cleaned_data[field].splitlines() if line.strip())
