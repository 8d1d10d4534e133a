"""A released game plays, shows and prompts as it did, until its `version` is raised."""

import pytest

import games
from tests.command_line import needing_an_engine
from tests.promises import playthrough

RECORD = "run `python -m tests.promises.playthrough {}`"


def check(game):
    stored = playthrough.read(game)
    assert stored["versions"] == playthrough.versions(game), RECORD.format(game.name)
    for match in stored["matches"]:
        engine, lines = playthrough.play(game, match["settings"], match["player"])
        if engine != match["engine"]:
            pytest.skip(f"recorded on {match['engine']}, not {engine}")
        assert lines == match["lines"], f"{game.name} has changed. Undo that, or raise its version."
    recorded = [{"settings": match["settings"], "player": match["player"]} for match in stored["matches"]]
    assert all(match in recorded for match in playthrough.wanted_matches(game)), RECORD.format(game.name)


@pytest.mark.parametrize("game", playthrough.built_in_games(), ids=lambda game: game.name)
def test_a_game_has_not_changed(game):
    with needing_an_engine():
        check(game)


@pytest.mark.parametrize("method", ["view", "rules", "hints"])
def test_one_more_character_is_noticed(monkeypatch, method):
    game = games.load("dominion")
    original = getattr(game, method)
    monkeypatch.setattr(game, method, lambda *given: original(*given) + ".")
    with pytest.raises(AssertionError, match="raise its version"):
        check(game)


def test_another_bot_is_noticed_and_cannot_be_recorded_over_the_old_one(monkeypatch, tmp_path):
    game = games.load("dominion")
    (tmp_path / "dominion.json").write_bytes(playthrough.path_of(game).read_bytes())
    monkeypatch.setattr(playthrough, "FOLDER", tmp_path)
    monkeypatch.setitem(game.bots, "bot", game.bots["bigmoney"])
    playthrough.record(game)
    with pytest.raises(AssertionError, match="raise its version"):
        check(game)
    monkeypatch.setattr(game, "version", game.version + 1)
    playthrough.record(game)
    check(game)
