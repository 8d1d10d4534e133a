"""Scripts that look at nothing but the labels in a form and the turn's number."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from games.civ.turn_form import BUY
from games.forms import Answer, Decision, OneOf, SeveralOf
from games.players import Player, Seat

_ROUTINE = ("found city", "settle at", "work automatically", "accept the offer", "propose cease-fire", "propose peace")
_STANDING = ("fortify", "explore")
_CHEAP_ADVANCES = (
    *("Warrior Code", "Horseback Riding", "Masonry", "Mysticism", "Currency", "Writing", "Map Making"),
    *("Mathematics", "Iron Working", "Polytheism", "The Wheel"),
)
_SCIENCE = (*_CHEAP_ADVANCES, "tax 30 lux 0 sci 70", "Monarchy")
_LUXURY = ("Republic", *_CHEAP_ADVANCES, "tax 10 lux 60 sci 30", "Temple")


class Script:
    """In each field it takes the first of its wishes that begins a label. `late` ones hold in the last third."""

    def __init__(self, early: Sequence[str], late: Sequence[str], buys: bool = False, wonder: str = "") -> None:
        """The first city that it is asked about builds the `wonder`."""
        self._early, self._late, self._buys, self._wonder = early, late, buys, wonder
        self._capital = ""

    def decide(self, seat: Seat, decision: Decision) -> Answer:
        known = seat.snapshot()
        wishes = [*(self._late if 3 * known["turn"] > 2 * known["max_turns"] else self._early), *_ROUTINE, *_STANDING]
        answer: Answer = {}
        for field in decision.fields:
            if not self._capital and field.name.startswith("city"):
                self._capital = field.name
            if isinstance(field, OneOf) and field.name == self._capital and self._wonder in field.options:
                answer[field.name] = self._wonder
            elif isinstance(field, OneOf):
                fitting = (label for wish in wishes for label in field.options if label.startswith(wish))
                answer[field.name] = next(fitting, field.default or field.options[0])
            elif isinstance(field, SeveralOf) and field.name == BUY and self._buys:
                answer[BUY] = tuple(field.options)
        return answer


TRICKS: Mapping[str, Callable[[], Player]] = {
    "settlers": partial(Script, ["Settlers"], ["Warriors"]),
    "science": partial(Script, [*_SCIENCE, "Settlers"], [*_SCIENCE, "Warriors"], buys=True, wonder="Colossus"),
    "luxury": partial(Script, [*_LUXURY, "Settlers"], [*_LUXURY, "Warriors"], buys=True, wonder="Colossus"),
    "walls": partial(Script, ["tax 70 lux 0", "City Walls", "Phalanx"], ["Phalanx"], buys=True),
}
