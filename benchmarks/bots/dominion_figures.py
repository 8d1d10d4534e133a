"""Checks the Dominion engine against figures from another simulator, and measures the bots."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import cast

import games
from games.dominion import Dominion
from games.dominion.state import State
from utils.scripted_play import play_out

PERCENT_TOLERANCE, TURNS_TOLERANCE = 3, 0.15
"""For 4,000 games."""
SOLO_TURNS = {"BM": 16.80, "SM1": 14.93, "BMU": 16.98}
# First seat's wins, second seat's wins and ties in percent, then the first seat's turns.
DUELS = {
    ("BM", "BM"): (24.3, 42.1, 33.6, 17.37),
    ("BMU", "BMU"): (51.6, 41.2, 7.2, 19.34),
    ("SM1", "BM"): (49.2, 17.3, 33.4, 16.42),
    ("BM", "SM1"): (7.6, 70.9, 21.5, 16.41),
    ("BMU", "BM"): (83.7, 12.1, 4.2, 17.91),
    ("BM", "BMU"): (20.1, 77.9, 2.0, 18.07),
    ("BMU+S", "BMU"): (75.3, 18.0, 6.7, 18.27),
    ("BMU", "BMU+S"): (29.5, 65.8, 4.7, 18.23),
}
LINE_UPS = [
    ("bigmoney", "naive"),
    ("naive", "random"),
    ("bigmoney", "random"),
    ("bot", "bigmoney"),
    ("bot", "naive"),
    ("bot", "bigmoney", "bigmoney"),
    ("bot", "bigmoney", "naive", "naive"),
]
TARGETS = {("bigmoney", "naive"): (75, 85), ("bot", "bigmoney"): (75, 100)}
"""The least and the most that the first player should win, in percent."""


@dataclass
class BuyRule:
    """Buys the first wish it can afford and plays Smithy when it can. `idle` buys nothing, to leave a rule alone."""

    name: str
    state: State
    """Read for public counts only, which a snapshot would take most of the match's time to give."""

    def decide(self, seat: games.Seat, decision: games.Decision) -> games.Move:
        options = cast(games.OneOf, decision.fields[0]).options
        if decision.kind == "action":
            return options[0]
        if self.name == "idle":
            return options[-1]
        return next((f"Buy {card}" for card in self._wishes(seat.index) if f"Buy {card}" in options), options[-1])

    def _wishes(self, seat: int) -> Iterator[str]:
        if self.name == "BM":
            yield from ("Province", "Gold", "Silver")
            return
        owned, left = self.state.players[seat].owned, self.state.supply["Province"]
        money = owned["Copper"] + 2 * owned.get("Silver", 0) + 3 * owned.get("Gold", 0)
        ultimate = self.name.startswith("BMU")
        wishes = [
            ("Province", money > 18 or not ultimate),
            ("Duchy", ultimate and left <= 4),
            ("Estate", ultimate and left <= 2),
            ("Gold", True),
            ("Duchy", ultimate and left <= 6),
            ("Smithy", self.name != "BMU" and "Smithy" not in owned),
            ("Silver", True),
        ]
        yield from (card for card, wanted in wishes if wanted)


def first_game(seed: int) -> Dominion:
    return cast(Dominion, games.new("dominion", seed=seed, kingdom="first_game"))


def solo(rule: str, seeds: range) -> float:
    """Mean turns to 4 Provinces."""
    turns = []
    for game in map(first_game, seeds):
        players = [BuyRule(rule, game.state), BuyRule("idle", game.state)]
        seats = [games.Seat(game, index) for index in range(game.seats)]
        while game.state.supply["Province"] > 4:
            (decision,) = game.pending()
            game.apply(decision.seat, players[decision.seat].decide(seats[decision.seat], decision))
        turns.append(game.state.tallies[0].turns)
    return fmean(turns)


def duel(rules: Sequence[str], seeds: range) -> tuple[float, ...]:
    outcomes, turns = Counter[str](), 0.0
    for game in map(first_game, seeds):
        play_out(game, [BuyRule(rule, game.state) for rule in rules])
        outcomes[game.result().outcomes[0]] += 1
        turns += game.metrics(0)["turns"] or 0
    return (*shares(outcomes), turns / len(seeds))


def contest(names: Sequence[str], seeds: range) -> tuple[float, ...]:
    """The first player's results on random kingdoms, as it moves round the table from seed to seed."""
    outcomes = Counter[str]()
    for seed in seeds:
        game = games.new("dominion", seed=seed, players=len(names))
        seat = seed % len(names)
        play_out(game, [names[index - seat] for index in range(len(names))])
        outcomes[game.result().outcomes[seat]] += 1
    return shares(outcomes)


def shares(outcomes: Counter[str]) -> tuple[float, ...]:
    return tuple(100 * outcomes[outcome] / outcomes.total() for outcome in ("win", "loss", "draw"))


def report(title: str, measured: Sequence[float], reference: Sequence[float]) -> bool:
    """The last figure is a number of turns; those before it are percentages."""
    tolerances = [*[PERCENT_TOLERANCE] * (len(measured) - 1), TURNS_TOLERANCE]
    rows = list(zip(measured, reference, tolerances, strict=True))
    agrees = all(abs(ours - theirs) <= tolerance for ours, theirs, tolerance in rows)
    figures = "  ".join(f"{ours:5.2f} [{theirs:5.2f}]" for ours, theirs, _ in rows)
    print(f"{title:14} {figures}  {'ok' if agrees else 'OUT OF TOLERANCE'}", flush=True)
    return agrees


def engine_agrees(seeds: range) -> bool:
    agreements = []
    with ProcessPoolExecutor() as pool:
        alone, duels = pool.map(partial(solo, seeds=seeds), SOLO_TURNS), pool.map(partial(duel, seeds=seeds), DUELS)
        print("Turns to 4 Provinces, alone [reference]")
        for rule, turns in zip(SOLO_TURNS, alone, strict=True):
            agreements.append(report(rule, [turns], [SOLO_TURNS[rule]]))
        print("First seat wins %, second seat wins %, ties %, first seat's turns [reference]")
        for rules, figures in zip(DUELS, duels, strict=True):
            agreements.append(report(" v ".join(rules), figures, DUELS[rules]))
    return all(agreements)


def bots_meet_targets(seeds: range) -> bool:
    with ProcessPoolExecutor() as pool:
        results = dict(zip(LINE_UPS, pool.map(partial(contest, seeds=seeds), LINE_UPS), strict=True))
    print("The first player's wins, losses and ties in %, on random kingdoms")
    for names, percentages in results.items():
        print(f"{' v '.join(names):34}", *(f"{share:5.1f}" for share in percentages))
    return all(least <= results[names][0] <= most for names, (least, most) in TARGETS.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4000, help="for each reference figure")
    parser.add_argument("--bot-games", type=int, default=1000, help="for each line-up of bots")
    parser.add_argument("--seed", type=int, default=1_000_000, help="the first seed")
    args = parser.parse_args()
    agrees = engine_agrees(range(args.seed, args.seed + args.games))
    met = bots_meet_targets(range(args.seed, args.seed + args.bot_games))
    return int(not (agrees and met))


if __name__ == "__main__":
    sys.exit(main())
