"""Plays a saved match's answers again, so that each decision can be looked at as its seat faced it."""

from collections.abc import Callable, Iterator

import games
from agent_eval.records.trajectory import Step, Summary, Trajectory
from games import Decision, IllegalMove, InputError
from games.game import AnyGame
from octathlon.match.loop import SeatDriver, play, started
from octathlon.match.recorder import Recorder

Visitor = Callable[[int, Step, Decision], None]
"""Is given a step's number, the step and its decision, while the game stands as it did when the seat was asked."""


class NotReplayable(Exception):
    """The positions of a saved match cannot be rebuilt here."""


def replayable_game(summary: Summary) -> type[AnyGame]:
    """Raises `NotReplayable` for what the summary alone rules out."""
    if not summary.deterministic:
        raise NotReplayable(f"the engine {summary.engine!r} is not deterministic")
    try:
        game = games.load(summary.game)
    except InputError as error:
        raise NotReplayable(str(error).removesuffix(".")) from None
    if game.version != summary.game_version:
        raise NotReplayable(
            f"{summary.game} was played at version {summary.game_version}, and is now at {game.version}"
        )
    return game


async def repeat(trajectory: Trajectory, new_visitor: Callable[[AnyGame], Visitor]) -> None:
    """Visit every step that was not forced. Raises `NotReplayable`."""
    summary = trajectory.summary
    replayable_game(summary)
    asked = [(number, step) for number, step in enumerate(trajectory.steps) if step.source != "forced"]
    steps = [iter([one for one in asked if one[1].seat == seat]) for seat in range(len(summary.seats))]
    try:
        async with started(summary.game, summary.seed, summary.settings) as game:
            visit = new_visitor(game)
            await play(game, [_repeating(own, visit) for own in steps], Recorder(game, with_frames=False))
            if list(game.result().scores) != [seat.score for seat in summary.seats] or any(map(list, steps)):
                raise _departed()
    except InputError as error:
        raise NotReplayable(str(error).removesuffix(".")) from None
    except IllegalMove:
        raise _departed() from None


def _repeating(steps: Iterator[tuple[int, Step]], visit: Visitor) -> SeatDriver:
    def answer(decision: Decision) -> Step:
        number, step = next(steps, (0, None))
        if step is None or (step.kind, step.question) != (decision.kind, decision.question):
            raise _departed()
        visit(number, step, decision)
        return step.model_copy()

    return answer


def _departed() -> NotReplayable:
    return NotReplayable("the replay departs from the record; see `octathlon verify`")
