"""What the grading benchmarks share: the scenes of `standard-v2`, and a match in which one seat is watched."""

import functools
from collections.abc import Callable, Mapping
from random import Random
from typing import Any, cast

import games
from agent_eval.grading.luck import Payoff
from agent_eval.grading.moves import Grade, evaluator_for, grade_move
from games import Answer, Decision, Move, Player, Seat
from games.game import AnyGame
from games.players import scripted_player
from octathlon.tasks.suites import Suite
from utils.scripted_play import play_out

GAMES = ("dominion", "monopoly_deal", "stratego", "werewolf", "welfare_diplomacy", "streetfight3", "starcraft2")
FIRST_SEED = 940_000
"""Nothing was tuned on these."""

Watcher = Callable[[Decision, Answer], None]


@functools.cache
def _scene(name: str) -> tuple[Mapping[str, Any], int]:
    settings = next(scene for scene in Suite.named("standard-v2").scenes if scene.game_type.name == name).settings
    return settings, games.new(name, **settings).seats


def matches_per_seed(name: str) -> int:
    """A game of two plays each seed from both seats."""
    return 2 if _scene(name)[1] == 2 else 1


def new_match(name: str, number: int, **changes: Any) -> tuple[AnyGame, int]:
    """The game's first scene, and the seat to watch."""
    settings, seats = _scene(name)
    return games.new(name, FIRST_SEED + number // matches_per_seed(name), **{**settings, **changes}), number % seats


def play_watched(
    game: AnyGame, index: int, player: str, watch: Watcher = lambda *_: None, *, every_seat: bool = False
) -> Payoff:
    """Play `player` among copies of `bot`, calling `watch` before each of its moves, or before `every_seat`'s."""

    class Watched:
        def __init__(self, name: str) -> None:
            self._scripted = scripted_player(type(game), name)

        def decide(self, seat: Seat, decision: Decision) -> Move:
            watch(decision, answer := decision.checked(cast(Move, self._scripted.decide(seat, decision))))
            return answer

    players: list[Player | str] = [Watched("bot") if every_seat else "bot" for _ in range(game.seats)]
    players[index] = Watched(player)
    return Payoff.at_end(play_out(game, players), index)


def grades_in(name: str, player: str, number: int, *changes: tuple[str, Any]) -> list[Grade]:
    """Of each move that `player` makes in that match. `changes` are to the scene's settings."""
    game, seat = new_match(name, number, **dict(changes))
    evaluator, rng, grades = evaluator_for(game, seat), Random(number), []
    play_watched(game, seat, player, lambda decision, move: grades.append(grade_move(evaluator, decision, move, rng)))
    return [grade for grade in grades if grade]
