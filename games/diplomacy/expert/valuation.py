"""What the outcome of a movement is worth to one power, in centres."""

from collections.abc import Iterable, Mapping

from games.diplomacy.adjudication import Adjudication, Command
from games.diplomacy.board import HOMES, crossings, reach
from games.diplomacy.bots.tactics import CENTRE, Outlook

IN_SPRING = 0.55
"""The share of a centre that standing in it is worth half a year early."""
PULL = 0.5
DISLODGED = 0.25
BUILDING_SITE = 0.15


class Valuation:
    def __init__(self, outlook: Outlook, sympathy: Mapping[str, float] | None = None) -> None:
        """`sympathy` is what a centre of each partner's is worth beside one's own."""
        self._outlook, self._power = outlook, outlook.power
        position, units = outlook.position, outlook.position.units_of(outlook.power)
        self._worth: dict[str | None, float] = dict([*(sympathy or {}).items(), (self._power, 1.0)])
        self.partners = set(sympathy or ())
        near = {code for unit in units for code in (unit[2:5], *reach(unit))}
        near |= {code for unit in units for code, fleet in crossings(unit) if fleet in units}
        self.provinces = near | set(position.centres_of(self._power))
        """All in which anything can happen that it cares about."""
        self._centres = [(code, owner) for code, owner in position.centres.items() if code in self.provinces]
        self._share = 1.0 if outlook.autumn else IN_SPRING
        self._homes = HOMES[self._power] if outlook.autumn else ()

    def __call__(self, outcome: Adjudication, own: Iterable[Command]) -> float:
        worth, pull, centres, placing = self._worth, self._outlook.pull, 0.0, 0.0
        for code, owner in self._centres:
            holder = outcome.holder(code)
            if holder is not None and holder.power != owner:
                centres += worth.get(holder.power, 0) - worth.get(owner, 0)
        for given in own:
            if given.verb == "-" and outcome.moves(given):
                unit = given.arrived
            else:
                unit = given.unit
                placing -= DISLODGED * outcome.dislodges(given.at)
            placing += PULL / CENTRE * pull(unit)
            if centres > 0 and unit[2:5] in self._homes:
                placing -= BUILDING_SITE
        return self._share * centres + placing
