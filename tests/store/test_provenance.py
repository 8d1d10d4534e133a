"""Saved files say what wrote them."""

import subprocess

import pytest
import yaml

from octathlon.commit import STAMP, commit, commit_of
from octathlon.tasks.files import FORMAT


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def clone(tmp_path):
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "game.py").touch()
    git(tmp_path, "init")
    assert commit_of(tmp_path) == ""
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "--no-gpg-sign", "--no-verify", "--message=Start")
    return tmp_path


@pytest.mark.parametrize(("changed", "mark"), [("games/game.py", "-dirty"), ("games/new.py", "-dirty"), ("notes", "")])
def test_a_checkout_is_dirty_once_its_code_has_changed(clone, changed, mark):
    (clone / changed).write_text("changed")
    assert commit_of(clone) == git(clone, "rev-parse", "HEAD") + mark


def test_a_repository_that_only_holds_the_package_is_not_asked(clone, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(clone / ".git"))
    (clone / "site-packages").mkdir()
    assert commit_of(clone / "site-packages") == ""
    (clone / STAMP).parent.mkdir()  # As after `pip install --target .`
    for built_from in ("", "abc123"):
        (clone / STAMP).write_text(built_from)
        assert commit_of(clone) == built_from


def test_a_match_names_the_commit_and_a_saved_task_its_format(octathlon):
    octathlon("play tricks --players bot random")
    assert octathlon.matches()[0].summary.versions.get("commit", "") == commit()
    (path,) = octathlon.folder.rglob("task-*.yaml")
    task = yaml.safe_load(path.read_text())
    assert task["format"] == FORMAT
    assert "Played 0 matches" in octathlon("run", path).out
    for wrong, advice in ((FORMAT + 1, "Upgrade"), ("one", "whole number"), (True, "whole number")):
        assert advice in octathlon("run", octathlon.write("t.yaml", task | {"format": wrong, "new": 1}), status=2).err
