"""`expert`, and `bot`, which is the same ruler but answers only what it is asked."""

from games._common.errors import IllegalMove
from games.civ.agenda import GOVERNMENT, RATES, RESEARCH
from games.civ.bots import statecraft
from games.civ.bots.army import Army
from games.civ.bots.outlook import WORKERS, Faculties, Outlook, Yield, first_of, yields_in
from games.civ.bots.production import Production, catalogue_in
from games.civ.bots.settling import Sites
from games.civ.freeciv.grid import Grid
from games.civ.state_orders import ANARCHY, rates_label
from games.civ.turn_form import BUY, GO_TO, REVISE
from games.forms import Answer, Decision, OneOf, SeveralOf
from games.players import Seat


class Ruler:
    def __init__(self, *, foresight: bool = True, attention: bool = True, cooperation: bool = True) -> None:
        """Each faculty can be turned off.

        With `foresight` it plans for the last turn, and with `cooperation` it makes treaties. With `attention` it looks
        at every turn, and changes orders that it was not asked about.
        """
        self._faculties = Faculties(foresight, attention, cooperation)
        self._grid: Grid | None = None
        self._yields: dict[str, Yield] = {}
        self._costs: dict[str, int] = {}
        self._wonders: set[str] = set()

    def decide(self, seat: Seat, decision: Decision) -> Answer:
        known = seat.snapshot()
        if self._grid is None:
            self._grid, self._yields = Grid(known["size"][0], known["size"][1], known["wraps"]), yields_in(seat.rules())
        self._costs.update(city["building"] for city in known["cities"].values())
        offered = (name for it in decision.fields if isinstance(it, OneOf) and "city" in it.name for name in it.options)
        if not self._costs.keys() >= set(offered):
            for name, cost, wonder in catalogue_in(seat.view()):
                self._costs[name] = cost
                self._wonders |= {name} if wonder else set()
            self._costs.setdefault("Coinage", 0)
        outlook = Outlook(known, self._grid, self._faculties)
        sites = Sites(outlook, self._yields)
        return _Turn(outlook, sites, Production(outlook, sites, self._costs, self._wonders)).answer(decision)


def bot() -> Ruler:
    return Ruler(attention=False)


class _Turn:
    def __init__(self, outlook: Outlook, sites: Sites, production: Production) -> None:
        self._outlook, self._sites, self._production, self._army = outlook, sites, production, Army(outlook)
        self._journeys: list[str] = []

    def answer(self, decision: Decision) -> Answer:
        answer: Answer = {}
        for field in sorted(decision.fields, key=self._urgency):
            if isinstance(field, OneOf):
                answer[field.name] = self._choose(field) or field.default or field.options[0]
            elif isinstance(field, SeveralOf) and field.name == BUY:
                answer[BUY] = self._production.purchases(field.notes or {})
            elif isinstance(field, SeveralOf) and self._outlook.can.attention:
                answer[REVISE] = tuple(filter(self._wants_to_revise, field.options))
        self._journeys += [f"{key} {self._outlook.grid.name(tile)}" for key, tile in self._army.marches.items()]
        answer[GO_TO] = "; ".join(filter(lambda it: _is_legal(decision, {**answer, GO_TO: it}), self._journeys[:60]))
        return answer

    def _urgency(self, field: object) -> tuple[int, int]:
        """Units come first and lists last. The city with the most shields has the first pick of the wonders."""
        if not isinstance(field, OneOf):
            return 2, 0
        city = self._outlook.cities.get(field.name)
        return (1, -city["surplus"][1]) if city else (0, 0)

    def _choose(self, field: OneOf) -> str | None:
        outlook = self._outlook
        if field.name == RESEARCH:
            return statecraft.research(outlook, field)
        if field.name == RATES:
            return first_of([statecraft.rates(outlook)], field.options)
        if field.name == GOVERNMENT:
            return first_of([statecraft.government(outlook)], field.options)
        if field.name in outlook.cities:
            return self._production.choose(field)
        return self._order(field) if field.name in outlook.units else statecraft.treaty(outlook, field)

    def _order(self, field: OneOf) -> str | None:
        outlook, unit = self._outlook, self._outlook.units[field.name]
        if unit["military"]:
            return self._army.order(field)
        if unit["orders"]:
            return None
        if unit["type"] in WORKERS:
            return first_of(["work automatically"], field.options)
        if unit["type"] != "Settlers":
            return first_of(["explore", "disband", "sentry"], field.options)
        if (site := self._sites.surveyed(unit["tile"])) is not None:
            self._journeys.append(f"{field.name} settle at {outlook.grid.name(site)}")
            return None
        homeward = [label for label, note in (field.notes or {}).items() if note.startswith("your city")]
        return first_of(["found city", "join city", *homeward, "work automatically"], field.options)

    def _wants_to_revise(self, name: str) -> bool:
        outlook, known = self._outlook, self._outlook.known
        if name == RATES:
            return known["government"] != ANARCHY and statecraft.rates(outlook) != rates_label(*known["rates"])
        if name == GOVERNMENT:
            return statecraft.government(outlook) != outlook.government
        if name in outlook.cities:
            return self._production.regrets(name)
        if name in outlook.units:
            return outlook.units[name]["orders"] == "fortified" and self._moves_guard(name)
        nation = known["nations"].get(name.removeprefix("rival_"), {})
        return bool(nation.get("relation") == "cease-fire" and nation["turns_left"] <= 4)

    def _moves_guard(self, key: str) -> bool:
        """Whether it needs a second form. A march does not, and leaves the unit awake."""
        if self._army.is_spare(key):
            return True
        self._army.redeploy(key)
        if all(unit["orders"] for unit in self._outlook.units.values()) and not self._army.marches:
            self._army.marches[key] = self._outlook.units[key]["tile"]  # So that no turn passes without a form.
        return False


def _is_legal(decision: Decision, answer: Answer) -> bool:
    try:
        decision.checked(answer)
    except IllegalMove:
        return False
    return True
