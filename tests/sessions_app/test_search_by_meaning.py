import random

import pytest

from engine.errors import Outage
from sessions_app import wiring
from sessions_app.actions.collections import add_folder
from sessions_app.actions.library import refresh
from sessions_app.database import sql
from sessions_app.jobs.recording import RecordingNotebook, RecordingSearch
from sessions_app.library import embedding
from sessions_app.library.search import LibrarySearch
from sessions_app.library.search_models import SearchModels
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors import hits
from sessions_app.web.access import web_access
from tests.samples import ON_DISK
from tests.search_models import HEART, HEART_QUESTION, Concepts, Prefers


@pytest.fixture
def models(monkeypatch):
    models = SearchModels(Concepts(), Prefers("disk"))
    for module in (wiring, hits):
        monkeypatch.setattr(module, "search_models", lambda *_, **__: models)
    monkeypatch.setattr(embedding, "_WAIT_SECONDS", 0)
    return models


@pytest.fixture
def library(user, docs):
    (docs / "notes.txt").write_text(HEART)
    refresh(collection := add_folder(user, docs))
    return collection


def embed_all(models):
    while collection := embedding.next_collection(SERVER_QUEUE, models.embedder.name):
        assert embedding.embed_some(collection, models)


def found(library, query, models=None, **options):
    search = LibrarySearch([library], models=models)
    return [hit.text for hit in search.search("", query, 5, **options)]


def test_a_passage_is_found_by_meaning_once_it_has_its_vector(library, models):
    assert found(library, HEART_QUESTION, models) == []
    assert models.embedder.asked == []
    embed_all(models)
    assert found(library, HEART_QUESTION, models) == [HEART]


def test_a_search_within_one_source_goes_by_meaning_too(library, models):
    embed_all(models)
    own, other = (library.sources.get(text__contains=text).pk for text in (HEART, ON_DISK))
    assert found(library, HEART_QUESTION, models, within=own) == [HEART]
    assert found(library, HEART_QUESTION, models, within=other) == []


def test_the_nearest_of_many_is_found_as_files_come_and_go(library, docs, models):
    rng = random.Random(1)
    filler = (" ".join(f"w{rng.randrange(60)}" for _ in range(4)) for _ in range(700))
    (docs / "many.md").write_text("".join(f"# {n}\n\n{t}\n\n" for n, t in enumerate(filler)))
    for text in (HEART, "Infarction is myocardial."):
        (docs / "notes.txt").write_text(text)
        refresh(library)
        embed_all(models)
        assert found(library, HEART_QUESTION, models) == [text]


def test_a_deleted_file_leaves_no_vector(library, docs, models):
    embed_all(models)
    for path in docs.iterdir():
        path.unlink()
    refresh(library)
    assert sql("SELECT run FROM library_vectors WHERE collection = %s", library.pk) == []


def test_another_embedder_makes_the_vectors_again(library, models):
    embed_all(models)
    other = SearchModels(Concepts("other"), None)
    assert (embedding.coverage([library], "other").share, found(library, "heart", other)) == (0, [])
    embed_all(other)
    assert other.embedder.asked == models.embedder.asked
    assert embedding.coverage([library], "other").share == 1


def test_chinese_is_ranked_as_it_is_without_an_english_embedder(library, docs, models):
    for name, text in {"a.txt": "消息保存在磁盘上。", "b.txt": "磁盘已满。"}.items():
        (docs / name).write_text(text)
    refresh(library)
    embed_all(models)
    assert found(library, "消息和磁盘", models) == ["消息保存在磁盘上。", "磁盘已满。"]


def test_a_terminal_embeds_only_what_its_sessions_use(library, models):
    assert embedding.next_collection("terminal", "concepts") is None
    assert embedding.next_collection(SERVER_QUEUE, "concepts") == library.pk


def test_an_index_comes_after_content_and_is_not_embedded(library, docs, models):
    links = "".join(f'<li><a href="{n}.html">rupture, plaque rupture {n}</a>' for n in range(30))
    (docs / "index.html").write_text(f"<h1>Plaque rupture</h1><ul>{links}</ul>")
    refresh(library)
    embed_all(models)
    assert found(library, "plaque rupture", models)[0] == HEART
    assert not [text for text in models.embedder.asked if "rupture 7" in text]


def test_a_number_is_found_with_or_without_its_thousands_marks(library, docs):
    (docs / "a.txt").write_text("It holds 12000 crates.")
    refresh(library)
    assert len(found(library, "12,000")) == len(found(library, "12000")) == 2


def test_the_page_shows_how_far_the_vectors_have_come(browser, library, models):
    assert "Search by meaning is 0% ready" in browser.get(library.get_absolute_url()).text
    embed_all(models)
    page = browser.get(library.get_absolute_url(), {"q": HEART_QUESTION}).text
    assert HEART in page
    assert "% ready" not in page


def test_an_embedder_that_cannot_be_had_is_named_until_it_is_back(browser, library, models):
    models.embedder.failure = Outage("Could not download it.")
    with pytest.raises(Outage):
        embed_all(models)
    page = browser.get(library.get_absolute_url(), {"q": "plaque"}).text
    assert "Could not download it." in page
    assert "Myocardial" in page
    models.embedder.failure = None
    embedding.embed_some(library.pk, models)
    assert embedding.coverage([library], "concepts").problem == ""


def test_a_session_goes_on_by_words_and_says_so(start, work, library, models):
    embed_all(models)
    models.embedder.failure = models.reranker.failure = Outage("The model is gone.")
    session = work(start())
    assert ON_DISK in session.report
    assert session.report.count("went by words alone. The model is gone.") == 1


def test_neighbours_in_one_section_are_one_result(library, docs):
    halves = [(f"Ferries {verb}. " * 35).strip() for verb in ("sail at nine", "return by six")]
    (docs / "ferries.md").write_text(
        "# Ferries\n\n{}\n\n{}\n\n# Fares\n\nFerries are free.".format(*halves)
    )
    refresh(library)
    rows = LibrarySearch([library]).overview("ferries", 5)
    assert sorted(row.heading for row in rows) == ["Fares", "Ferries"]
    assert all(row.source.text[row.start :].startswith(row.text) for row in rows)
    assert any("nine" in row.text and "six" in row.text for row in rows)


def test_a_session_can_read_its_documents_by_their_sections(start, work, user, docs, tmp_path):
    plans = "# Plans\n\n## Studio\n\nIt is new.\n\n### Limits\n\nTen users.\n\n## Free\n\nOne user."
    for folder in (docs, tmp_path):
        (folder / "plans.md").write_text(plans)
    refresh(other := add_folder(user, tmp_path / "plans.md"))
    session = work(start(), jobs=1)
    notebook = RecordingNotebook(session.jobs.first(), None)
    search = RecordingSearch(notebook.job, wiring.search_for(notebook, web_access(session)))
    source = session.collections.get().sources.get(title="Plans").pk
    contents = search.contents(source)
    assert [one.path[-1] for one in contents] == ["Plans", "Studio", "Limits", "Free"]
    new, limits = search.section(source, contents[1])
    assert (new.text, limits.text) == ("It is new.", "Ten users.")
    assert search.around(new, 20) == [new, limits]
    assert search.contents(other.sources.get().pk) == []
