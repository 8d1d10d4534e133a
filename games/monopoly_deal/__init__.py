"""Monopoly Deal, for 2 to 5 players.

DealBench's engine (commit 8a93988) differs from this one in these ways:

- A model's Just Say No is never read.
- $1M settles any debt, and three bad tries waive it.
- Properties can be banked, and the any-colour wild can pay.
- An empty hand draws 2, not 5. There is no reshuffle, turn limit or seed.
- Double the Rent uses no play, and two cost one card.
- A full set shields spare cards, and Deal Breaker wipes the thief's own cards of that colour.
- Buildings cannot pay, and earn rent on a broken set. No all-wild set counts.
- Too few discards crash the game.
"""

from games.monopoly_deal.game import MonopolyDeal

GAME = MonopolyDeal

__all__ = ["GAME", "MonopolyDeal"]
