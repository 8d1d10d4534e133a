"""The frames of a saved match that one seat may be shown.

A frame is recorded whenever somebody has a real choice, so the mere fact of one can be a secret.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from agent_eval.records.trajectory import Trajectory
from games import TimedGame
from games.game import AnyGame, Snapshot


def frames_seen(
    trajectory: Trajectory, states: Sequence[Mapping[str, Any]], game: type[AnyGame] | None, seat: int
) -> list[int]:
    """The numbers of those frames, the last always among them. `game` is `None` if it is not installed."""
    frames, last = trajectory.frames, len(trajectory.frames) - 1
    if len(trajectory.summary.seats) == 1 or (game and not game.has_secrets):
        return list(range(len(frames)))
    if game and issubclass(game, TimedGame):
        return sorted({*_by_the_clock(trajectory, game, seat), last})

    def is_asked(number: int) -> bool:
        answers = trajectory.steps[frames[number].steps : frames[number + 1].steps]
        return any(step.seat == seat and step.source != "forced" for step in answers)

    return [n for n, state in enumerate(states) if n == last or is_asked(n) or _is_no_secret(game, state[str(seat)])]


def _is_no_secret(game: type[AnyGame] | None, snapshot: Snapshot) -> bool:
    try:
        return game is not None and game.hidden_choice(snapshot) != "whether"
    except LookupError:  # A snapshot of another version of the game.
        return False


def _by_the_clock(trajectory: Trajectory, game: type[TimedGame[Any]], seat: int) -> list[int]:
    """One frame at each of the regular ticks, and at each at which the seat itself was asked."""
    rate, real_time = game.ticks_per_second, trajectory.summary.real_time
    asked = {
        step.tick - (math.ceil(round(step.latency * rate, 6)) if real_time else 0)
        for step in trajectory.steps
        if step.seat == seat and step.tick is not None
    }
    first: dict[int, int] = {}
    for number, frame in enumerate(trajectory.frames):
        first.setdefault(round((frame.clock or 0) * rate), number)
    return [number for tick, number in first.items() if tick in asked or tick % game.ticks_per_frame == 0]
