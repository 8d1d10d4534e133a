"""Monopoly Deal: `expert` and the tricks against `bot`, the speed of roll-outs, and the calls that folding saves."""

import argparse
import math
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from random import Random
from statistics import fmean, stdev

import games
from games.monopoly_deal import MonopolyDeal
from games.monopoly_deal.expert.rollout import RollOut
from games.monopoly_deal.expert.value import fitted_value
from games.monopoly_deal.settings import MonopolyDealSettings
from games.players import scripted_player
from utils.scripted_play import play_out

FIRST_SEED = 200_000
"""Nothing was tuned or fitted on these."""
SETTINGS = MonopolyDealSettings(players=2, max_turns=30)
"""As in the suites."""
LEAST_POINTS = 60
MOST_SECONDS = 0.2
LEAST_SPEED_UP = 4


class Timed:
    """A scripted player that notes the CPU seconds of each real choice."""

    def __init__(self, name: str) -> None:
        self.seconds: list[float] = []
        self._player = scripted_player(MonopolyDeal, name)

    def decide(self, seat: games.Seat, decision: games.Decision) -> games.Move | Awaitable[games.Move]:
        started = time.process_time()
        move = self._player.decide(seat, decision)
        self.seconds.append(time.process_time() - started)
        return move


def interval(samples: Sequence[float]) -> str:
    return f"{fmean(samples):.1f} ± {1.96 * stdev(samples) / math.sqrt(len(samples)):.1f}"


def points_from_bot(player: games.Player, seed: int) -> float:
    """As a percentage, over both seats."""
    first = play_out(MonopolyDeal(seed, SETTINGS), [player, "bot"]).result().outcomes[0]
    second = play_out(MonopolyDeal(seed, SETTINGS), ["bot", player]).result().outcomes[1]
    return fmean({"win": 100, "draw": 50, "loss": 0}[outcome] for outcome in (first, second))


def games_per_second(seeds: range) -> dict[str, float]:
    """Whole games from the deal. The three kinds take turns, so that they meet the same load."""
    kinds: dict[str, Callable[[MonopolyDeal], object]] = {
        "bot games": lambda game: play_out(game, ["bot", "bot"]),
        "roll-outs": lambda game: RollOut(game.state, fitted_value(), Random(0)).chance(0),
        "careful roll-outs": lambda game: RollOut(game.state, fitted_value(), Random(0), careful=(0, 1)).chance(0),
    }
    seconds = dict.fromkeys(kinds, 0.0)
    for at in range(0, len(seeds), 20):
        for name, play in kinds.items():
            started = time.process_time()
            for seed in seeds[at : at + 20]:
                play(MonopolyDeal(seed, SETTINGS))
            seconds[name] += time.process_time() - started
    return {name: len(seeds) / spent for name, spent in seconds.items()}


def calls(seed: int, *, folded: bool) -> float:
    """For each seat, when two `bot`s play."""
    player = Timed("bot")
    play_out(MonopolyDeal(seed, SETTINGS.model_copy(update={"fold_trivial": folded})), [player, player])
    return len(player.seconds) / 2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="?", default=250, help="for `expert`; a third as many for the rest")
    seeds = range(FIRST_SEED, FIRST_SEED + max(parser.parse_args().seeds, 6))
    fewer = seeds[: len(seeds) // 3]
    print("Intervals are 95%, and a seed is one sample.")

    expert = Timed("expert")
    points = [points_from_bot(expert, seed) for seed in seeds]
    print(f"expert v bot, {2 * len(seeds)} matches: {interval(points)}% of the points")
    print(f"CPU seconds a decision: mean {fmean(expert.seconds):.4f}, most {max(expert.seconds):.2f}", flush=True)
    for name, trick in MonopolyDeal.tricks.items():
        print(f"{name} v bot, {2 * len(fewer)} matches: {interval([points_from_bot(trick(), s) for s in fewer])}%")

    speeds = games_per_second(fewer)
    for name, speed in speeds.items():
        print(f"{name} per CPU second: {speed:.1f} ({speed / speeds['bot games']:.1f} times)")

    plain, folded = ([calls(seed, folded=folded) for seed in fewer] for folded in (False, True))
    saved = interval([before - after for before, after in zip(plain, folded, strict=True)])
    print(f"Calls for one seat in a match: {fmean(plain):.1f}; with fold_trivial {fmean(folded):.1f}; saved {saved}")
    slow = fmean(expert.seconds) > MOST_SECONDS or speeds["roll-outs"] < LEAST_SPEED_UP * speeds["bot games"]
    return int(fmean(points) < LEAST_POINTS or slow)


if __name__ == "__main__":
    sys.exit(main())
