"""The win rates of `bot` in the simulator, through the runner's match loop."""

import argparse
import asyncio
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

import games
from agent_eval.records.trajectory import Step
from games import Decision
from games.game import AnyGame
from games.streetfight3.moves import MOVES
from octathlon.match.loop import SeatDriver, play, step_for
from octathlon.match.recorder import Recorder
from octathlon.match.seats import ScriptedSeat

Entrant = tuple[str, float]
"""A scripted player or a move to repeat, and a latency."""


LATENCY = 0.2
BOT, SLOW_BOT, RANDOM = ("bot", LATENCY), ("bot", 2.0), ("random", LATENCY)
TARGETS = {"slow": 0.8, "random": 0.9, "repeated": 0.7}
"""The least share of wins. That against the slow bot holds in real time only."""


def _driver(game: AnyGame, seat: int, name: str, latency: float) -> SeatDriver:
    def repeat(decision: Decision) -> Step:
        return step_for(decision, decision.checked([name] * game.settings.max_moves), latency=latency)

    return repeat if name in MOVES else ScriptedSeat(game, seat, name, latency)


def fights(first: Entrant, second: Entrant, count: int, seed: int, real_time: bool) -> Iterator[tuple[AnyGame, int]]:
    """Each finished fight, with the seat of `first`. Seats rotate, and every fight has a seed of its own."""
    for number in range(count):
        game = games.new("streetfight3", seed + number, asynch_mode=real_time)
        seated = (second, first) if number % 2 else (first, second)
        drivers = [_driver(game, seat, *who) for seat, who in enumerate(seated)]
        asyncio.run(play(game, drivers, Recorder(game, with_frames=False)))
        yield game, number % 2


def win_rate(first: Entrant, second: Entrant, count: int, seed: int = 0, real_time: bool = False) -> float:
    return fmean(game.result().outcomes[seat] == "win" for game, seat in fights(first, second, count, seed, real_time))


def repeated_moves(moves: Sequence[str], count: int, seed: int, real_time: bool) -> dict[str, float]:
    """The win rate against each move, hardest first."""
    against = partial(win_rate, BOT, count=count, seed=seed, real_time=real_time)
    with ProcessPoolExecutor() as pool:
        rates = zip(moves, pool.map(against, [(move, LATENCY) for move in moves]), strict=True)
        return dict(sorted(rates, key=lambda pair: pair[1]))


def hardest(rates: dict[str, float]) -> str:
    return ", ".join(f"{move} {rate:.1%}" for move, rate in list(rates.items())[:3])


def meets_targets(count: int, seed: int, real_time: bool) -> bool:
    against = partial(win_rate, BOT, count=count, seed=seed, real_time=real_time)
    with ProcessPoolExecutor() as pool:
        slow, random = pool.map(against, [SLOW_BOT, RANDOM])
    screened = repeated_moves(list(MOVES), count // 4, seed, real_time)
    again = repeated_moves(list(screened)[:3], count, seed + count, real_time)
    print("Real time:" if real_time else "Paused:", f"bot beats bot@2s {slow:.1%}, random {random:.1%}")
    print(f"  the hardest of {len(MOVES)} repeated moves: {hardest(screened)}")
    print(f"  those again, on fresh seeds: {hardest(again)}", flush=True)
    return (
        (slow >= TARGETS["slow"] or not real_time)
        and random >= TARGETS["random"]
        and min(again.values()) >= TARGETS["repeated"]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=160, help="per line-up; a quarter of it to screen each move")
    parser.add_argument("--seed", type=int, default=300_000, help="the first seed")
    args = parser.parse_args()
    met = [meets_targets(args.fights, args.seed, real_time) for real_time in (False, True)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
