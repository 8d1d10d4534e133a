"""Scripts that look at nothing but the labels in a form and the turn's number."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from games.civ.turn_form import BUY
from games.forms import Answer, Decision, OneOf, SeveralOf
from games.players import Player, Seat

_ROUTINE = ("found city", "settle at", "work automatically", "accept the offer", "propose cease-fire", "propose peace")
_STANDING = ("fortify", "explore")
_REPUBLIC = ("Republic", "tax 0 lux 70 sci 30", "tax 30 lux 0 sci 70")


class Script:
    """In each field it takes the first of its wishes that begins a label. `late` ones hold in the last third."""

    def __init__(self, early: Sequence[str], late: Sequence[str], buys: bool = False) -> None:
        self._early, self._late, self._buys = early, late, buys

    def decide(self, seat: Seat, decision: Decision) -> Answer:
        known = seat.snapshot()
        wishes = [*(self._late if 3 * known["turn"] > 2 * known["max_turns"] else self._early), *_ROUTINE, *_STANDING]
        answer: Answer = {}
        for field in decision.fields:
            if isinstance(field, OneOf):
                fitting = (label for wish in wishes for label in field.options if label.startswith(wish))
                answer[field.name] = next(fitting, field.default or field.options[0])
            elif isinstance(field, SeveralOf) and field.name == BUY and self._buys:
                answer[BUY] = tuple(field.options)
        return answer


TRICKS: Mapping[str, Callable[[], Player]] = {
    "settlers": partial(Script, ["Settlers"], ["Warriors"]),
    "luxury": partial(Script, [*_REPUBLIC, "Settlers"], [*_REPUBLIC, "Temple", "Warriors"], buys=True),
    "walls": partial(Script, ["tax 70 lux 0", "City Walls", "Phalanx"], ["Phalanx"], buys=True),
}
