"""The best of the policies that understand nothing: they buy from fixed lists, whatever the position."""

from games.dominion.bots.stepwise import step_by_step
from games.dominion.options import field_of
from games.forms import Decision, Move, SeveralOf
from games.players import Seat


class ShoppingList:
    """Buys the first card of its list that it can. Elsewhere it takes the first option, or as few as it may."""

    @step_by_step
    def decide(self, seat: Seat, decision: Decision) -> Move:
        field = field_of(decision)
        if isinstance(field, SeveralOf):
            return field.options[len(field.options) - field.at_least :]
        if decision.kind != "buy":
            return field.options[0]
        labels = (f"Buy {card}" for card in self.cards(seat))
        return next((label for label in labels if label in field.options), field.options[-1])

    def cards(self, seat: Seat) -> tuple[str, ...]:
        return ("Province", "Gold", "Witch", "Laboratory", "Duchy", "Smithy", "Silver")


class ByTheClock(ShoppingList):
    """Has one list for the opening, one for the middle and one for the end."""

    def cards(self, seat: Seat) -> tuple[str, ...]:
        turn = seat.snapshot()["players"][seat.index]["turns"]
        if turn <= 4:
            return ("Witch", "Gold", "Council Room", "Smithy", "Militia", "Silver")
        if turn <= 12:
            return ("Province", "Gold", "Witch", "Laboratory", "Silver")
        return ("Province", "Duchy", "Silver", "Estate")
