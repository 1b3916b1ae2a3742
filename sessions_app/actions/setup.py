"""An admin chooses a model and a search service, tries them and saves them."""

from dataclasses import dataclass, field

from django.db import transaction
from django.utils.translation import gettext as _

from engine.backends.local.client import ModelProcess
from engine.errors import BadInput
from sessions_app import configuration, diagnosis, variables
from sessions_app.models import SavedVariable
from sessions_app.providers import EMBEDDED, GENERAL_SEARCH, NO_SEARCH, OTHER, PROVIDERS
from sessions_app.web import services


@dataclass(frozen=True)
class Choice:
    """An empty key means the one that is saved for the same service."""

    provider: str
    url: str = ""
    model: str = ""
    window: str = ""
    key: str = field(default="", repr=False)
    search: str = NO_SEARCH
    search_url: str = ""
    search_key: str = field(default="", repr=False)


def try_choice(choice: Choice, local: ModelProcess) -> list[diagnosis.Check]:
    """Real calls to what would be in effect. The embedded model is not downloaded for it."""
    with variables.on_trial(values_of(choice)):
        models = [] if configuration.current().embedded else diagnosis.of_models(local)
        return [*models, *diagnosis.of_general_search()]


@transaction.atomic
def save_choice(choice: Choice) -> None:
    """Every process uses it from its next job."""
    values = values_of(choice)
    SavedVariable.objects.all().delete()
    SavedVariable.objects.bulk_create(SavedVariable(name=n, value=v) for n, v in values.items())


def values_of(choice: Choice) -> dict[str, str]:
    saved = variables.saved()
    typed = _of_model(choice, saved) | _of_search(choice, saved)
    values = {name: value.strip() for name, value in typed.items() if value.strip()}
    if any("@" in value for name, value in values.items() if name.endswith("_URL")):
        raise BadInput(_("An address is shown again, so it must not hold a password."))
    configuration.of_variables(values)  # also where the environment overrides them for now
    with variables.on_trial(values):
        configuration.current().check_installed()
        services.searchers()
    return values


def _of_model(choice: Choice, saved: dict[str, str]) -> dict[str, str]:
    if (provider := PROVIDERS.get(choice.provider)) is None:
        raise BadInput(_("Choose a provider: %(names)s.") % {"names": ", ".join(PROVIDERS)})
    if choice.provider == EMBEDDED:
        return {}
    if not (url := choice.url.strip() if choice.provider == OTHER else provider.url):
        raise BadInput(_("Give the model server's address, like http://localhost:8080/v1"))
    kept = saved.get(variables.KEY, "") if saved.get(variables.URL) == url else ""
    key, model = choice.key.strip() or kept, choice.model.strip() or provider.model
    if provider.needs_key and not key:
        raise BadInput(_("%(name)s needs a key.") % {"name": provider.title})
    if not model and choice.provider != OTHER:
        raise BadInput(_("Name the model, as its provider lists it."))
    names = variables.URL, variables.KEY, variables.MODEL, variables.WINDOW
    return dict(zip(names, (url, key, model, choice.window), strict=True))


def _of_search(choice: Choice, saved: dict[str, str]) -> dict[str, str]:
    if choice.search == NO_SEARCH:
        return {}
    if (service := GENERAL_SEARCH.get(choice.search)) is None:
        names = ", ".join([*GENERAL_SEARCH, NO_SEARCH])
        raise BadInput(_("Choose a search service: %(names)s.") % {"names": names})
    if service.variable.endswith("_URL"):
        value, lack = choice.search_url.strip(), _("%(name)s needs its address.")
    else:
        value = choice.search_key.strip() or saved.get(service.variable, "")
        lack = _("%(name)s needs a key.")
    if not value:
        raise BadInput(lack % {"name": service.title})
    return {service.variable: value}
