"""The rules in words. What is said of each terrain, unit, building and technology comes from the server."""

import re

from games.civ import city_orders, state_orders
from games.civ.atlas import TERRAIN_LETTERS
from games.civ.freeciv.packets import Record
from games.civ.freeciv.ruleset import GREAT_WONDER, UNIT
from games.civ.freeciv.world import World
from games.civ.land import SITES_OFFERED
from games.civ.metrics import PRICE_OF_A_LOST_TURN
from games.civ.realm import Realm
from games.civ.scenes import CITY_SPACING
from games.civ.settings import CivSettings
from games.civ.starts import situations
from games.civ.treaties import PEACE_WITHIN
from games.civ.view import MARK_SIGNS, SHIELD_RESOURCE, SHIELD_SIGN

_SUMMARY_LENGTH = 160

_RULES = """\
This is Freeciv under its classic ruleset. You lead one nation against {rivals} run by the computer at the level \
"{level}". The game lasts {turns} turns. Your result is your margin at the end: your score minus the best rival's. \
Every point of it counts, and above zero you win. With neither cities nor units left you lose at once: you score \
0, less {price} for each turn not played.
Score: 1 per citizen (the sizes of your cities), 2 per technology, 5 per great wonder, 1 per 10 units built and 1 per \
3 units killed. Gold, land and other buildings score nothing. Rivals' scores are hidden.{briefing}

Map: {width} by {height} square tiles, written x,y; x grows to the east and y to the south.{wrap} You know only what \
you have seen, and see foreign units only near your own units and cities. The map in your view lists the seen tiles \
near your cities and units, row by row. "y 9: 12-14g 15pVR(Wheat)" is Grassland from 12,9 to 14,9, then Plains at 15,9 \
with a river, a road and Wheat. The signs are {signs}, C your city and X a foreign one. Foreign territory is listed by \
rows: 12-15,30 is x from 12 to 15 at y 30. You cannot found a city there.
Terrain, with its letter, food/shields/trade, moves to enter, defence bonus, and what each resource adds:
{terrains}
A river adds 1 trade and 50% to defence. A road adds 1 trade on Grassland, Plains and Desert and cuts a step's cost \
to a third of a move. Irrigation adds 1 food; a city's own tile has it and a road free. A hut gives a surprise to the \
unit that enters: gold, knowledge, a unit or barbarians.

Cities: Settlers found one, on land that no rival owns and at least {spacing} tiles from any other. A city works its \
own tile and one more per citizen, within two tiles; citizens are placed for you. Each eats 2 food. The surplus is \
stored, and a city grows when it holds 10 x (size + 1). Growth past size 8 needs an Aqueduct. Shields build one \
thing at a time. Building Settlers takes one citizen, and joining a city gives it back. Changing between a unit, a \
building and a wonder loses half the stored shields, except just after something was finished. Gold buys the missing \
shields: 2 each for a building, 4 for a wonder, and 2n + n x n / 20 for n of a unit, all doubled if none is stored. \
Nothing can be bought in the turn in which a city is founded. \
A city supports 3 units free, and each further one costs it a shield a turn; Settlers also eat its food, and \
buildings cost gold. When the gold runs out, buildings are sold.
Mood: a city's first four citizens are content, fewer once you have more than about ten cities, and the rest are \
unhappy. Every 2 luxury makes a content citizen happy or, when none is left, an unhappy one content. A Temple or \
(before the Republic) each of up to three units in the city calms one. If the unhappy still outnumber the happy, some \
citizens entertain and stop working; failing that the city is in disorder and produces nothing. A city of size 3 or \
more celebrates if at least half are happy and none is unhappy.
Trade is split into gold, luxury and science by your rates. Science gives the bulbs that buy technologies; changing \
the subject midway loses them. A change of government brings {anarchy} turns of Anarchy, without taxes or science.
Governments, with the highest rate that each allows:
{governments}

War: you can attack only a nation with which you are at war, as you are after first contact until you agree otherwise. \
Combat sets attack against defence until one unit dies. Veterans get +50%. So does a defender that is fortified or in \
a city, and City Walls triple its defence. If it dies outside a city, all units on its tile die, and if inside one \
without walls, so does a citizen. A land unit takes a city that has no defender, at the cost of another citizen, and \
an attack on a city that has just lost its last defender takes it. Land units cannot step \
from beside one foreign unit to beside another. A cease-fire runs out, and peace can be proposed in its last \
{peace} turns; it begins as an armistice and then bars military units from each other's land. Barbarians never treat.
Ships are built on the coast. A land unit boards by moving onto the ship or by "board ship" in a city, and is asked \
for orders again when the ship stops by land. Aircraft are lost if their fuel runs out away from a city.

Your turn is one form, which holds only what needs deciding: idle units, units that an enemy has come near, cities \
that are new, threatened, stuck or have finished something, research when a goal is reached, and offers. Every \
{review} turns it also asks about rates, government and treaties. A turn with nothing to decide passes without you, \
and none does while a unit waits.
- A unit takes one order a turn. "move" is one step, "wait" passes a turn, and "attack 12,30" closes in and strikes, \
leaving the unit on the tile that it struck from. "go to", "settle at" (go there and found \
a city), "explore", "work automatically", terrain work, "fortify" and "sentry" stand until they are done or you change \
them. "go to" stops beside a tile that the unit cannot enter.
- Settlers are offered up to {sites} sites that keep 3 tiles from other cities; "go_to" can name closer ones. \
Their figures add up the known tiles that no other city could work.
- "go_to" sends any of your units to any tile, or Settlers to settle there, in place of their own fields.
- "buy" pays, in your order, for what each city is building once this form's changes are made.
- "revise" names anything else that you want to change, and gets you a second form in the same turn.
Orders are carried out in the form's order. You are told of any that failed."""

