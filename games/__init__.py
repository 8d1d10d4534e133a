"""The games: rules, views, scripted players and drawings. Nothing here knows of models or files of results."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from games._common.errors import EngineMissing, IllegalMove, InputError, NoAnswer
from games._common.settings import Settings
from games.beliefs import Belief, Utterance, belief_score
from games.envs import gymnasium_ids
from games.forms import Answer, Chances, Decision, Move, OneOf, SeveralOf, Text
from games.game import Game, Metric, Snapshot, Table
from games.grading.evaluator import Evaluator
from games.players import Player, Seat
from games.registry import load, names, new
from games.result import Result
from games.timed import TimedGame

if TYPE_CHECKING:
    from games.envs.gymnasium_env import GameEnv, Opponent
    from games.envs.pettingzoo_env import GameAECEnv

__all__ = [
    "Answer",
    "Belief",
    "Chances",
    "Decision",
    "EngineMissing",
    "Evaluator",
    "Game",
    "IllegalMove",
    "InputError",
    "Metric",
    "Move",
    "NoAnswer",
    "OneOf",
    "Player",
    "Result",
    "Seat",
    "Settings",
    "SeveralOf",
    "Snapshot",
    "Table",
    "Text",
    "TimedGame",
    "Utterance",
    "aec_env",
    "belief_score",
    "gym_env",
    "load",
    "names",
    "new",
]


def gym_env(
    name: str | type[Game[Any]],
    opponent: "Opponent" = "bot",
    seat: int = 0,
    render_mode: str | None = None,
    shaping: Mapping[str, float] | None = None,
    **settings: Any,
) -> "GameEnv":
    """One `seat` of the game `name`, under `settings`, as a Gymnasium env.

    `opponent` plays the other seats: a scripted player's name, a `Player` or a factory of players. `render_mode` is
    `ansi`, `human` or `rgb_array`. `shaping` gives weights of metrics, whose growth is added to the reward.
    """
    from games.envs.gymnasium_env import GameEnv

    return GameEnv(name, opponent, seat, render_mode, shaping, **settings)


def aec_env(name: str | type[Game[Any]], render_mode: str | None = None, **settings: Any) -> "GameAECEnv":
    """Every seat of the game `name`, under `settings`, as a PettingZoo env. `render_mode` is as for `gym_env`."""
    from games.envs.pettingzoo_env import GameAECEnv

    return GameAECEnv(name, render_mode, **settings)


gymnasium_ids.register_when_imported()
