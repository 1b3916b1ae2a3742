from django import forms

from engine.rules.caps import Caps


class CapsForm(forms.Form):
    max_tokens = forms.IntegerField(label="Tokens", required=False)
    max_dollars = forms.FloatField(label="US dollars", required=False)
    max_minutes = forms.FloatField(label="Minutes", required=False)

    @property
    def caps(self) -> Caps:
        return Caps(*(self.cleaned_data[name] for name in CapsForm.base_fields))

    @property
    def cap_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in CapsForm.base_fields]
