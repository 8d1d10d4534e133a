"""What a model is sent, how its reply is read, and what a match leaves on disk."""

from random import Random

import pytest

import games
from agent_eval.records.files import trajectory_paths
from agent_manager.agent.options import AgentOptions
from agent_manager.prompts.builder import request_for
from games import Decision, OneOf
from games.stratego.board import ARMIES, SCOUT
from games.stratego.settings import MOST_PLIES
from tests.command_line import ROOT
from tests.stratego.positions import options, position
from utils.loopback import Loopback

LIMIT = 6_000
# The most moves that a search by simulated annealing could give one army.
OPEN_ARMY = (
    "8@a10 2@e10 5@g10 7@i10 2@b9 2@j9 3@a8 6@d8 5@f8 6@g8 4@i8 2@c7 2@h7 3@a6 1@f6 5@i6 F@a5 4@i5 "
    "6@a4 3@c4 7@d4 10@f4 4@h4 2@e3 8@g3 5@i3 7@a2 9@c2 6@d2 3@f2 4@h2 3@i2 2@b1 2@j1"
)


def size(game, decision, **chosen):
    request = request_for(games.Seat(game, decision.seat), decision, AgentOptions(**chosen))
    return len(request.system) + sum(len(message.text) for message in request.messages)


def crowded():
    """The most open army, with every other part of the view at its longest, though no match could combine them."""
    game = position(OPEN_ARMY, "F@a9 4@a1", max_plies=MOST_PLIES, max_quiet_plies=MOST_PLIES)
    everything = [rank for rank, count in ARMIES["classic"].items() for _ in range(count)]
    game.armies = [ARMIES["classic"], {**ARMIES["classic"], SCOUT: 7}]
    game._viewers[0]._enemy_army = {rank: count * 2 for rank, count in ARMIES["classic"].items()}
    game.state.lost = (everything, everything)
    game.state.history = ["a10-b10 10 B"] * (MOST_PLIES - 2)
    game.state.barred = lambda seat: "a10-b10"
    return game


def test_the_prompt_fits_in_the_most_open_position():
    game = crowded()
    assert len(options(game)) >= 170
    assert size(game, game.pending()[0]) < size(game, game.pending()[0], hints=True) < LIMIT


def test_the_prompt_fits_with_more_moves_than_any_position_has():
    # No piece has more than these, and only those along row 10 name it twice.
    scouts, others = 8 * 18, 25 * 4
    labels = ["a10-b10"] * 18 + ["a9-a10"] * (scouts + others - 18)
    longest = Decision(0, "Your move.", [OneOf(labels, notation=True)])
    assert size(crowded(), longest) < LIMIT


@pytest.mark.parametrize("scene", ["random", "placed"])
def test_the_prompt_stays_small_all_match(scene):
    game, rng = games.new("stratego", seed=1, scene=scene, max_quiet_plies=2000), Random(1)
    while decisions := game.pending():
        assert size(game, decisions[0]) < 4_000
        game.apply(decisions[0].seat, decisions[0].sample(rng))
    assert len(game.log(0)) > 150


def test_a_move_weighed_in_thought_is_neither_played_nor_passed_on(octathlon):
    replies = ["<think>b4-b5 is too risky</think> e4-e5", '{"explanation": "SECRET", "move": "a7-a6"}', "e5-e6"]
    with Loopback(lambda request: replies[request.number]) as server:
        octathlon.model("model", server)
        octathlon("play stratego --players model model --set scene=fixed --set max_plies=3")
    (match,) = octathlon.matches()
    assert [step.answer["move"] for step in match.steps] == ["e4-e5", "a7-a6", "e5-e6"]
    assert not any(word in request.said_by("user") for request in server.requests for word in ("risky", "SECRET"))


def test_a_model_places_its_army_and_plays(octathlon):
    rows = ['[".",3,"F","B",".",".",".",".",".","."]', '[1,9,10,2,2,".",".",".",".","."]', str(["."] * 10)]
    placed = f'{{"row1": {rows[0]}, "row2": {rows[1]}, "row3": {rows[2]}, "row4": {rows[2]}}}'
    with Loopback(lambda request: "1" if request.number else placed) as server:
        octathlon.model("model", server)
        octathlon("play stratego --players model bot --set scene=placed --set variant=barrage --set max_plies=6")
    (match,) = octathlon.matches()
    assert match.steps[0].answer["row2"][:3] == ["1", "9", "10"]
    assert not match.summary.seats[0].usage.faults
    octathlon("verify output")


@pytest.mark.parametrize(("number", "scene"), [(1, "random"), (2, "fixed")])
def test_the_base_tasks_run(octathlon, number, scene):
    task = ROOT / "configs" / "eval_config_base" / f"eval_stratego_agent_vs_agent_scene{number}.yaml"
    octathlon("run", task, "--no-llm", "--matches", 1, "--set", "max_plies=4")
    assert [match.summary.scene for match in octathlon.matches()] == [scene]


def test_a_full_length_trajectory_is_small(octathlon):
    # Two pieces that Bombs keep apart can only wander until the limit.
    penned = "F . . . 4 . . . . . " + ". " * 20 + "B B . . B B . . B B"
    roaming = "B B . . B B . . B B " + ". " * 20 + "F . . . 4 . . . . ."
    task = {"game_name": "stratego", "setups": [penned, roaming], "max_quiet_plies": 2000}
    octathlon("run", octathlon.write("task.yaml", {"game": task, "agent": [{"player": "random"}] * 2}))
    (match,) = octathlon.matches()
    (path,) = trajectory_paths(octathlon.folder / "output")
    assert len(match.steps) == 2000
    assert path.stat().st_size < 1_100_000
