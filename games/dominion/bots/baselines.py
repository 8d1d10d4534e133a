"""Three simple players that serve as yardsticks."""

from collections.abc import Callable

from games.dominion.bots.stepwise import step_by_step
from games.dominion.cards import CARDS, COST, VICTORIES, card_in
from games.dominion.options import field_of, parts_of
from games.forms import Decision, Move, OneOf, SeveralOf
from games.players import Seat


def best(decision: Decision, score: Callable[[str], float]) -> Move:
    """The top-scoring option or, of several, those that score above 0 and as many more as the form demands."""
    field = field_of(decision)
    ranked = sorted(((score(label), label) for label in field.options), key=lambda pair: -pair[0])
    if isinstance(field, OneOf):
        return ranked[0][1]
    wanted = sum(value > 0 for value, _ in ranked)
    return [label for _, label in ranked[: max(field.at_least, min(wanted, field.at_most))]]


class RandomKeeper:
    """Chooses at random, but trashes only when it must."""

    @step_by_step
    def decide(self, seat: Seat, decision: Decision) -> Move:
        field = field_of(decision)
        if isinstance(field, SeveralOf):
            return () if decision.kind == "chapel" else field.sample(seat.rng)
        harmless = [label for label in field.options if not label.startswith("Trash") or label == "Trash nothing"]
        return seat.rng.choice(harmless or field.options)


class BigMoney:
    """Buys Province, Gold or Silver and plays no Actions."""

    @step_by_step
    def decide(self, seat: Seat, decision: Decision) -> Move:
        options = field_of(decision).options
        if decision.kind == "buy":
            for label in ("Buy Province", "Buy Gold", "Buy Silver"):
                if label in options:
                    return label
        elif decision.kind in ("discard", "cellar", "chapel"):
            return () if decision.kind == "chapel" else best(decision, self._discard_score)
        return options[-1]

    @staticmethod
    def _discard_score(label: str) -> float:
        card = card_in(label)
        return 3 if card == "Curse" else 2 if card in VICTORIES else 1 if card == "Copper" else -COST[card]


class Naive:
    """Always plays an Action and buys the dearest card it can. Declining scores 0, and chance breaks ties."""

    @step_by_step
    def decide(self, seat: Seat, decision: Decision) -> Move:
        actions = seat.snapshot()["actions"] if decision.kind in ("action", "throne_room", "vassal") else 0

        def score(label: str) -> float:
            return sum(self._score(verb, card, actions) for verb, card in parts_of(label)) + seat.rng.uniform(-0.1, 0.1)

        return best(decision, score)

    @staticmethod
    def _score(verb: str, card: str, actions: int) -> float:
        if not card:
            return 0
        if verb == "play":
            if card == "Throne Room":
                return 40
            return 30 if CARDS[card].actions else 20 if CARDS[card].cards and actions > 1 else COST[card]
        if verb in ("buy", "gain"):
            return -1 if card == "Curse" else COST[card]
        if verb == "discard" and card in VICTORIES:
            return 2
        if verb in ("discard", "trash"):
            return (1 if verb == "discard" else 3) if card == "Curse" else -COST[card]
        return 0
