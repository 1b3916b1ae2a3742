from engine.sources.readers import ocr
from sessions_app.actions.collections import add_folder
from sessions_app.actions.library import refresh
from sessions_app.selectors.disclosure import left_out_on_purpose
from sessions_app.selectors.library import skipped_in
from tests.pictures import photograph, picture_of

RENT = "The rent is 950 euros."


def read(user, path):
    """The texts, and the lines that sum up what was left out."""
    collection = add_folder(user, path)
    refresh(collection)
    lines = left_out_on_purpose(skipped_in(collection), [str(path)], "", is_owner=True)
    return list(collection.sources.values_list("text", flat=True)), lines


def test_a_folder_s_scan_is_read_and_its_photographs_take_one_line(user, docs):
    picture_of(RENT).save(docs / "scan.png")
    for name in "abcd":
        photograph().save(docs / f"{name}.jpg")
    texts, [line] = read(user, docs)
    assert RENT in texts
    assert line.endswith("not read: 4 (a.jpg, b.jpg, c.jpg, …).")


def test_a_web_manual_s_illustration_is_read_only_if_it_is_named(user, docs):
    (docs / "index.html").write_text("<p>Welcome.</p>")
    picture_of(RENT).save(docs / "figure.png")
    assert "figure.png" in read(user, docs)[1][0]
    assert read(user, docs / "figure.png") == ([RENT], [])


def test_a_scan_is_named_without_the_extra_and_read_once_that_is_there(user, docs, monkeypatch):
    picture_of(RENT).save(docs / "scan.png")
    with monkeypatch.context() as patch:
        patch.setattr(ocr, "is_installed", lambda: False)
        assert "'ocr' extra: 1 (scan.png)" in read(user, docs)[1][0]
    assert RENT in read(user, docs)[0]
