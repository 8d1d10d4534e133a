"""The rules that the server sent when we joined."""

from functools import cached_property

from games.civ.freeciv.layouts import Dialect
from games.civ.freeciv.packets import Record

FOOD, SHIELDS, TRADE, GOLD, LUXURY, SCIENCE = range(6)
BUILDING, UNIT = 3, 6
GREAT_WONDER, SMALL_WONDER = 0, 1
KINDS = ("unit_type", "tech", "government", "nation", "building", "terrain", "resource", "extra")


class Ruleset:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._tables: dict[str, dict[int, Record]] = {kind: {} for kind in KINDS}
        self.units, self.techs, self.governments, self.nations = (self._tables[kind] for kind in KINDS[:4])
        self.buildings, self.terrains, self.resources, self.extras = (self._tables[kind] for kind in KINDS[4:])

    def add(self, kind: str, entry: Record) -> None:
        # A list that became empty is not sent again.
        for name, count in (("needs", "n"), ("obsolete", "m")):
            if hasattr(entry, name):
                setattr(entry, name, getattr(entry, name)[: getattr(entry, count)])
        if kind == "unit_type":
            vars(entry).update({flag: bool(entry.flags >> bit & 1) for flag, bit in self.dialect.unit_flags.items()})
        elif kind == "tech" and (entry.id == 0 or entry.removed):  # Number 0 stands for no technology.
            return
        elif kind == "terrain" and self.dialect.oldest:
            entry.clear_time, entry.plant_time = entry.irrigation_time, entry.mine_time
            entry.irrigation_time *= entry.cleared == entry.id
            entry.mine_time *= entry.planted == entry.id
        self._tables[kind][entry.id] = entry

    def techs_for(self, entry: Record) -> list[int]:
        """The technologies that a unit, building, government or technology needs directly."""
        listed = [need.value for need in getattr(entry, "needs", ()) if need.kind == self.dialect.requirements["tech"]]
        return [tech for tech in dict.fromkeys([getattr(entry, "tech", 0), *listed]) if tech]

    @cached_property
    def allowed_by(self) -> dict[int, list[str]]:
        """The governments, units and buildings that need each technology."""
        allowed: dict[int, list[str]] = {tech: [] for tech in self.techs}
        for entry in (*self.governments.values(), *self.units.values(), *self.buildings.values()):
            for tech in allowed.keys() & self.techs_for(entry):
                allowed[tech].append(entry.name)
        return allowed

    def extras_in(self, bits: int) -> list[Record]:
        return [extra for extra in self.extras.values() if bits >> extra.id & 1]

    @cached_property
    def extra_ids(self) -> dict[str, int]:
        return {extra.name: extra.id for extra in self.extras.values()}

    @cached_property
    def tech_ids(self) -> dict[str, int]:
        return {tech.name: tech.id for tech in self.techs.values()}

    @cached_property
    def great_wonders(self) -> list[Record]:
        return [building for building in self.buildings.values() if building.genus == GREAT_WONDER]

    @cached_property
    def one_move(self) -> int:
        """How many of the server's fragments make a move."""
        return int(min(unit.moves for unit in self.units.values() if unit.moves))

    def domain(self, unit_type: Record) -> str:
        return self._domains[unit_type.unit_class]

    @cached_property
    def _domains(self) -> dict[int, str]:
        domains = {}
        for number in {unit.unit_class for unit in self.units.values()}:
            wet = {bool(terrain.ocean) for terrain in self.terrains.values() if terrain.native_to >> number & 1}
            domains[number] = "air" if len(wet) == 2 else "sea" if True in wet else "land"
        return domains
