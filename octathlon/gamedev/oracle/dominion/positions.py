"""Random positions of Dominion."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from games.dominion.cards import BASIC_CARDS, COINS, KINGDOM_CARDS, TREASURES, points
from games.dominion.settings import KINGDOM_SIZE
from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.dominion.referee import new_state, position_in
from octathlon.gamedev.oracle.referee import SEEDS

MIXED = (*BASIC_CARDS * 3, *["Copper"] * 6, *KINGDOM_CARDS)
_CHEAP = ("Copper", "Curse", "Estate", "Silver")


@dataclass(frozen=True)
class DominionTables:
    """Draws positions. Each number is chosen from its sequence, and the cards that are not named from `pool`."""

    hand: Sequence[str] = ()
    pool: Sequence[str] = MIXED
    rival_pool: Sequence[str] = MIXED
    more_cards: Sequence[int] = (2, 3, 4)
    rival_hand: Sequence[int] = (5, 5, 5, 3, 4, 6)
    deck: Sequence[int] = range(9)
    discard: Sequence[int] = range(7)
    played: Sequence[int] = (0, 0, 1)
    players: Sequence[int] = (2, 2, 3, 4)
    actions: Sequence[int] = (1, 2, 3)
    coins: Sequence[int] = ()
    """If there are any, the mover is in the buy phase."""
    left: Mapping[str, int] = field(default_factory=dict)
    empty: Sequence[int] = (0, 0, 1)

    def __call__(self, rng: Random) -> Record:
        seats = rng.choice(self.players)
        kingdom = rng.sample(KINGDOM_CARDS, KINGDOM_SIZE)
        position = position_in(new_state(kingdom, seats, rng.randrange(SEEDS)))
        supply = {card: rng.randint(2, whole) for card, whole in position["supply"].items()}
        supply |= dict.fromkeys(rng.sample(kingdom, rng.choice(self.empty)), 0) | dict(self.left)
        mover, rounds = rng.randrange(seats), rng.randint(3, 15)
        turn = position["turn"] | {"seat": mover, "actions": rng.choice(self.actions), "buys": rng.randint(1, 2)}
        for seat, player in enumerate(position["players"]):
            pool, size = (self.pool, self.more_cards) if seat == mover else (self.rival_pool, self.rival_hand)
            for key, sizes in (("hand", size), ("deck", self.deck), ("discard", self.discard)):
                player[key] = rng.choices(pool, k=rng.choice(sizes))
            player["turns"] = rounds + (seat <= mover)
        own = position["players"][mover]
        own["hand"] += self.hand
        own["inPlay"] = rng.choices(("Village", "Festival", "Laboratory", "Market"), k=rng.choice(self.played))
        if self.coins:
            laid = [card for card in own["hand"] if card in TREASURES]
            own |= {"hand": [card for card in own["hand"] if card not in TREASURES], "inPlay": own["inPlay"] + laid}
            turn |= {"phase": "buy", "coins": max(rng.choice(self.coins), sum(COINS[card] for card in laid))}
        for player in position["players"]:
            player["points"] = points(Counter(owned_by(player)))
        return position | {"supply": supply, "trash": rng.choices(_CHEAP, k=rng.randrange(3)), "turn": turn}


def owned_by(player: Record) -> list[str]:
    return [card for key in ("hand", "deck", "discard", "inPlay", "aside", "looking") for card in player[key]]
