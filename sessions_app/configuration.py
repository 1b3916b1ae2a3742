"""Which models this process is set up to use, checked so that a mistake is named at once."""

import re
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace
from functools import cache
from importlib.util import find_spec
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from engine.appetite import EMBEDDED, Appetite, hosted
from engine.backends.llm.prices import listed_price
from engine.errors import BadInput
from engine.extras import install_command
from engine.language import estimate_tokens, is_chinese
from engine.options import Options, Role, RoleOptions
from engine.rules.caps import Price
from engine.rules.planning.estimate import Equipment
from sessions_app import variables

OPENAI = "https://api.openai.com/v1"
OPENAI_DEFAULT = "gpt-5-mini"
_JUDGES = ("nli", "llm", "both")
_SMALLEST_WINDOW = 2048
# Ollama and LM Studio start with this window, and Ollama cuts longer prompts without a word.
_SELF_HOSTED_WINDOW = 4096
_CLOUD_WINDOW = 32_000


@dataclass(frozen=True)
class Configuration:
    llm: str
    url: str
    """Empty for the embedded model."""
    judge: str
    appetite: Appetite
    key: str = field(default="", repr=False)

    @property
    def embedded(self) -> bool:
        return not self.url

    @property
    def needs_model_process(self) -> bool:
        return self.embedded or self.judge != "llm"

    def judge_name_with(self, options: Options) -> str:
        llm = options.roles.get(Role.JUDGE, RoleOptions()).model or self.llm
        return "nli" if self.judge == "nli" else f"{self.judge}: {llm}"[:220]

    @property
    def is_self_hosted(self) -> bool:
        return self.embedded or _is_self_hosted(_host(self.url))

    @property
    def equipment(self) -> Equipment:
        return Equipment(self.appetite.discerning, self.judge, one_at_a_time=self.is_self_hosted)

    @property
    def price(self) -> Price | None:
        if not settings.PRICE:
            return None if self.is_self_hosted else listed_price(self.url, self.llm)
        figure = r"\$?(\d+(?:\.\d*)?|\.\d+)"
        if found := re.fullmatch(rf"{figure} *[,/ ] *{figure}", settings.PRICE):
            return Price(*map(float, found.groups()))
        raise BadInput(
            "DEEPTHINK_PRICE must be the dollars for a million tokens read and written, like 0.25,2"
        )

    @property
    def english_only(self) -> bool:
        return self.embedded and "smollm" in self.llm.lower()

    @property
    def notice(self) -> str:
        """What a user should know about the model before they trust it with a question."""
        if self.needs_model_process and not has_local_extra():
            return _(
                "The embedded model and the nli judge need the 'local' extra. Add it with `make "
                "install` in a checkout, or with `%(command)s`, which on Linux also takes "
                "gigabytes of CUDA. Or choose a model server with `deepthink setup` or "
                "OPENAI_BASE_URL."
            ) % {"command": install_command("local")}
        if not self.english_only:
            return ""
        return _(
            "The embedded model, %(name)s, is small and knows English only. A quick session "
            "takes 5 to 10 minutes on two cores. For better and faster reports, choose Ollama or a "
            "hosted model with `deepthink setup` or OPENAI_BASE_URL."
        ) % {"name": self.llm}

    def check_installed(self) -> None:
        if self.needs_model_process and not has_local_extra():
            raise BadInput(self.notice)

    def price_with(self, options: Options) -> Price | None:
        """That of the dearest model among the roles, so that a cap on money holds."""
        names = {self.llm, *(role.model for role in options.roles.values() if role.model)}
        prices = [price for name in names if (price := replace(self, llm=name).price)]
        return (
            Price(*map(max, zip(*map(astuple, prices), strict=True)))
            if len(prices) == len(names)
            else None
        )

    def check_can_research(self, goal: str, language: str, options: Options) -> None:
        self.check_installed()
        if self.embedded and any(role.model for role in options.roles.values()):
            raise BadInput(_("A model for a role needs a model server. Set OPENAI_BASE_URL."))
        if self.english_only and (is_chinese(goal) or language not in ("", "en")):
            raise BadInput(
                _(
                    "The embedded model knows English only. "
                    "Set OPENAI_BASE_URL and DEEPTHINK_MODEL to a multilingual one, such as Qwen."
                )
            )
        if estimate_tokens(goal) > self.appetite.window // 2:
            raise BadInput(
                _(
                    "The goal would fill over half of the model's %(window)s-token "
                    "window. Shorten it, or use a larger model and set DEEPTHINK_CONTEXT_TOKENS."
                )
                % {"window": f"{self.appetite.window:,}"}
            )


def current() -> Configuration:
    return of_variables(variables.in_effect())


def of_variables(given: Mapping[str, str]) -> Configuration:
    key = given.get(variables.KEY, "")
    url = given.get(variables.URL, OPENAI if key else "")
    judge = settings.JUDGE or ("llm" if url else "nli")
    if judge not in _JUDGES:
        raise BadInput(f"DEEPTHINK_JUDGE is '{judge}'. Set it to nli, llm or both.")
    if not url:
        return Configuration(settings.LOCAL_LLM, "", judge, EMBEDDED)
    if not key.isascii() or not key.isprintable():
        raise BadInput("OPENAI_API_KEY holds characters that no key has. Paste it again.")
    # A llama.cpp server has one model and takes any name; others will say that they need one.
    name = given.get(variables.MODEL, OPENAI_DEFAULT if url == OPENAI else "default")
    return Configuration(name, url, judge, hosted(_window(url, given.get(variables.WINDOW))), key)


@cache
def has_local_extra() -> bool:
    return bool(find_spec("torch") and find_spec("xllamacpp"))


def _window(url: str, given: str | None) -> int:
    host = _host(url)
    if not given:
        return _SELF_HOSTED_WINDOW if _is_self_hosted(host) else _CLOUD_WINDOW
    if not given.isdecimal() or int(given) < _SMALLEST_WINDOW:
        raise BadInput(
            f"DEEPTHINK_CONTEXT_TOKENS must be a whole number, {_SMALLEST_WINDOW} or more."
        )
    return int(given)


def _host(url: str) -> str:
    problem = "OPENAI_BASE_URL is not a URL. Write it like http://localhost:11434/v1"
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError as error:
        raise BadInput(problem) from error
    raise BadInput(problem)


def _is_self_hosted(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".internal", ".lan"))
