"""Monopoly Deal: the ladder of scripted players against `bot`, and random games in which every card is counted."""

import argparse
import sys
from collections.abc import Awaitable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

import games
from games.monopoly_deal import MonopolyDeal
from games.monopoly_deal.settings import MonopolyDealSettings
from games.players import scripted_player
from utils.scripted_play import LADDER, Figures, figures_of, from_both_seats, means, play_at_random, play_out, show

FIRST_SEED = 100_000
"""The bot was tuned on lower seeds."""
TARGET = 85
"""The percentage that `bot` wins against `random`."""


class Counted:
    """A scripted player that counts its real choices."""

    def __init__(self, name: str) -> None:
        self.decisions = 0
        self._player = scripted_player(MonopolyDeal, name)

    def decide(self, seat: games.Seat, decision: games.Decision) -> games.Move | Awaitable[games.Move]:
        self.decisions += 1
        return self._player.decide(seat, decision)


def match(names: tuple[str, str], seed: int) -> list[Figures]:
    players = [Counted(name) for name in names]
    game = play_out(games.new("monopoly_deal", seed=seed), players)
    return [{**figures_of(game, seat), "decisions": player.decisions} for seat, player in enumerate(players)]


def random_game(seed: int) -> bool:
    """Whether it reached the turn limit. A card gone astray raises."""
    game = play_at_random(MonopolyDeal(seed, MonopolyDealSettings(players=2 + seed % 4)), Random(seed))
    state = game.state
    cards = state.pile + state.discards + [card for hand in state.hands for card in hand]
    cards += [asset.card for estate in state.estates for asset in estate.assets()]
    if sorted(cards) != sorted(state.catalogue.every_card()):
        raise AssertionError(f"Seed {seed}: the cards do not add up.")
    return game.result().truncated


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100, help="for each rung of the ladder; two matches each")
    parser.add_argument("--random-games", type=int, default=10_000)
    args = parser.parse_args()
    seeds, ladder = range(FIRST_SEED, FIRST_SEED + args.seeds), {}
    with ProcessPoolExecutor() as pool:
        for name in LADDER:
            ladder[name] = means(
                [row for rows in pool.map(partial(from_both_seats, match, name), seeds) for row in rows]
            )
            show(f"{name} v bot, {2 * len(seeds)} matches", ladder[name])
        limited = sum(pool.map(random_game, range(args.random_games), chunksize=20))
    print(f"{args.random_games:,} random games, every card accounted for: {limited} reached the turn limit")
    return int(ladder["random"]["loss %"] < TARGET)


if __name__ == "__main__":
    sys.exit(main())
