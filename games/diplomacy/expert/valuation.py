"""What the outcome of a movement is worth to one power, in centres."""

import functools
from collections.abc import Mapping, Sequence

from games.diplomacy.adjudication import Adjudication
from games.diplomacy.board import CENTRES, HOMES, crossings, reach
from games.diplomacy.bots.tactics import CENTRE, Outlook

NEXT_YEAR = 0.5
"""In autumn, the weight of what the next movement promises beside that of the centres just won or lost."""
PULL = 0.3
DISLODGED = 0.25
BUILDING_SITE = 0.15
FEAR = 0.3
"""How much of a threat a trusted friend's unit is."""
HASTE = 0.85
"""In spring, the weight of what autumn promises beside that of where the units stand."""

# By own units next to a centre (rows) and hostile ones (columns): the chance of having it after the next movement.
_STANDING_IN = ((1, 0.95, 0.55, 0.3), (1, 1, 0.85, 0.6), (1, 1, 0.95, 0.8), (1, 1, 1, 0.9))
_HELD_BY_A_FOE = ((0, 0, 0, 0), (0.08, 0.05, 0.03, 0), (0.6, 0.4, 0.2, 0.1), (0.8, 0.65, 0.45, 0.3))
_EMPTY_OWN = ((1, 0.4, 0.2, 0.1), (1, 0.8, 0.5, 0.3), (1, 0.9, 0.75, 0.55), (1, 0.95, 0.85, 0.7))
_EMPTY_FOREIGN = ((0, 0, 0, 0), (0.55, 0.25, 0.1, 0.05), (0.7, 0.55, 0.3, 0.15), (0.75, 0.65, 0.5, 0.3))


@functools.cache
def _centres_by(unit: str) -> tuple[str, ...]:
    return tuple(code for code in reach(unit) if code in CENTRES)


class Valuation:
    def __init__(self, outlook: Outlook, sympathy: Mapping[str, float] | None = None, *, last: bool = False) -> None:
        """`sympathy` is what a centre of each partner's is worth beside one's own. `last`: no later year counts."""
        self._outlook, self._power = outlook, outlook.power
        position, units = outlook.position, outlook.position.units_of(outlook.power)
        self._army = len(units)
        self.sympathy = sympathy or {}
        near = {code for unit in units for code in (unit[2:5], *reach(unit))}
        near |= {code for unit in units for code, fleet in crossings(unit) if fleet in units}
        self.provinces = near | set(position.centres_of(self._power))
        """Where its units can act, and its centres."""
        self._owners = position.centres
        self._centres = [code for code in position.centres if code in self.provinces]
        self._hostile = {position.units[unit] for unit in outlook.foes}
        self._future = 0.0 if last and outlook.autumn else NEXT_YEAR if outlook.autumn else HASTE

    def __call__(self, outcome: Adjudication) -> float:
        power, outlook, owners = self._power, self._outlook, self._owners
        standing: dict[str, str] = {}
        own: dict[str, int] = dict.fromkeys(self._centres, 0)
        hostile: dict[str, float] = {}
        placing = 0.0
        for unit, owner, dislodged in outcome.units():
            if owner == power:
                placing += PULL / CENTRE * outlook.pull(unit) - DISLODGED * dislodged
            if dislodged:
                continue
            standing[unit[2:5]] = owner
            for code in _centres_by(unit):
                if owner == power:
                    own[code] = own.get(code, 0) + 1
                else:
                    hostile[code] = hostile.get(code, 0) + (1 if owner in self._hostile else FEAR)
        held, prospects = 0.0, 0.0
        for code, near in own.items():
            occupier = standing.get(code)
            holder = occupier or owners[code]
            if holder == power:
                held += 1
                table: Sequence[Sequence[float]] = _STANDING_IN if occupier else _EMPTY_OWN
            else:
                shared = self.sympathy.get(holder or "", 0) * (code in self.provinces)
                held, prospects = held + shared, prospects + shared
                if code in outlook.barred and owners[code] != power:
                    continue
                table = _HELD_BY_A_FOE if occupier else _EMPTY_FOREIGN
            row, threat = table[min(near, 3)], min(hostile.get(code, 0), 2.99)
            prospects += row[int(threat)] + (threat % 1) * (row[int(threat) + 1] - row[int(threat)])
        if outlook.autumn and held > self._army:
            placing -= BUILDING_SITE * sum(standing.get(home) == power for home in HOMES[power])
        return held + self._future * (prospects - held) + placing * (self._future > 0)
