"""The checks that keep forgeries out of ratings must never keep out an honest match."""

import pytest

from agent_eval.records.consistency import require_ratable
from agent_eval.records.trajectory import SeatRecord, Summary, Usage
from games import Result
from octathlon.paths import shipped_configs
from octathlon.tasks.players import player_named
from octathlon.tasks.suites import Suite
from octathlon.tasks.task import Task
from tests.promises.playthrough import built_in_games
from tests.toy_games import Tricks
from utils.loopback import Loopback

SCENES = [scene for path in (shipped_configs() / "suites").glob("*.yaml") for scene in Suite.named(path.stem).scenes]


@pytest.mark.parametrize("game", built_in_games(), ids=lambda game: game.name)
def test_every_shipped_set_up_counts(game):
    in_suites = [scene.settings for scene in SCENES if scene.game_type is game]
    for given in [{}, *game.check_settings, *game.harder_settings, *in_suites]:
        players = tuple(player_named(name, game, []).paced(0.5) for name in ("bot", "random"))
        task = Task("honest", game.name, game.settings_type.read(given), players, matches=2)
        table = {name: getattr(task.table, name) for name in ("scene", "engine", "simulated", "deterministic")}
        table |= {"real_time": task.table.real_time, "game_version": game.version, "versions": {}}
        result = {"evaluated": True, "side": "", "outcome": "draw", "score": 0, "rank": 1, "metrics": {}}
        for _, spec in task.specs():
            seated = zip(spec.lineup, task.table.positions, strict=True)
            seats = [SeatRecord(entrant=who.entrant, position=place, usage=Usage(), **result) for who, place in seated]
            asked = {name: getattr(spec, name) for name in ("match_id", "game", "seed", "settings", "on_invalid")}
            require_ratable(Summary(seats=seats, reason="", truncated=False, **table, **asked))


@pytest.mark.parametrize(
    "result",
    [
        Result(("win", "win"), (2, 1), (1, 2), "Both passed the mark."),
        Result(("win", "loss"), (2, 1), (0, 1), "Ranks from zero."),
        Result(("win", "loss"), (2, 1), (1, 2), "Seat 1 resigned.", forfeited=1),
    ],
    ids=lambda result: result.reason,
)
def test_a_plug_in_s_own_kind_of_result_counts(octathlon, monkeypatch, result):
    monkeypatch.setattr(Tricks, "_result", lambda self: result)
    octathlon("tournament tricks --players bot random")
    octathlon("verify --strict")
    assert "does not count" not in octathlon("rate").err


@pytest.mark.parametrize("value", [1e-7, 1e22, 10**30, -0.0, "é\U0001f600", {"10": 1, "9": [None]}], ids=ascii)
def test_any_value_in_a_config_keeps_its_fingerprint(octathlon, value):
    source = "from agent_manager import LLMAgent\nclass Mine(LLMAgent):\n"
    source += "    def __init__(self, model, options, value):\n        super().__init__(model, options)\n"
    octathlon.write("configs/llm_configs/mine.py", source)
    with Loopback() as server:
        octathlon.model("m", server, agent="mine.py:Mine", agent_args={"value": value})
        octathlon("play tricks --players m bot --set cards=2")
    octathlon("verify --strict")
