"""What the games' benchmarks share: a match among scripted players without the runner, and means over matches."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from random import Random
from statistics import fmean, stdev
from typing import TypeVar, cast

from agent_eval.records.trajectory import POINTS
from games import Decision, Move, Player, Seat
from games.game import AnyGame
from games.players import scripted_player

LADDER = ("bot", "bot-noise30", "bot-noise60", "random")

Figures = Mapping[str, float | None]
GameT = TypeVar("GameT", bound=AnyGame)


def play_out(game: GameT, players: Sequence[Player | str]) -> GameT:
    """Plays to the end, with a player or a scripted player's name for each seat."""
    seated = [scripted_player(type(game), player) if isinstance(player, str) else player for player in players]
    seats = [Seat(game, index) for index in range(game.seats)]
    while decisions := game.pending():
        decision = decisions[0]
        move = decision.only_answer() or seated[decision.seat].decide(seats[decision.seat], decision)
        game.apply(decision.seat, cast(Move, move))
    return game


def play_at_random(game: GameT, rng: Random) -> GameT:
    """Plays to the end, drawing every seat's answers from `rng`."""
    while decisions := game.pending():
        game.apply(decisions[0].seat, decisions[0].sample(rng))
    return game


def from_both_seats(match: Callable[[tuple[str, str], int], list[Figures]], name: str, seed: int) -> list[Figures]:
    """The figures of `name` in each seat against `bot`. `match` takes the seats' players and the seed."""
    if name == "bot":
        return match((name, name), seed)
    return [match((name, "bot"), seed)[0], match(("bot", name), seed)[1]]


def figures_of(game: AnyGame, seat: int) -> Figures:
    """The seat's metrics, after its outcome as 100 or 0, whose means are percentages."""
    outcome = game.result().outcomes[seat]
    return {f"{name} %": 100 * (outcome == name) for name in ("win", "draw", "loss")} | dict(game.metrics(seat))


def means(rows: Sequence[Figures]) -> dict[str, float]:
    """Each figure's mean over the rows in which it is defined."""
    defined = {name: [value for row in rows if (value := row[name]) is not None] for name in rows[0]}
    return {name: fmean(values) for name, values in defined.items() if values}


def show(title: str, figures: Mapping[str, float]) -> None:
    print(f"{title}:", ", ".join(f"{name} {value:.3f}" for name, value in figures.items()), flush=True)


class Timed:
    """A player that adds the CPU seconds of each of its decisions to a list."""

    def __init__(self, player: Player, seconds: list[float]) -> None:
        self._player, self._seconds = player, seconds

    def decide(self, seat: Seat, decision: Decision) -> Move:
        started = time.process_time()
        move = cast(Move, self._player.decide(seat, decision))
        self._seconds.append(time.process_time() - started)
        return move


def points_from_bot(game: AnyGame, new_player: Callable[[], Player]) -> float:
    """The percentage that a player takes from `bot` over both seats of a new two-player `game`."""
    first = play_out(game.clone(), [new_player(), "bot"]).result().outcomes[0]
    second = play_out(game.clone(), ["bot", new_player()]).result().outcomes[1]
    return fmean(100 * POINTS[outcome] for outcome in (first, second))


def interval(samples: Sequence[float]) -> str:
    """The mean, with its 95% interval."""
    return f"{fmean(samples):.1f} ± {1.96 * stdev(samples) / math.sqrt(len(samples)):.1f}"
