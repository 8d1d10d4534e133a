"""The player `bot`. It buys only a few kinds of card, but plays whatever it comes to own."""

from typing import cast

from games.dominion.bots.baselines import best
from games.dominion.bots.buying import Shopper
from games.dominion.bots.stepwise import step_by_step
from games.dominion.cards import ACTIONS, CARDS, COINS, COST, TREASURES, VICTORIES, card_in
from games.dominion.knowledge import DominionSnapshot
from games.dominion.options import field_of, parts_of
from games.forms import Decision, Move
from games.players import Seat

_TERMINAL_ORDER = (
    "Witch", "Council Room", "Smithy", "Militia", "Library", "Bandit", "Artisan", "Mine", "Moneylender",
    "Vassal", "Moat", "Remodel", "Bureaucrat", "Chapel", "Workshop",
)  # fmt: skip
_MONEY_TO_KEEP = 8


class Strong:
    @step_by_step
    def decide(self, seat: Seat, decision: Decision) -> Move:
        return answer_of(Judge(cast(DominionSnapshot, seat.snapshot()), seat.index), decision)


def answer_of(judge: "Judge", decision: Decision) -> Move:
    """The answer to `decision` that `judge` scores highest."""
    options = field_of(decision).options
    match decision.kind:
        case "buy" | "gain":
            return judge.purchase({card_in(label): label for label in options})
        case "chapel":
            return judge.chapel([card_in(label) for label in options])
        case "sentry":
            return best(decision, judge.sentry)
        case "library":
            return options[0] if judge.actions else options[-1]
        case "moat" | "moneylender":
            return options[0]
    score = {
        "action": judge.play,
        "throne_room": judge.double,
        "vassal": judge.play,
        "discard": lambda card: -judge.use_now(card),
        "cellar": lambda card: 1.1 - judge.use_now(card),
        "harbinger": lambda card: judge.use_later(card) - 1.5,
        "artisan": lambda card: judge.use_later(card) - 2 * judge.use_now(card),
        "bureaucrat": COST.__getitem__,
        "bandit": lambda card: -COST[card],
        "mine": {"Silver": 2, "Copper": 1, "Gold": -1}.__getitem__,
        "remodel": judge.remodel,
    }[decision.kind]
    return best(decision, lambda label: score(card_in(label)) if card_in(label) else 0)


class Judge:
    """Scores a card for each use. Above 0 beats declining."""

    def __init__(self, known: DominionSnapshot, seat: int) -> None:
        self.shopper = Shopper(known, seat)
        self.hand = known["players"][seat]["hand"]
        self.actions = known["actions"] if known["current"] == seat else 1

    def purchase(self, labels: dict[str, str]) -> str:
        card = self.shopper.choose(labels)
        if card in labels:
            return labels[card]
        return labels[max(labels, key=lambda forced: self.use_later(forced) + CARDS[forced].points)]

    def play(self, card: str) -> float:
        if card == "Throne Room":
            return 50 if any(self.double(other) > 0 for other in self.hand if other in ACTIONS - {card}) else -1
        if CARDS[card].actions:
            return 20 if card == "Cellar" else 30 + CARDS[card].actions + CARDS[card].cards
        if card == "Remodel" and not any(self.remodel(other) > 0 for other in self.hand):
            return -1
        return len(_TERMINAL_ORDER) - _TERMINAL_ORDER.index(card)

    def double(self, card: str) -> float:
        return -1 if card == "Remodel" else COST[card] + CARDS[card].cards + CARDS[card].actions

    def use_later(self, card: str) -> float:
        """Roughly the coins that a card adds to a hand."""
        return COINS[card] if card in TREASURES else COST[card] * 0.55 if card in ACTIONS else 0

    def use_now(self, card: str) -> float:
        """The same for this hand, in which a lesser terminal Action may never be played."""
        if card in _TERMINAL_ORDER:
            better = _TERMINAL_ORDER[: _TERMINAL_ORDER.index(card)]
            if sum(self.hand.get(other, 0) for other in better) >= self.actions:
                return 0.5
        return self.use_later(card)

    def is_junk(self, card: str, money: int) -> bool:
        early = self.shopper.urgency > 5
        return card == "Curse" or (early and (card == "Estate" or (card == "Copper" and money > _MONEY_TO_KEEP)))

    def chapel(self, hand: list[str]) -> list[str]:
        money, trashed = self.shopper.money, []
        for card in sorted(hand, key=lambda card: (COINS[card], COST[card])):
            if self.is_junk(card, money):
                trashed.append(f"Trash {card}")
                money -= COINS[card]
        return trashed[:4]

    def remodel(self, card: str) -> float:
        if card == "Gold" and self.shopper.urgency <= 4:
            return 10
        if card in ("Curse", "Estate") and self.is_junk(card, 0):
            return 5 - COST[card]
        return -COST[card] - 5 * (card in VICTORIES)

    def sentry(self, label: str) -> float:
        total = 0.0
        for place, (fate, card) in enumerate(parts_of(label)):
            if fate == "trash":
                total += 1 if self.is_junk(card, self.shopper.money) else -10
            elif fate == "keep":
                total += (self.use_later(card) - 1.2) * (1 - place / 10)
        return total
