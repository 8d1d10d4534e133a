"""An engine for the First Game kingdom, after the one that michaeljb published: draw first, Provinces late."""

from collections.abc import Iterator
from typing import cast

from games.dominion.bots.buying import Shopper
from games.dominion.bots.stepwise import step_by_step
from games.dominion.bots.strong import Judge, answer_of
from games.dominion.cards import ACTIONS, CARDS, COST, TREASURES, VICTORIES
from games.dominion.knowledge import DominionSnapshot
from games.forms import Decision, Move
from games.players import Seat

_PARTS = frozenset({"Cellar", "Market", "Militia", "Mine", "Remodel", "Smithy", "Village", "Workshop"})
_INTO_DUCHIES = ("Workshop", "Mine", "Village", "Silver", "Smithy")
"""What Remodel turns into points near the end, in order."""


class FirstGameEngine:
    """In a kingdom that lacks one of its parts, it plays as `bot` does."""

    @step_by_step
    def decide(self, seat: Seat, decision: Decision) -> Move:
        known = cast(DominionSnapshot, seat.snapshot())
        judge = _EngineJudge if known["supply"].keys() >= _PARTS else Judge
        return answer_of(judge(known, seat.index), decision)


class _EngineShopper(Shopper):
    def __init__(self, known: DominionSnapshot, seat: int) -> None:
        super().__init__(known, seat)
        self.buying = known["phase"] == "buy"
        self.coins, self.buys = known["coins"], known["buys"]

    def _wishes(self) -> Iterator[str]:
        yield from (card for card, wanted in (*self._points(), *self._parts()) if wanted)

    def _count(self, *cards: str) -> int:
        return sum(self.owned.get(card, 0) for card in cards)

    def _points(self) -> list[tuple[str, bool]]:
        provinces, left, smithies = self._count("Province"), self.supply["Province"], self._count("Smithy")
        behind = max(other["points"] for other in self.others) - self.me["points"]
        can_finish = self.buying and self.buys >= left and self.coins >= 8 * left and 6 * left > behind
        return [
            ("Province", can_finish),
            ("Duchy", self.buying and provinces > 0 and self._leaves_rival_the_win(behind)),
            ("Province", provinces > 0 or (smithies >= 5 and self.coins >= 14 and self.buys >= 2)),
            ("Duchy", provinces > 0 and left <= 4),
            ("Estate", left <= 2 or (provinces > 2 and smithies > 5 and "Cellar" in self.owned)),
        ]

    def _leaves_rival_the_win(self, behind: int) -> bool:
        """Whether this turn's Provinces would leave one, with which a rival would still come out ahead."""
        if self.supply["Province"] != 2:
            return False
        spare = min(self.buys - 1, (self.coins - COST["Province"]) // COST["Duchy"])
        return behind >= 3 * max(spare, 0)

    def _parts(self) -> list[tuple[str, bool]]:
        smithies, markets, cellars = self._count("Smithy"), self._count("Market"), self._count("Cellar")
        terminals = self._count(*(card for card in ACTIONS if not CARDS[card].actions))
        crowding, treasures = terminals - self._count("Village"), self._count(*TREASURES)
        two_cards = self.buying and self.buys > 1
        return [
            ("Mine", "Mine" not in self.owned and (markets > 0 or self.me["turns"] <= 2)),
            ("Remodel", "Remodel" not in self.owned),
            ("Village", crowding > 1),
            ("Workshop", "Workshop" not in self.owned and smithies < 4),
            ("Militia", "Militia" not in self.owned and smithies > 1),
            ("Market", not markets),
            ("Gold", self._count("Gold") < (3 if markets > 1 and smithies > 3 else 1)),
            ("Village", two_cards and (self.coins == 7 or (self.coins == 6 and crowding > 0 and smithies > 1))),
            ("Smithy", 1 < smithies < 5 and crowding < 0 and markets > 1),
            ("Market", markets < 5 and smithies > (1 if self.buying else 3)),
            ("Smithy", not self.buying and crowding == 1 and smithies < 3),
            ("Village", crowding > 0),
            ("Smithy", smithies < 7),
            ("Market", self.buying),
            ("Silver", crowding < -1 and self.money < 10),
            ("Village", self._count("Village") < 9),
            ("Cellar", cellars < (2 if smithies else 1)),
            ("Gold", not self.buying),
            ("Silver", not self.buying),
            ("Cellar", cellars < 3 and self._count(*VICTORIES) > 3),
            ("Silver", treasures < 7),
            ("Copper", treasures < 5),
        ]


class _EngineJudge(Judge):
    def __init__(self, known: DominionSnapshot, seat: int) -> None:
        super().__init__(known, seat)
        self.shopper = _EngineShopper(known, seat)
        self.undrawn = self.shopper.me["deck_size"] + self.shopper.me["discard_size"]

    def play(self, card: str) -> float:
        if card == "Smithy":
            return 25 if self.actions > 1 and self.undrawn else 1 if self.undrawn else -1
        if card == "Remodel" and (gain := max(map(self.remodel, self.hand))) > 0:
            return 19 if gain > 5 and self.actions == 1 else 4 if gain > 1 else 0.5
        if card == "Workshop":
            return 2
        return super().play(card)

    def use_now(self, card: str) -> float:
        if card in _PARTS and "Village" in self.hand:
            return self.use_later(card)
        return super().use_now(card)

    def remodel(self, card: str) -> float:
        owned, greening = self.shopper.owned, "Province" in self.shopper.owned
        if card == "Gold":
            return 10 if greening and self.shopper.provinces_left <= 4 else -COST[card]
        if greening and self.shopper.provinces_left <= 3 and card in _INTO_DUCHIES:
            return 9 - _INTO_DUCHIES.index(card) / 10
        if card in ("Curse", "Estate") and self.shopper.provinces_left > 2:
            return 5
        if card == "Workshop" and owned.get("Smithy", 0) >= 5:
            return 3
        return 1 if card == "Copper" and "Cellar" not in owned else super().remodel(card)
