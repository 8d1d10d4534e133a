"""Fits the weights by which Dominion's evaluator turns the network's logit and the lead into a final margin."""

from collections import defaultdict
from collections.abc import Callable
from random import Random

import numpy as np

import games
from games.dominion.bots.stepwise import state_of
from games.dominion.expert.decks import Supply
from games.dominion.expert.evaluator import final_points, logit_of
from games.dominion.expert.pilot import Pilot
from games.dominion.expert.plans import WINNING, shipped
from games.dominion.expert.rollouts import roll_out
from games.players import play_on, scripted_player

MATCHES = 2000
PLAYERS = ("bot", "bot-noise15", "bot-noise30", "random")
"""One of them starts each match against `bot`, so that lopsided positions are met too."""


class Noting(Pilot):
    def __init__(self, supply: Supply, random: Callable[[], float]) -> None:
        super().__init__(supply, random, shipped(), WINNING)
        self.notes: dict[int, tuple[int, float, float]] = {}

    def purchase(self) -> int:
        self.notes.setdefault(self.turns, (self.provinces_left(), logit_of(self), self.lead() / 2))
        return super().purchase()


def main() -> None:
    rows = defaultdict(list)
    for seed in range(MATCHES):
        game, rng = games.new("dominion", seed, max_turns=40), Random(seed)
        names = rng.sample(["bot", rng.choice(PLAYERS)], 2)
        play_on(game, [scripted_player(type(game), name) for name in names], seed, steps=rng.randrange(60))
        for pilot in roll_out(state_of(game), None, [Noting, Noting]):
            assert isinstance(pilot, Noting)
            for left, logit, lead in list(pilot.notes.values())[:5]:
                rows[left].append((logit, lead, final_points(pilot)))
    for left, found in sorted(rows.items()):
        table = np.array(found)
        weights = np.linalg.lstsq(table[:, :2], table[:, 2])[0]
        missed = np.std(table[:, 2] - table[:, :2] @ weights)
        print(f"{left} Provinces left, {len(table)} positions: {weights.round(2)}, missing by {missed:.1f}")


if __name__ == "__main__":
    main()
