"""Strategy decides matches. benchmarks/starcraft2/strength.py measures the same on many seeds."""

from statistics import fmean

import pytest

import games
from benchmarks.starcraft2 import calibration, strength
from games.players import scripted_player
from games.starcraft2 import StarCraft
from games.starcraft2.bots.builds import BUILDS, SOUND, possible_builds
from games.starcraft2.bots.expert import Expert
from games.starcraft2.bots.odds import odds
from games.starcraft2.bots.reactions import reacting
from games.starcraft2.sim.computer import dealt_build
from tests.starcraft2.test_simulator import clash

SEEDS = range(5)
"""One of each build."""


def matches(new_player, latency=0):
    return [strength.play(new_player(), seed, strength.scenes()[latency], latency) for seed in SEEDS]


def margin(name, latency=0):
    return fmean(match.margin for match in matches(lambda: scripted_player(StarCraft, name), latency))


@pytest.mark.parametrize("latency", [0, 5])
def test_the_expert_is_above_the_bot_and_the_bot_above_a_blind_rush(latency):
    assert margin("expert", latency) > margin("bot", latency) > 0 > margin("four-gates", latency)


def test_the_expert_needs_its_scouts():
    assert fmean(match.margin for match in matches(lambda: Expert(habits=False))) < margin("expert") - 0.1


def test_a_blind_attack_from_one_base_punishes_greed_and_breaks_on_a_held_ramp():
    won = {match.build: match.won for match in matches(StarCraft.tricks["stalkers"])}
    assert won["macro"] and not won["timing"] and not won["air"]


def test_the_bot_holds_a_rush_in_real_time():
    settings = {"game_ai_build": "rush", "asynch_mode": True}
    assert all(strength.play(StarCraft.bots["bot"](), seed, settings, 5).won for seed in range(2))


def test_an_unguarded_economy_loses_to_a_rush():
    assert calibration.play(["greedy"], 0, game_ai_build="rush", max_minutes=9).result().outcomes == ("loss",)


def test_only_zealots_lose_to_the_bot_from_either_seat():
    assert calibration.play(["bot", "zealots"], 0).result().outcomes == ("win", "loss")
    assert calibration.play(["zealots", "bot"], 0).result().outcomes == ("loss", "win")


def test_difficulty_matters():
    assert calibration.play(["bot"], 0, game_difficulty="veryeasy").result().outcomes == ("win",)
    assert calibration.play(["bot"], 0, game_difficulty="cheatinsane").result().outcomes == ("loss",)


def test_any_block_of_five_seeds_holds_each_build_once():
    blocks = {tuple(map(dealt_build, range(start, start + 5))) for start in range(1000, 1050, 5)}
    assert len(blocks) > 5 and all(sorted(block) == sorted(BUILDS) for block in blocks)


@pytest.mark.parametrize("build", BUILDS)
def test_two_scouts_tell_each_build_from_the_others(build):
    game = games.new("starcraft2", seed=1, game_ai_build=build, game_difficulty="hard", decision_seconds=25)
    guesses = []
    for turn in range(8):
        game.apply(0, ["SCOUTING PROBE"] * (turn in (1, 5)))
        guesses.append(possible_builds(game.engine.report(0)["enemy"]))
    assert guesses[0] == list(BUILDS) and [build] in guesses


def test_the_computer_scouts_and_answers_a_rush_with_batteries():
    def batteries(player):
        game = calibration.play([player], 0, game_difficulty="hard", max_minutes=3.5)
        return game.engine.sides[1].ready["ShieldBattery"]

    assert batteries("four-gates") > batteries("greedy") == 0


def test_what_is_scouted_changes_the_build():
    report = calibration.play(["bot"], 0, max_minutes=0.5).engine.report(0)

    def after_seeing(**structures):
        return reacting(SOUND, report | {"enemy": report["enemy"] | {"structures": structures}}, 100)

    usual = after_seeing(Nexus=2, Gateway=1)
    assert after_seeing(Nexus=1, Gateway=3).guard > usual.guard
    assert after_seeing(Stargate=1).mix["Stalker"] > usual.mix["Stalker"]
    assert after_seeing(DarkShrine=1).mix["Observer"] > usual.mix["Observer"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"Immortal": 3}, {"Stalker": 6}),
        ({"Stalker": 9}, {"VoidRay": 3}),
        ({"Zealot": 8}, {"VoidRay": 2}),
        ({"Adept": 8}, {"Zealot": 7}),
        ({"Stalker": 6}, {"DarkTemplar": 2}),
        ({"Zealot": 4, "Stalker": 2}, {"Zealot": 7, "Colossus": 1}),
    ],
)
def test_the_experts_reckoning_picks_the_winner_of_a_fight(first, second):
    left = clash(*([name for name, count in army.items() for _ in range(count)] for army in (first, second)))
    assert (odds(first, (), second, ()) > 1) == (bool(left[0]) and not left[1])