HINTS = """\
- Found your first cities in the first few turns, then keep building Settlers while there is free land: early score \
comes from the number of cities.
- Prefer sites with much food, and do not walk far for a slightly better one.
- Keep one cheap defender in each city. An empty city falls to any passing enemy.
- Keep science at its highest rate while your gold lasts, and aim early for Monarchy or The Republic.
- Set Workers to work automatically and the Explorer to explore.
- In a Republic, a few turns of high luxury can add many citizens to cities with Temples and spare food.
- Strike Catapults and stacks in the open before they strike you.
- Accept cease-fires and peace unless you are ready to take cities.
- Spend spare gold on Settlers and Temples that are partly built."""


def rules(settings: CivSettings, world: World) -> str:
    ruleset = world.rules
    terrains = [
        f"{TERRAIN_LETTERS[it.name]} {it.name} {'/'.join(map(str, it.output[:3]))}, {it.move_cost}, {it.defence}%"
        + "".join(f", {_resource(world, number)}" for number in it.resources or ())
        for it in ruleset.terrains.values()
        if it.native_to
    ]
    governments = [
        f"- {name} ({state_orders.HIGHEST_RATE[name]}%): {_GOVERNMENTS[name]}"
        for name in (it.name for it in ruleset.governments.values())
        if name in _GOVERNMENTS
    ]
    return _RULES.format(
        rivals="1 rival" if settings.rivals == 1 else f"{settings.rivals} rivals",
        level=settings.ai_level,
        turns=settings.max_turns,
        width=world.grid.width,
        height=world.grid.height,
        wrap=" The east edge joins the west." if world.grid.wraps else "",
        terrains="; ".join(terrains),
        signs=", ".join(f"{sign} {mark.lower()}" for mark, sign in MARK_SIGNS.items()),
        briefing=f"\n{_MID_GAME} {situations.BRIEFINGS[settings.start]}" if settings.mid_game else "",
        anarchy=situations.ANARCHY_TURNS if settings.mid_game else "1 to 5",
        price=PRICE_OF_A_LOST_TURN,
        peace=PEACE_WITHIN,
        spacing=CITY_SPACING,
        governments="\n".join(governments),
        review=settings.review_every,
        sites=SITES_OFFERED,
    )


