"""The model servers and search services that the set-up offers."""

from dataclasses import dataclass

from django.utils.translation import gettext_noop

from sessions_app import variables
from sessions_app.configuration import OPENAI, OPENAI_DEFAULT
from sessions_app.web.services import SEARCHERS

EMBEDDED, OTHER, NO_SEARCH = "embedded", "url", "none"


@dataclass(frozen=True)
class Provider:
    title: str
    url: str = ""
    model: str = ""
    needs_key: bool = False


PROVIDERS = {
    "openai": Provider("OpenAI", OPENAI, OPENAI_DEFAULT, needs_key=True),
    "deepseek": Provider("DeepSeek", "https://api.deepseek.com", "deepseek-chat", needs_key=True),
    "openrouter": Provider("OpenRouter", "https://openrouter.ai/api/v1", needs_key=True),
    "ollama": Provider(gettext_noop("Ollama, running on the server"), "http://localhost:11434/v1"),
    OTHER: Provider(gettext_noop("Any address that speaks OpenAI's API")),
    EMBEDDED: Provider(gettext_noop("The embedded model")),
}
GENERAL_SEARCH = {one.name: one for one in SEARCHERS if not one.serves and one.needs_setting}


def saved_choice() -> dict[str, str]:
    """What may be shown of it again, which is never a key."""
    saved = variables.saved()
    url = saved.get(variables.URL, "")
    provider = next((name for name, one in PROVIDERS.items() if one.url == url), OTHER)
    search = next((n for n, one in GENERAL_SEARCH.items() if one.variable in saved), NO_SEARCH)
    return {
        "provider": provider if url else EMBEDDED,
        "url": url if provider == OTHER else "",
        "model": saved.get(variables.MODEL, ""),
        "window": saved.get(variables.WINDOW, ""),
        "search": search,
        "search_url": saved.get(GENERAL_SEARCH["searxng"].variable, ""),
    }
