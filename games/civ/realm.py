"""A running match: the server, our player's world, and the standing orders that we keep for it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from games.civ import census, scenes
from games.civ.freeciv import install
from games.civ.freeciv.client import Client
from games.civ.freeciv.packets import Record
from games.civ.freeciv.server import Server, ServerError
from games.civ.settings import CivSettings
from games.civ.starts import situations

IGNORED = "the server ignored it"
_MAP_DRAWS = 10
_PLACING_EVERY = 5
"""Turns. So citizens move to land that has been improved."""


class Order(NamedTuple):
    label: str
    note: str
    give: Callable[[], str | None]
    """Carries it out, and says why if it had no effect."""


@dataclass(slots=True)
class Journey:
    """The server's own go-to gives up silently and cannot board or land in every version, so we walk units."""

    goal: int
    settle: bool = False
    route: list[int] = field(default_factory=list)


class Realm:
    def __init__(self, settings: CivSettings, rng: Random) -> None:
        self.installation = install.find()
        self.server, self.client = _started(self.installation, settings, rng)
        try:
            self.world = self.client.world
            if settings.mid_game:  # A loaded game tells no year until its first turn ends.
                self.world.year = situations.YEAR
                self.place_citizens(self.world.cities.values())
            census.install(self.server)
            self.census = census.take(self.server)
            self.true_terrain = census.survey(self.server, self.world.grid.width * self.world.grid.height)
        except BaseException:
            self.server.close()
            raise
        self.journeys: dict[int, Journey] = {}
        self.woken: set[int] = set()
        """Units to ask about in the next turn's form, whatever they are doing."""
        self.explored: set[tuple[int, int]] = set()
        """Each unit that has found nothing left to explore, with the land mass or sea where it was."""
        self.failures: list[str] = []
        """Since the last form."""

    def end_turn(self) -> None:
        self.calm_cities()
        self.client.end_turn()
        if self.world.turn % _PLACING_EVERY:
            self.calm_cities()
        else:
            self.place_citizens(self.world.cities.values())
        self.take_census()

    def take_census(self) -> None:
        self.census = census.take(self.server)

    def place_citizens(self, cities: Iterable[Record]) -> None:
        """The server does this unasked only when a city changes size. Freeing the centre makes it start afresh."""
        for city in [] if self.world.over else sorted(cities, key=lambda city: city.id):
            self.client.request("free_tile", city=city.id, tile=city.tile)

    def calm_cities(self) -> None:
        """Have entertainers named where they are needed, and sent back to work where they are not."""
        self.place_citizens(city for city in self.world.cities.values() if in_disorder(city) or any(city.specialists))

    def report(self, subject: str, order: str, problem: str | None) -> None:
        if problem:
            self.failures.append(f'{subject}: "{order}" failed: {problem}.')
            self.tell(self.failures[-1])

    def tell(self, event: str) -> None:
        self.world.messages.append((self.world.turn, event))

    def is_doing(self, unit: Record, *activities: str) -> bool:
        return any(unit.activity == self.client.dialect.activities[name] for name in activities)

    def close(self) -> None:
        self.client.close()
        self.server.close()


def _started(installation: install.Installation, settings: CivSettings, rng: Random) -> tuple[Server, Client]:
    """A rare map has no room for the nations, and the next is drawn. No other failure may change a seed's map."""
    draws_left = _MAP_DRAWS
    while True:
        server = scenes.launch(installation, settings, rng)
        try:
            client = Client(server, installation.series)
            client.start()
            return server, client
        except BaseException as error:
            server.close()
            draws_left -= 1
            if not (draws_left and isinstance(error, ServerError) and server.found_no_map()):
                raise


def in_disorder(city: Record) -> bool:
    return bool(city.happy[-1] < city.unhappy[-1] + 2 * city.angry[-1])


def is_happy(city: Record) -> bool:
    return bool(2 * city.happy[-1] >= city.size >= 3 and not city.unhappy[-1] + city.angry[-1])


def unit_key(unit: Record) -> str:
    return f"unit_{unit.id}"


def city_key(city: Record) -> str:
    return f"city_{city.id}"


def rival_key(rival: int) -> str:
    return f"rival_{rival}"
