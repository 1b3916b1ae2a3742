from django import forms
from django.utils.translation import gettext_lazy as _

from engine.rules.caps import Caps


class CapsForm(forms.Form):
    max_tokens = forms.IntegerField(label=_("Tokens"), required=False)
    max_dollars = forms.FloatField(label=_("US dollars"), required=False)
    max_minutes = forms.FloatField(label=_("Minutes"), required=False)

    @property
    def caps(self) -> Caps:
        return Caps(*(self.cleaned_data[name] for name in CapsForm.base_fields))

    @property
    def cap_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in CapsForm.base_fields]
