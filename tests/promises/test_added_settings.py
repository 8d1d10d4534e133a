"""A later release gives a game another setting. What was played before counts as played at its default."""

import shutil
from pathlib import Path

import pytest

from agent_eval import finished_matches, read_pools
from agent_eval.ratings.comparison import compare
from agent_eval.ratings.learning import curves
from agent_eval.records import conditions
from games import Settings, registry
from tests.toy_games import Tricks, TricksSettings
from utils.loopback import Loopback


class Joker(Settings):
    value: int = 0


class LaterJoker(Joker):
    wild: bool = False


class Earlier(TricksSettings):
    jokers: tuple[Joker, ...] = ()


class Later(TricksSettings):
    jokers: tuple[LaterJoker, ...] = ()
    trumps: bool = False


@pytest.fixture
def upgrade(monkeypatch):
    def install(settings=Later):
        monkeypatch.setattr(Tricks, "settings_type", settings)
        conditions._completed.cache_clear()

    install(Earlier)
    yield install
    conditions._completed.cache_clear()


def test_old_and_new_matches_resume_and_score_as_if_one_release_had_played_them(octathlon, upgrade):
    line, extra = "play tricks --players bot random", ["--set", "jokers=[{value: 1}]"]
    octathlon(f"{line} --matches 2", *extra)
    upgrade()
    assert "Played 2 matches; 2 were already there" in octathlon(f"{line} --matches 4", *extra).out
    assert len(list(Path("output").rglob("task-*.yaml"))) == 1
    octathlon(f"{line} --matches 4 --output new", *extra)
    for folder in ("output", "new"):
        octathlon(f"score {folder}")
    mixed, new = (Path(f, "ability_score/model_ability_scores.csv").read_bytes() for f in ("output", "new"))
    assert mixed == new


def test_they_are_rated_and_compared_together_and_apart_from_another_value(octathlon, upgrade):
    octathlon("play tricks --players bot random --matches 4")
    upgrade()
    octathlon("play tricks --players bot-noise50 random --matches 4")
    assert compare(read_pools([Path("output")])[0], "bot", "bot-noise50")[0].seeds == 2
    octathlon("play tricks --players bot random --set trumps=true")
    sizes = {pool.name: len(pool.matches) for pool in read_pools([Path("output")])[0]}
    assert sorted(sizes.values()) == [1, 8], sizes


def test_old_matches_serve_as_pilots_and_as_controls_for_memory(octathlon, upgrade):
    with Loopback() as server:
        octathlon.model("m", server, price={"input": 1, "output": 1})
        octathlon.model("learner", server, model_name="m", memory=True)
        octathlon("play tricks --players m bot")
        upgrade()
        assert "measured" in octathlon("play tricks --players m bot --matches 4 --dry-run").out
        octathlon("play tricks --players learner bot")
    (curve,) = curves(finished_matches([Path("output")])[0])
    assert curve.blocks[0].without


def test_the_matches_of_a_game_that_is_gone_or_has_lost_a_setting_stay_readable(octathlon, upgrade):
    octathlon("play tricks --players bot random --matches 2")
    upgrade(Settings)
    assert "bot" in octathlon("rate output").out
    shutil.rmtree("plug-ins")
    registry._plug_ins.cache_clear()
    registry.load.cache_clear()
    conditions._completed.cache_clear()
    assert "bot" in octathlon("rate output").out
    assert "bot" in octathlon("score output").out
