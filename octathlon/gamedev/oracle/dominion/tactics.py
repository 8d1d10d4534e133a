"""Last turns, in which a search of every choice and every draw gives the mover's best chance to win."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from games.dominion import turns
from games.dominion.cards import BASIC_CARDS, COST, KINGDOM_CARDS, VICTORIES, points
from games.dominion.options import field_of
from games.dominion.settings import KINGDOM_SIZE
from games.dominion.state import State
from games.dominion.zones import Zones
from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.dominion.positions import DominionTables, owned_by
from octathlon.gamedev.oracle.dominion.referee import DominionReferee
from octathlon.gamedev.oracle.tactics import Prover, Unproved

_MOST_MOVES = 700
_LEAST_GAP = 0.04
"""A decision is not asked if a worse move comes this close to the best."""
_ROUNDING = 1e-9
_GAINS = range(-2, 20)
_NO_END = -1000
_LEFT_OUT = ("Bandit", "Bureaucrat", "Cellar", "Chapel", "Militia", "Moat", "Poacher")
_KINGDOM = [card for card in KINGDOM_CARDS if card not in _LEFT_OUT]

Chances = tuple[float, ...]
"""For each of `_GAINS`, the best chance to end the game this turn, having gained at least so many VP on the rival."""


class _Undrawn(Exception):
    """The next card may be any of `args[0]`."""


class _MoverZones(Zones):
    """A card whose place the owner cannot know is taken from `coming`, which the search fills."""

    coming: list[str]

    def take(self, count: int) -> list[str]:
        cards: list[str] = []
        while len(cards) < count and (self.deck or self.discard):
            if not self.deck:
                self.deck, self.discard = self.discard, []
            if self.topdecked:
                cards += super().take(1)
            elif self.coming:
                cards.append(self.coming.pop(0))
                self.deck.remove(cards[-1])
            else:
                raise _Undrawn(self.deck)
        return cards

    def clean_up(self) -> None:
        """The next hand does not matter."""


class TurnProver(Prover):
    """Expectimax over one turn of a game for two. `wanted` is the gain in VP that wins."""

    def __init__(self, referee: DominionReferee) -> None:
        self._seat = referee.state.current
        self._rival_points = points(referee.state.players[1 - self._seat].owned)
        self._own_points = points(referee.state.players[self._seat].owned)
        self._curses = referee.state.players[1 - self._seat].owned.get("Curse", 0)
        self._solved: dict[str, Chances] = {}
        self._moves = 0
        self.wanted = self._rival_points - self._own_points + 1

    def best(self, referee: DominionReferee) -> Sequence[str] | None:
        chances = {move: by_gain[_GAINS.index(self.wanted)] for move, by_gain in self.chances(referee).items()}
        most = max(chances.values())
        if any(_ROUNDING < most - chance < _LEAST_GAP for chance in chances.values()):
            raise Unproved
        return [move for move, chance in chances.items() if chance > max(most - _ROUNDING, 0)]

    def chances(self, referee: DominionReferee) -> dict[str, Chances]:
        state = referee.state.copy()
        own, rival = state.players[self._seat], state.players[1 - self._seat]
        own.__class__, rival.deck, rival.discard = _MoverZones, [], []
        return {move: self._after(state, move, ()) for move in referee.options}

    def _after(self, before: State, move: str, coming: Sequence[str]) -> Chances:
        self._moves += 1
        if self._moves > _MOST_MOVES:
            raise Unproved
        state = before.copy()
        own = state.players[self._seat]
        assert isinstance(own, _MoverZones)
        own.coming = [*coming]
        try:
            turns.carry_out(state, move)
        except _Undrawn as undrawn:
            deck = undrawn.args[0]
            shares = [
                [chance * copies / len(deck) for chance in self._after(before, move, (*coming, card))]
                for card, copies in sorted(Counter(deck).items())
            ]
            return tuple(map(sum, zip(*shares, strict=True)))
        if state.phase == "action" and state.current == self._seat:
            return self._choosing(state, own)
        buys = state.buys if state.phase == "buy" and state.current == self._seat else 0
        curses = state.players[1 - self._seat].owned.get("Curse", 0) - self._curses
        gain = _most_points(state.supply, own.owned, state.coins, buys) - self._own_points + curses
        return tuple([float(gain >= wanted) for wanted in _GAINS])

    def _choosing(self, state: State, own: Zones) -> Chances:
        places = map(sorted, (own.hand, own.deck, own.discard, own.in_play, own.aside, own.looking))
        known = own.deck[len(own.deck) - len(own.topdecked) :]
        key = repr((*places, known, state.supply, state.actions, state.buys, state.coins, state.merchants, state.stack))
        key += str(state.players[1 - self._seat].owned.get("Curse"))
        if key not in self._solved:
            options = field_of(turns.open_decisions(state)[0]).options
            self._solved[key] = tuple(map(max, zip(*(self._after(state, move, ()) for move in options), strict=True)))
        return self._solved[key]


def _most_points(supply: Mapping[str, int], owned: Mapping[str, int], coins: int, buys: int, after: str = "") -> int:
    """The most VP with which the mover can end the game by buying. Cards are bought in the order of their names."""
    to_end = min(supply["Province"], sum(sorted(supply.values())[:3]))
    most = _NO_END if to_end else points(owned)
    for card, left in supply.items() if buys and to_end <= buys else ():
        helps = card in VICTORIES or left <= buys or card == "Copper"  # Any card counts for Gardens.
        if left and helps and card >= after and COST[card] <= coins:
            bought = {**supply, card: left - 1}, {**owned, card: owned.get(card, 0) + 1}
            most = max(most, _most_points(*bought, coins - COST[card], buys - 1, card))
    return most


@dataclass(frozen=True)
class LastTurn:
    """Draws a turn, and then gives the rival as many VP as the mover can just beat."""

    tables: DominionTables
    actions: Sequence[str] = ()
    """The mover's hand gets three of these."""
    sure: bool = True

    def __call__(self, rng: Random) -> tuple[Record, Prover] | None:
        position = self._position(rng)
        referee = DominionReferee(position)
        prover = TurnProver(referee)
        chances = list(map(max, zip(*prover.chances(referee).values(), strict=True)))
        least, most = (1 - _ROUNDING, 2) if self.sure else (0.2, 0.9)
        prover.wanted = max((gain for gain, one in zip(_GAINS, chances, strict=True) if least < one < most), default=0)
        if prover.wanted <= 0:
            return None
        own, rival = (position["players"][seat] for seat in (referee.state.current, 1 - referee.state.current))
        rival["points"] = own["points"] + prover.wanted - 1
        provinces, rest = divmod(rival["points"], 6)
        rival["discard"] += ["Province"] * provinces + ["Duchy"] * (rest // 3) + ["Estate"] * (rest % 3)
        return position, prover

    def _position(self, rng: Random) -> Record:
        position = self.tables(rng)
        kingdom = rng.sample(_KINGDOM, KINGDOM_SIZE)
        supply = {card: rng.randint(5, 8) for card in (*BASIC_CARDS, *kingdom)} | {"Province": rng.choice((1, 2, 2, 4))}
        low = rng.sample(["Curse", "Estate", "Duchy", *kingdom], 5)
        supply |= dict(zip(low, (0, rng.randrange(2), 1, rng.randint(1, 2), 2), strict=True))
        own = position["players"][position["turn"]["seat"]]
        own["hand"] += rng.sample(self.actions, 3 * bool(self.actions))
        own["points"] = points(Counter(owned_by(own)))
        position["turn"]["buys"] += bool(self.tables.coins) * 2
        return position | {"supply": supply}


_MONEY = ("Copper", "Copper", "Silver", "Silver", "Gold", "Gold", "Estate", "Province", "Gardens")
_GAINERS = ("Artisan", "Festival", "Mine", "Moneylender", "Remodel", "Throne Room", "Witch", "Workshop", "Village")
_DRAWERS = ("Council Room", "Harbinger", "Laboratory", "Market", "Merchant", "Sentry", "Smithy", "Vassal", "Village")
_TWO: Record = {"players": [2], "rival_pool": ["Copper", "Silver", "Gold", "Smithy"], "played": [1, 2, 3]}
TACTICS = {
    "p1-last-buys": LastTurn(DominionTables(pool=(*_MONEY, "Gardens"), coins=range(9, 18), deck=range(20), **_TWO)),
    "p1-last-actions": LastTurn(
        DominionTables(pool=_MONEY, more_cards=[3], deck=[2, 3], discard=[0, 1], actions=[2, 3], **_TWO), _GAINERS
    ),
    "p1-best-chances": LastTurn(
        DominionTables(pool=(*_MONEY, "Festival"), more_cards=[2], deck=[3, 4], discard=[1], actions=[1, 2], **_TWO),
        (*_DRAWERS, "Throne Room", "Remodel", "Mine"),
        sure=False,
    ),
}
