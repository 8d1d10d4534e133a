"""Strategy decides matches. benchmarks/bots/starcraft2_figures.py measures the same on many seeds."""

import pytest

from benchmarks.bots.starcraft2_figures import play
from games.starcraft2.bots import reacting
from games.starcraft2.bots.builds import BUILDS


def outcomes(name, build, games=2, **settings):
    return [play([name], seed, game_ai_build=build, **settings).result().outcomes[0] for seed in range(games)]


def test_an_unguarded_economy_loses_to_a_rush():
    assert outcomes("greedy", "rush", max_minutes=9) == ["loss"] * 2


def test_an_army_without_anti_air_loses_to_air():
    assert outcomes("no-anti-air", "air") == ["loss"] * 2


def test_only_zealots_lose_to_the_bot_from_either_seat():
    assert play(["bot", "zealots"], 0).result().outcomes == ("win", "loss")
    assert play(["zealots", "bot"], 0).result().outcomes == ("loss", "win")


@pytest.mark.parametrize("build", BUILDS)
def test_the_bot_beats_medium_and_random_does_not(build):
    assert outcomes("bot", build, games=4).count("win") / 4 >= 0.7
    assert outcomes("random", build, games=1) == ["loss"]


def test_difficulty_matters():
    assert outcomes("bot-noise30", "macro", game_difficulty="veryeasy", games=1) != ["loss"]
    assert outcomes("bot", "timing", game_difficulty="cheatinsane", games=1) == ["loss"]


def test_the_bot_answers_what_it_scouts():
    report = play(["bot"], 0, max_minutes=0.5).engine.report(0)

    def after_seeing(**structures):
        return reacting(report | {"enemy": report["enemy"] | {"structures": structures}}, 100)

    usual = after_seeing(Nexus=2, Gateway=1)
    assert after_seeing(Nexus=1, Gateway=3).guard > usual.guard
    assert "Immortal" in usual.mix.keys() - after_seeing(Stargate=1).mix.keys()
    assert after_seeing(DarkShrine=1).mix["Observer"] > usual.mix["Observer"]
