"""The embedder and the reranker that the settings ask for."""

from dataclasses import dataclass

from django.conf import settings

from engine.backends.llm.embeddings import ServerEmbedder
from engine.backends.local.client import LocalEmbedder, LocalRanker, ModelProcess
from engine.language import is_chinese
from engine.ports import Embedder
from sessions_app import configuration

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"

_PRESETS = {
    "english": ENGLISH,
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_OF_SERVER = "server:"


@dataclass(frozen=True)
class SearchModels:
    embedder: Embedder
    reranker: LocalRanker | None

    def leave_out(self, query: str) -> bool:
        """Whether it is Chinese, which the default embedder does not know."""
        return self.embedder.name == ENGLISH and is_chinese(query)


def are_wanted() -> bool:
    return bool(settings.EMBEDDER.lower() != "none")


def search_models(process: ModelProcess, for_person: bool = False) -> SearchModels | None:
    """None where search goes by words alone. A person's search does not queue behind sessions."""
    if not (are_wanted() and process.url):
        return None
    reranker = LocalRanker(process, settings.RERANKER, is_urgent=for_person)
    return SearchModels(_embedder(process), None if reranker.name.lower() == "none" else reranker)


def _embedder(process: ModelProcess) -> Embedder:
    named = str(settings.EMBEDDER)
    if not named.startswith(_OF_SERVER):
        return LocalEmbedder(process, _PRESETS.get(named.lower(), named))
    return ServerEmbedder(configuration.current().server, named.removeprefix(_OF_SERVER).strip())
