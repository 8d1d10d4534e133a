"""Orders for the whole state: research, taxes and government."""

from functools import partial

from games.civ.city_orders import UNUSABLE
from games.civ.freeciv.packets import Record
from games.civ.freeciv.world import World
from games.civ.realm import IGNORED, Order, Realm

ANARCHY = "Anarchy"
HIGHEST_RATE = {"Despotism": 60, "Monarchy": 70, "Communism": 80, "Republic": 80, "Democracy": 100, ANARCHY: 100}
FARTHEST_GOAL = 6


def research_orders(realm: Realm) -> list[Order]:
    world = realm.world
    paths = {tech.id: _path(world, tech.id) for tech in world.rules.techs.values() if not world.knows(tech.id)}
    orders = []
    for number, path in sorted(paths.items(), key=lambda item: (len(item[1]), item[0])):
        if len(path) <= FARTHEST_GOAL:
            tech = world.rules.techs[number]
            bulbs = sum(cost(world.rules.techs[step]) for step in path)
            notes = [f"{bulbs} bulbs" + f" for {len(path)} advances" * (len(path) > 1)]
            notes += [f"allows {', '.join(allowed)}"] if (allowed := allowed_by(world, tech)) else []
            orders.append(Order(tech.name, "; ".join(notes), partial(_research, realm, path)))
    return orders


def cost(tech: Record) -> int:
    return int(tech.cost_x100 // 100)


def allowed_by(world: World, tech: Record) -> list[str]:
    return [name for name in world.rules.allowed_by[tech.id] if name not in UNUSABLE]


def _path(world: World, goal: int) -> list[int]:
    """The advances that we lack, in an order in which they can be learnt."""
    path: list[int] = []

    def visit(tech: int) -> None:
        if tech not in path and not world.knows(tech) and tech in world.rules.techs:
            for earlier in world.rules.techs_for(world.rules.techs[tech]):
                visit(earlier)
            path.append(tech)

    visit(goal)
    return path


def _research(realm: Realm, path: list[int]) -> str | None:
    world = realm.world
    if not (path := [tech for tech in path if not world.knows(tech)]):
        return "you know it already"
    realm.client.request("goal", tech=path[-1])
    if world.research.current not in path:
        realm.client.request("research", tech=path[0])
    return None if world.research.current in path and world.research.goal == path[-1] else IGNORED


def government(world: World) -> str:
    return str(world.rules.governments[world.me.government].name)


def rates_label(tax: int, luxury: int, science: int) -> str:
    return f"tax {tax} lux {luxury} sci {science}"


def rate_orders(realm: Realm) -> list[Order]:
    """The first is the present one."""
    me, highest = realm.world.me, HIGHEST_RATE[government(realm.world)]
    present = (me.tax, me.luxury, me.science)
    shares = range(0, highest + 1, 10)
    splits = [(tax, lux, 100 - tax - lux) for lux in shares for tax in shares if 0 <= 100 - tax - lux <= highest]
    others = [Order(rates_label(*split), "", partial(_set_rates, realm, split)) for split in splits if split != present]
    return [Order(rates_label(*present), "", lambda: None), *others]


def _set_rates(realm: Realm, split: tuple[int, int, int]) -> str | None:
    me = realm.world.me
    realm.client.request("rates", tax=split[0], luxury=split[1], science=split[2])
    realm.calm_cities()
    return None if (me.tax, me.luxury, me.science) == split else IGNORED


def government_orders(realm: Realm) -> list[Order]:
    """The first is the one that we have, or that the revolution under way will bring."""
    world = realm.world
    governments = world.rules.governments
    kept = governments.get(world.me.next_government) or governments[world.me.government]
    return [Order(kept.name, "no change", lambda: None)] + [
        Order(other.name, "after a revolution", partial(_revolt, realm, other))
        for other in governments.values()
        if other is not kept and other.name != ANARCHY and all(map(world.knows, world.rules.techs_for(other)))
    ]


def _revolt(realm: Realm, wanted: Record) -> str | None:
    me, messages = realm.world.me, realm.world.messages
    heard = len(messages)
    realm.client.request("government", id=wanted.id)
    # In 3.2 a change that needs no anarchy waits for the end of the turn, and only a message tells of it.
    return None if wanted.id in (me.government, me.next_government) or len(messages) > heard else IGNORED