def _resource(world: World, number: int) -> str:
    name, output = world.rules.extras[number].name, world.rules.resources[number].output[:3]
    return f"{SHIELD_SIGN if name == SHIELD_RESOURCE else name} +{'/'.join(map(str, output))}"


_MID_GAME = "You take over in the middle of the game. Each rival's land, cities and knowledge start as a copy of yours."
_GOVERNMENTS = {
    "Despotism": "a tile that would yield more than 2 of something yields 1 less, and corruption is high.",
    "Monarchy": "no such penalty, and less corruption.",
    "Communism": "like Monarchy, with the same corruption everywhere.",
    "Republic": "+1 trade on each tile that has any, but no unit is supported free, units abroad cause unhappiness,"
    " Settlers eat 2 food, and a senate may forbid war. A city that goes on celebrating grows by one every turn, if it"
    " has surplus food.",
    "Democracy": "like the Republic with little corruption, but more unhappiness from war, and disorder topples it.",
}


def catalogue(realm: Realm, cities: list[Record]) -> list[str]:
    """A line for each thing that one of these cities can build."""
    items = {(kind, item.id): item for city in cities for kind, item in city_orders.buildable(realm, city)}
    return [
        _unit(realm.world, item) if kind == UNIT else f"{_building(item)} {_summary(item.help)}"
        for (kind, _), item in sorted(items.items(), key=lambda entry: (entry[0][0] != UNIT, entry[0][1]))
    ]


def explain(world: World, label: str) -> str:
    rules, name = world.rules, label.strip().casefold()
    for table in (rules.units, rules.buildings, rules.governments, rules.techs):
        for entry in table.values():
            if entry.name.casefold() == name:
                if table is rules.units:
                    parts = [_unit(world, entry)]
                else:
                    parts = [_building(entry) if table is rules.buildings else f"{entry.name}."]
                if needs := [rules.techs[tech].name for tech in rules.techs_for(entry) if tech in rules.techs]:
                    parts.append(f"Needs {' and '.join(needs)}.")
                parts += [f"Costs {state_orders.cost(entry)} bulbs."] if table is rules.techs else []
                if table is rules.techs and (allowed := state_orders.allowed_by(world, entry)):
                    parts.append(f"Allows {', '.join(allowed)}.")
                return " ".join([*parts, _plain(entry.help)]).strip()
    return ""


def _unit(world: World, unit: Record) -> str:
    parts = [f"{unit.cost} shields", world.rules.domain(unit), f"attack {unit.attack}", f"defence {unit.defence}"]
    parts += [f"moves {unit.moves // world.rules.one_move}", f"{unit.hp} hp"]
    parts += [f"carries {unit.capacity}"] * bool(unit.capacity) + [f"fuel for {unit.fuel} turns"] * bool(unit.fuel)
    parts += ["founds cities"] * bool(unit.population) + ["improves terrain"] * unit.worker
    return f"{unit.name}: {', '.join(parts)}."


def _building(building: Record) -> str:
    if building.name == city_orders.COINAGE:
        return f"{building.name}:"
    kind = "great wonder" if building.genus == GREAT_WONDER else f"upkeep {building.upkeep}"
    return f"{building.name}: {building.cost} shields, {kind}."


def _plain(text: str) -> str:
    """Paragraphs come apart at a control code, and may start with a translators' tag."""
    return " ".join(re.sub(r"(^|\x03)(\?\w+:)?", " ", text).split())


def _summary(text: str) -> str:
    summary, *rest = re.split(r"(?<=\.) ", _plain(text))
    for sentence in rest:
        if len(summary) + len(sentence) > _SUMMARY_LENGTH:
            break
        summary += f" {sentence}"
    return summary
