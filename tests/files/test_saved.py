import json
from pathlib import Path

import pytest

from lexage import LexageError
from lexage.files.saved import MANIFEST, open_saved, workspace


def save(folder, content, kind="lexicon"):
    with workspace(folder, kind) as work:
        (work.draft / "data.txt").write_text(content)
        work.publish({"content": content}, {"note": "test"})


def content(folder):
    saved = open_saved(folder, "lexicon")
    assert saved.file("data.txt").read_text() == saved.settings["content"]
    return saved.settings["content"]


def test_saving_again_replaces_our_files_and_keeps_the_users(tmp_path):
    folder = tmp_path / "deep" / "model"
    save(folder, "old")
    (folder / "notes.txt").write_text("mine")
    save(folder, "new")
    assert content(folder) == "new"
    assert (folder / "notes.txt").read_text() == "mine"
    assert len(list(folder.iterdir())) == 3
    assert list(folder.parent.iterdir()) == [folder]
    assert {"lexage", "created", "note"} == set(open_saved(folder).provenance)


@pytest.mark.parametrize("theirs", ["model", "model/thesis.doc", "model.partial/thesis.doc"])
def test_nothing_of_anyone_elses_is_replaced(write, tmp_path, theirs):
    path = write(theirs, "precious")
    with pytest.raises(LexageError, match="lexage did not write it"):
        save(tmp_path / "model", "new")
    assert path.read_text() == "precious"


def test_another_kind_of_model_is_not_replaced_or_opened(tmp_path):
    save(tmp_path / "model", "hours of work", "exposure")
    with pytest.raises(LexageError, match="already holds a saved exposure"):
        save(tmp_path / "model", "new")
    with pytest.raises(LexageError, match="is a saved exposure"):
        content(tmp_path / "model")


@pytest.mark.parametrize("moves_allowed", [0, 1])
def test_a_save_that_dies_leaves_the_earlier_model_whole(tmp_path, monkeypatch, moves_allowed):
    save(tmp_path / "model", "old")
    replace, moves = Path.replace, iter(range(moves_allowed))

    def dying(source, target):
        if next(moves, None) is None:
            raise OSError("disk full")
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="disk full"):
        patch.setattr(Path, "replace", dying)
        save(tmp_path / "model", "new")
    assert content(tmp_path / "model") == "old"
    save(tmp_path / "model", "newer")
    assert content(tmp_path / "model") == "newer"


def test_two_runs_cannot_share_an_output(tmp_path):
    with workspace(tmp_path / "model", "lexicon") as work:
        with pytest.raises(LexageError, match="another lexage run"):
            save(tmp_path / "model", "second")
        assert work.draft.is_dir()


def test_damage_and_newer_formats_are_refused_by_name(tmp_path):
    folder = tmp_path / "model"
    save(folder, "whole")
    open_saved(folder).file("data.txt").write_text("who")
    with pytest.raises(LexageError, match=r"data-\w+\.txt is missing or damaged"):
        content(folder)
    manifest = json.loads((folder / MANIFEST).read_text())
    (folder / MANIFEST).write_text(json.dumps(manifest | {"format": 99}))
    for attempt in (lambda: content(folder), lambda: save(folder, "older")):
        with pytest.raises(LexageError, match=r"format 99.*upgrade"):
            attempt()
    (folder / MANIFEST).write_text("{")
    with pytest.raises(LexageError, match=r"lexage\.json is damaged"):
        content(folder)
