"""The only reader of the environment. docs/configuration.md describes each variable."""

import logging
import re
from importlib.metadata import distribution
from pathlib import Path

import environ
import platformdirs
import tzlocal

from deepthink_site import databases, state_folder
from engine.errors import BadInput

env = environ.Env()


def _text(name: str, default: str = "") -> str:
    """An empty variable counts as unset, and spaces pasted around a value do not count."""
    return str(env.ENVIRON.get(name, "")).strip() or default


def _count(name: str, default: int) -> int:
    if not (text := _text(name, str(default))).isdecimal():
        raise BadInput(f"{name} must be a whole number. 0 is no limit.")
    return int(text)


_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a checkout has them at the top.
_ASSETS = _PACKAGE.parent if (_PACKAGE.parent / "manage.py").exists() else _PACKAGE

HOME = Path(_text("DEEPTHINK_HOME", "~/.thinking-agent")).expanduser().resolve()
MANUAL = _ASSETS / "docs"
LOG = str(Path(_text("DEEPTHINK_LOG") or HOME / "deepthink.log").expanduser())
CLAUDE_SKILLS = Path(_text("CLAUDE_CONFIG_DIR", "~/.claude"), "skills")

LLM_URL = _text("OPENAI_BASE_URL")
LLM_KEY = _text("OPENAI_API_KEY")
LLM_NAME = _text("DEEPTHINK_MODEL")
LLM_WINDOW = _text("DEEPTHINK_CONTEXT_TOKENS")
LLM_PROVIDER = _text("DEEPTHINK_PROVIDER")
LLM_EXTRA_BODY = _text("DEEPTHINK_EXTRA_BODY")
OLLAMA_HOST = _text("OLLAMA_HOST")
LLM_TIMEOUT = _count("DEEPTHINK_MODEL_TIMEOUT", 600)
MAX_CALLS = _count("DEEPTHINK_MAX_CALLS", 0) if _text("DEEPTHINK_MAX_CALLS") else None
PRICE = _text("DEEPTHINK_PRICE")
LOCAL_LLM = _text("DEEPTHINK_LOCAL_MODEL", "HuggingFaceTB/SmolLM2-1.7B-Instruct")
LOCAL_CACHE = platformdirs.user_cache_path("deepthink")
EMBEDDER = _text("DEEPTHINK_EMBEDDER", "english")
RERANKER = _text("DEEPTHINK_RERANKER", "cross-encoder/ms-marco-MiniLM-L6-v2")
JUDGE = _text("DEEPTHINK_JUDGE").lower()
FETCH_ALLOW = _text("DEEPTHINK_FETCH_ALLOW").lower().replace(",", " ").split()
SEARCH = _text("DEEPTHINK_SEARCH")
PROXY = _text("DEEPTHINK_PROXY")
# httpx reads this one itself, and then fails without naming it.
if (_authorities := _text("SSL_CERT_FILE")) and not Path(_authorities).is_file():
    raise BadInput(f"SSL_CERT_FILE names {_authorities}, which is no file. Correct or unset it.")
SERVICE_SETTINGS = {
    name: _text(name)
    for name in (
        *("DEEPTHINK_SEARXNG_URL", "TAVILY_API_KEY", "BRAVE_API_KEY", "BOCHA_API_KEY"),
        *("OPENALEX_API_KEY", "SEMANTIC_SCHOLAR_API_KEY", "STACKEXCHANGE_KEY"),
        *("DEEPTHINK_GITHUB_TOKEN", "DEEPTHINK_CONTACT"),
    )
}

# The supervisor sets these for its children.
QUEUE = _text("DEEPTHINK_QUEUE", "server")
RUNNER = _text("DEEPTHINK_RUNNER")
MODEL_PROCESS_URL = _text("DEEPTHINK_MODEL_PROCESS_URL")
MODEL_PROCESS_KEY = _text("DEEPTHINK_MODEL_PROCESS_KEY")
_BOUND_HOST = _text("DEEPTHINK_BOUND_HOST", "127.0.0.1")
_BOUND_PORT = _text("DEEPTHINK_BOUND_PORT", "8000")
WORKERS = env.int("DEEPTHINK_WORKERS", 6)

state_folder.make(HOME)
if _text("DEEPTHINK_LOG") not in ("", "stderr"):
    state_folder.check_log(Path(LOG))
