"""The question box's form."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from domains.models import Domain
from engine.options import Layer, Pattern, Transparency
from engine.values import Depth
from engine.web.bounds import Reach, typed_reach
from sessions_app.selectors.access import researchable_by
from sessions_app.views.caps import CapsForm
from sessions_app.views.fields import or_default, worded
from sessions_app.words import word


def _titled(domain: Domain) -> tuple[str, str]:
    """A built-in one has a word in each language."""
    translated = word(domain.name)
    return domain.name, domain.title if translated.isascii() else translated


def _domains() -> list[tuple[str, str]]:
    return [("", _("Detect it")), *map(_titled, Domain.objects.only("name", "title"))]


class QuestionForm(CapsForm):
    goal = forms.CharField(required=False)  # the action says what is wrong with it
    collections = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    depth = forms.TypedChoiceField(choices=lambda: worded(Depth), coerce=Depth)
    domain = forms.ChoiceField(choices=_domains, required=False)
    second_hand = forms.BooleanField(required=False)
    auto = forms.BooleanField(required=False)
    council = forms.BooleanField(required=False)
    pattern = forms.ChoiceField(choices=lambda: or_default(worded(Pattern)), required=False)
    transparency = forms.ChoiceField(
        choices=lambda: or_default(worded(Transparency)), required=False
    )
    web = forms.BooleanField(required=False)
    urls = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
    allow = forms.CharField(
        required=False, widget=forms.TextInput({"placeholder": ".gov, example.org"})
    )
    block = forms.CharField(required=False)
    since = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "2025-03"}))
    until = forms.CharField(required=False)

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field = self.fields["collections"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = list(researchable_by(user).reverse().values_list("pk", "name"))

    @property
    def layer(self) -> Layer:
        typed = self.cleaned_data
        thinking = {name: typed[name] for name in ("pattern", "transparency") if typed[name]}
        return {"thinking": thinking} | ({"council": True} if typed["council"] else {})

    @property
    def reach(self) -> Reach:
        """Left unticked, the web is still searched where there are no documents."""
        typed = self.cleaned_data
        domains, dates = ([typed["allow"]], [typed["block"]]), (typed["since"], typed["until"])
        return typed_reach(typed["web"] or None, *domains, *dates, [typed["urls"]])
