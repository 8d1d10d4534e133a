"""How well a civilisation has done so far."""

from typing import NamedTuple

from games.civ.freeciv.ruleset import TRADE
from games.civ.freeciv.world import World
from games.civ.realm import Realm
from games.game import Metric, ratio

PRICE_OF_A_LOST_TURN = 3

DEFINITIONS = {
    "EGR": Metric("Economic growth: trade per turn, gained per turn played."),
    "CER": Metric("City expansion: cities gained per turn played."),
    "TRP": Metric("Research progress: the share of all technologies that is known."),
    "LUR": Metric("Land use: the share of the nation's land tiles that its cities work."),
    "MGR": Metric("Military growth: military units gained per turn played."),
    "WBR": Metric("Wonders: the share of all great wonders that the nation owns."),
    "land_area": Metric("Land tiles inside the nation's borders."),
    "cities": Metric("Cities owned."),
    "citizens": Metric("The sum of their sizes."),
    "turns": Metric("Turns played."),
    "civ_score": Metric("Freeciv's score; 0 for a nation that was destroyed."),
    "margin": Metric("That score minus the best rival's, less 3 for each turn lost by defeat or forfeit.", secret=True),
    "rival_rank": Metric("Place by that score among all nations, 1 being best.", secret=True),
    "score_share": Metric("That score as a share of the sum of all nations' scores.", secret=True),
}


def rival_scores(realm: Realm) -> list[int]:
    players = realm.world.players
    others = (number for number in players if number != realm.world.player_id and not players[number].barbarian)
    return [realm.census.scores.get(number, 0) for number in others]


def margin(realm: Realm, max_turns: int, forfeited: bool) -> int:
    """The rivals' scores stop when the match does, so leaving it early has a price that outruns them."""
    world, best = realm.world, max(rival_scores(realm), default=0)
    if forfeited or not world.me.alive:
        return -best - PRICE_OF_A_LOST_TURN * max(0, max_turns + 1 - world.turn)
    return realm.census.scores[world.player_id] - best


class Holdings(NamedTuple):
    trade: int
    cities: int
    soldiers: int


def holdings(world: World) -> Holdings:
    soldiers = sum(not world.type_of(unit).civilian for unit in world.units.values())
    return Holdings(sum(city.surplus[TRADE] for city in world.cities.values()), len(world.cities), soldiers)


def measure(realm: Realm, at_first: Holdings) -> dict[str, float | None]:
    world, now = realm.world, holdings(realm.world)
    turns, cities = world.turn - 1, world.cities.values()
    land = [tile for tile in world.tiles.values() if tile.owner == world.player_id and tile.continent > 0]
    score, rivals = realm.census.scores[world.player_id], rival_scores(realm)
    return {
        "EGR": ratio(now.trade - at_first.trade, turns),
        "CER": ratio(max(0, now.cities - at_first.cities), turns),
        "TRP": len(world.known_techs()) / len(world.rules.techs),
        "LUR": ratio(sum(tile.worked_by in world.cities for tile in land), len(land)) or 0.0,
        "MGR": ratio(max(0, now.soldiers - at_first.soldiers), turns),
        "WBR": _wonders(world) / len(world.rules.great_wonders),
        "land_area": len(land),
        "cities": len(cities),
        "citizens": sum(city.size for city in cities),
        "turns": turns,
        "civ_score": score,
        "rival_rank": 1 + sum(other > score for other in rivals),
        "score_share": ratio(score, score + sum(rivals)),
    }


def _wonders(world: World) -> int:
    return sum(
        city.buildings >> wonder.id & 1 for city in world.cities.values() for wonder in world.rules.great_wonders
    )