_database_url = _text("DATABASE_URL")
DATABASES = {
    "default": databases.postgresql(_database_url) if _database_url else databases.sqlite(HOME)
}
# It signs logins, links and the queue's messages, so every machine must have the same.
SECRET_KEY = _text("DEEPTHINK_SECRET_KEY") or (
    databases.shared_secret_key(DATABASES["default"])
    if _database_url
    else state_folder.secret_key(HOME)
)
REDIS_URL = _text("REDIS_URL")
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", _BOUND_HOST]
ALLOWED_HOSTS += _text("DEEPTHINK_ALLOWED_HOSTS").replace(",", " ").split()

_OWN_ADDRESS = f"http://{_BOUND_HOST.replace('0.0.0.0', '127.0.0.1')}:{_BOUND_PORT}"
PUBLIC_URL = _text("DEEPTHINK_URL").rstrip("/")
SITE_URL = PUBLIC_URL or _OWN_ADDRESS
if not (_public := re.fullmatch(r"(https?)://([\w.-]+)(:\d+)?", SITE_URL)):
    raise BadInput("DEEPTHINK_URL must be an address without a path, like https://research.example")
ALLOWED_HOSTS.append(_public[2])
CSRF_TRUSTED_ORIGINS = [SITE_URL]
# The server itself speaks plain HTTP, so an https address means a proxy and production.
BEHIND_PROXY = _public[1] == "https"
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

SIGN_UP = _text("DEEPTHINK_SIGN_UP").lower() == "open"
REQUESTS_PER_SECOND = _count("DEEPTHINK_REQUESTS_PER_SECOND", 30)

_mail_url = _text("DEEPTHINK_EMAIL_URL")
if MAIL := bool(_mail_url):
    if not re.match(r"smtp(s|\+tls|\+ssl)?://", _mail_url):
        raise BadInput("Write DEEPTHINK_EMAIL_URL like smtp+tls://name:password@host:587")
    globals().update(env.email_url_config(_mail_url))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = _text("DEEPTHINK_EMAIL_FROM", f"deepthink@{_public[2]}")

INSTALLED_APPS = [
    "deepthink_site",  # first, so that its commands replace Django's
    "django.contrib.admin.apps.SimpleAdminConfig",  # urls.py loads it: commands need none of it
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_q",
    "domains",
    "sessions_app",
]
# As an installed app, ninja would be imported by every command, and take a fifth of its start.
NINJA_FOLDER = Path(str(distribution("django-ninja").locate_file("ninja")))
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "sessions_app.views.security.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "sessions_app.views.security.Refusals",
]
ROOT_URLCONF = "deepthink_site.urls"
ASGI_APPLICATION = "deepthink_site.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates", NINJA_FOLDER / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "sessions_app.views.filters"],
        },
    }
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

Q_CLUSTER = {
    "name": "deepthink",
    "cluster_name": QUEUE,
    "orm": "default",
    "log_level": "WARNING",
    # Leases decide when a job is lost. These two only have to be in the order that q2 demands.
    "timeout": 7 * 24 * 3600,
    "retry": 8 * 24 * 3600,
}

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
CSRF_FAILURE_VIEW = "sessions_app.views.security.expired_form"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static", NINJA_FOLDER / "static"]
SERVESTATIC_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "中文")]
LOCALE_PATHS = [_PACKAGE.parent / "sessions_app/locale"]  # before the admin's catalogue
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
USE_TZ = True
TIME_ZONE = tzlocal.get_localzone_name() or "UTC"

# A supervised child's standard error is the log. Any other is a person's, and gets only warnings.
_STDERR_IS_LOG = bool(RUNNER) or LOG == "stderr"
logging.raiseExceptions = False  # or a full disk would add a traceback to every line
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "dated": {
            "class": "sessions_app.logs.Formatter",
            "format": "%(asctime)s %(levelname)s [%(session)s] %(name)s %(message)s",
        }
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "dated",
            "level": "INFO" if _STDERR_IS_LOG else "WARNING",
        },
        "file": {
            "class": "logging.FileHandler",
            "formatter": "dated",
            "filename": LOG,
            "encoding": "utf-8",
            "delay": True,
        },
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},  # or it warns of every refused request
        **{
            name: {"level": "INFO", "handlers": [] if _STDERR_IS_LOG else ["file"]}
            for name in ("sessions_app", "deepthink_site")
        },
    },
}
