"""How a worker or the web server reaches its supervisor's model process."""

from collections.abc import Callable

from django.conf import settings

from engine.backends.local.client import ModelProcess


def shared_models(
    on_progress: Callable[[str, float | None], None] = lambda *_: None,
) -> ModelProcess:
    return ModelProcess(settings.MODEL_PROCESS_URL, settings.MODEL_PROCESS_KEY, on_progress)
