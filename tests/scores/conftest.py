import csv
import itertools

import pytest

from agent_eval.records.trajectory import Entrant, SeatRecord, Summary, Usage, digest
from agent_eval.scores.rubric import Rubric


@pytest.fixture
def rubric():
    """Two abilities. Cards feed both; war feeds planning, and less is better there."""
    cards = {
        "gold": {"ability": "planning", "bounds": [10, 20], "weight": 3},
        "pacts": {"ability": "planning", "bounds": [0, 1]},
    }
    return Rubric.read(
        {
            "name": "test",
            "abilities": {"planning": 0.75, "adapting": 0.25},
            "every_game": {name: {"ability": "adapting", "bounds": [0, 1]} for name in ("WR", "GA")},
            "games": {
                "cards": {"metrics": cards},
                "war": {"metrics": {"losses": {"ability": "planning", "better": "lower", "bounds": [0, 100]}}},
                "small_war": {"counts_as": "war"},
            },
        }
    )


@pytest.fixture
def match():
    """A two-seat summary in which the first seat is evaluated. Each has a seed of its own, unless one is given."""
    numbers = itertools.count()

    def make(player, outcome="win", metrics=None, *, against="bot", usage=None, both=False, **fields):
        number = next(numbers)
        outcomes = (outcome, {"win": "loss", "loss": "win", "draw": "draw"}[outcome])
        seats = [
            SeatRecord(
                entrant=Entrant(
                    label=who, fingerprint=digest({"player": who}), kind="scripted", config={"player": who}
                ),
                evaluated=seat == 0 or both,
                position="seat",
                side=str(seat),
                outcome=outcomes[seat],
                score=0,
                rank=1 + (outcomes[seat] == "loss"),
                metrics=metrics or {"gold": 15, "pacts": None},
                usage=Usage(**{"decisions": 10} | (usage or {} if seat == 0 else {})),
            )
            for seat, who in enumerate((player, against))
        ]
        usual = {"game": "cards", "game_version": 1, "scene": "default", "engine": "native", "simulated": False}
        usual |= {"deterministic": True, "real_time": False, "settings": {}, "on_invalid": "random", "reason": "over"}
        usual |= {"truncated": False, "versions": {}, "seed": number}
        usual |= fields
        return Summary(match_id=f"{usual['game']}-{usual['seed']}-{number:012x}", seats=seats, **usual)

    return make


@pytest.fixture
def table():
    def read(name="model_ability_scores.csv", folder="output"):
        with open(f"{folder}/ability_score/{name}", encoding="utf-8", newline="") as file:  # noqa: PTH123
            return list(csv.DictReader(file))

    return read
