"""Who solved which puzzles, from the summaries of their matches."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from agent_eval.intervals import Interval, padded_interval
from agent_eval.records.conditions import identity, player_names
from agent_eval.records.trajectory import Summary
from games.registry import PUZZLES

ALL = "all"


class Attempt(NamedTuple):
    player: str
    puzzle: int
    """Its number, which is also the seed of its match."""
    game: str
    theme: str
    difficulty: str
    solved: bool
    answered: bool
    """False if the player gave no valid reply."""
    match_id: str


class Solved(NamedTuple):
    share: Interval
    puzzles: int


def attempts_in(summaries: Iterable[Summary]) -> list[Attempt]:
    """By player, game and puzzle. Other matches are passed over."""
    played = [summary for summary in summaries if summary.game == PUZZLES]
    names, _ = player_names(summary.seats[0].entrant for summary in played)
    attempts = [
        Attempt(
            names[identity(summary.seats[0].entrant)],
            summary.seed,
            summary.scene,
            summary.settings["puzzle"]["theme"],
            summary.settings["puzzle"]["difficulty"],
            summary.seats[0].outcome == "win",
            summary.forfeited is None,
            summary.match_id,
        )
        for summary in played
    ]
    return sorted(attempts, key=lambda attempt: (attempt.player, attempt.game, attempt.puzzle))


def solved_by(attempts: Iterable[Attempt], group: Callable[[Attempt], str]) -> dict[str, dict[str, Solved]]:
    """For each player, the best first, the share solved in each group and in `ALL`.

    A puzzle that was played twice counts once, by its mean.
    """
    results: dict[str, dict[str, dict[int, list[bool]]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for attempt in attempts:
        for name in (ALL, group(attempt)):
            results[attempt.player][name][attempt.puzzle].append(attempt.solved)
    found = {
        player: {
            name: Solved(padded_interval([sum(tries) / len(tries) for tries in puzzles.values()]), len(puzzles))
            for name, puzzles in groups.items()
        }
        for player, groups in results.items()
    }
    return dict(sorted(found.items(), key=lambda item: -item[1][ALL].share.mean))
