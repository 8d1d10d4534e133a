"""The rules, hints and help as a player reads them."""

from games.starcraft2.actions import ACTIONS, LABELS, Action
from games.starcraft2.figures import ITEMS, QUEUE_LENGTH, Item, Weapon
from games.starcraft2.plan import SHORTEST_SECONDS
from games.starcraft2.report import clock_text
from games.starcraft2.settings import StarCraftSettings
from games.starcraft2.sim import fights
from games.starcraft2.sim.arms import BLINK_DAMAGE, KITED
from games.starcraft2.sim.computer import LEVELS
from games.starcraft2.sim.pieces import ENTRANCES, MAIN, NATURAL, SIGHT
from games.starcraft2.sim.simulator import HOPELESS

HINTS = """\
- Keep every Nexus making Probes until each base has one for every job, and stop at about 66.
- Start a Pylon about 20 seconds before you need its supply, and several at once when you have many Gateways.
- A standard opening is Pylon (0:18), Gateway (0:40), Assimilator, CyberneticsCore, Nexus, then units and Warp Gate.
- Scout with a Probe at about 0:30 and again at 2:00, and answer what you see.
- Against early Gateways hold the ramp with Adepts, Stalkers and a ShieldBattery, and then expand. Against a \
Stargate make Stalkers. Against a DarkShrine have an Observer or a PhotonCannon. Against Immortals and Zealots make \
Adepts, batteries and Colossi. Attack a side that takes its second Nexus before a Gateway.
- Unspent minerals do nothing. One base feeds about three Gateways.
- Attack with one large army, send reinforcements in groups, and retreat from a larger army."""

_BUILDS = {
    "macro": "a second Nexus before any Gateway, an early third, no army for 4 minutes, then a huge one",
    "rush": "three Gateways and no gas, with Zealots at your base from about 3:30",
    "timing": "two Assimilators, a TwilightCouncil and a DarkShrine on one base, with DarkTemplar from about 5:00",
    "power": "a CyberneticsCore, a second Nexus and a RoboticsFacility, with Immortals and charging Zealots from "
    "about 7:00",
    "air": "two Assimilators and Stargates on one base, with VoidRays from about 5:30 and Carriers later",
}
_EFFECTS = {
    "Probe": "mines and builds",
    "WarpPrism": "while it is with an attacking army, warp-ins arrive there",
    "Pylon": "+8 supply; buildings other than Nexus and Assimilator need a Pylon to work",
    "Assimilator": "3 jobs on gas; two per base",
    "Nexus": "+15 supply; a new base with 16 jobs on minerals",
    "ShieldBattery": f"restores {fights.BATTERY_SHIELDS} shields a second to one defender of its base, from a store of "
    f"{100 * fights.SHIELDS_PER_ENERGY} that refills slowly",
    "WarpGateResearch": "Gateways turn into Warp Gates, which have no queue: a unit arrives in 4 s, "
    "and the gate recharges for 20 to 32 s",
    "AdeptPiercingAttack": "Adepts attack 45% faster",
    "BlinkTech": f"Stalkers take {1 - BLINK_DAMAGE:.0%} less damage",
    "Charge": "Zealots get speed 4.7",
    "ExtendedThermalLance": "Colossus range +2",
    "GraviticDrive": "faster WarpPrisms",
    "ObserverGraviticBooster": "faster Observers",
    "PsiStormTech": "HighTemplar cast storms, which hurt groups",
    "VoidRaySpeedUpgrade": "faster VoidRays",
    "PhoenixRangeUpgrade": "Phoenix range +2",
    "TempestGroundAttackUpgrade": "Tempests do +40 to buildings",
}
_VERBS = {
    "MORPH": "merges two HighTemplar or DarkTemplar that are at home, at no cost",
    "SCOUTING": "sends one such unit through the enemy's natural, main and third base, and back. It does not fight",
    "ATTACK": "sends every army unit at home against the enemy's bases, one after another, until it dies or is "
    "recalled. Units made later stay at home until the next MULTI-ATTACK",
    "RETREAT": "brings the attackers home. They do not shoot on the way",
    "CHRONOBOOST": "makes one such building that is busy work 50% faster for 20 seconds. A Nexus earns a boost about "
    "every 63 seconds",
    "EMPTY": "does nothing, like an empty list",
}
_HEADINGS = {
    "TRAIN PROBE": "Units (minerals/gas/supply, time, source; hit points+shields, armour, speed; weapons):",
    "BUILD PYLON": "Buildings (minerals/gas, time; hit points+shields):",
    "RESEARCH WARPGATERESEARCH": "Research (minerals/gas, time). A level of weapons adds about 10% damage; of armours "
    "or shields, 1 armour:",
    "SCOUTING PROBE": "Other orders:",
}


def rules(settings: StarCraftSettings) -> str:
    simulated = settings.engine == "sim"
    parts = [_goal(settings), _turns(settings), _WORLD]
    parts += [_simulated_fights()] * simulated + [_computer(settings)] * (simulated and settings.players == 1)
    return "\n\n".join([*parts, _orders()])


def _goal(settings: StarCraftSettings) -> str:
    game, defeat = "StarCraft II", "with its last building"
    if settings.engine == "sim":
        game = "a simulator of StarCraft II"
        defeat = f"with its last finished Nexus, or when a base of its own is attacked by a side of over {HOPELESS} "
        defeat += "times its worth"
    enemy = "another Protoss player"
    if settings.players == 1:
        enemy = f"the computer (race: {settings.enemy_race}; difficulty: {settings.game_difficulty})"
    return (
        f"You command the Protoss in {game}, against {enemy}. A side's worth is the price of all that it has or is "
        f"making. A side loses {defeat}. At {clock_text(settings.max_minutes * 60)} the game is a draw. A win scores "
        "200 to 300, more the sooner it comes. A draw scores 100 to 199, by your share of both sides' worth at the "
        "end. A loss scores under 100, more the longer you lasted and the larger that share was meanwhile."
    )


def _turns(settings: StarCraftSettings) -> str:
    clock = "goes on while you think, with no orders from you" if settings.asynch_mode else "is paused while you think"
    window = settings.decision_seconds
    alerts = (
        f"- An alert ends a plan that has run for {SHORTEST_SECONDS} seconds or more: the orders left are dropped, and "
        "you are asked at once. Alerts tell of an attack on a base, of your army meeting the enemy's, and of a kind of "
        "enemy building that you scout for the first time."
    )
    return "\n".join(
        [
            f"Each turn you give a plan of up to {settings.plan_length} orders, which runs for {window} seconds of "
            f"game time. Then you are asked again. The game {clock}.",
            "- Orders are carried out in your order, each as soon as it can be. Repeat an order to get several of a "
            "thing.",
            "- An order that lacks only something on its way (minerals, gas, supply, a building under construction or "
            f"a busy one) waits, and holds up those behind it. When the {window} seconds end, each order left is tried "
            "once and then dropped. Any other impossible order fails at once. You are told what failed and why.",
            *[alerts] * settings.alerts,
        ]
    )


_WORLD = f"""\
- You start with a Nexus, 12 Probes and 50 minerals. A Probe with a job gathers about 55 a minute; one without gathers \
little. Jobs on gas are filled first. Bases run dry.
- Your first base is the main. Your second is the natural, which attackers reach first.
- You pay when an order is carried out. A building queues up to {QUEUE_LENGTH} units and researches one thing at a \
time. Units need free supply; the cap is at most 200.
- Placing buildings, sharing out Probes and fighting are automatic. The army at home defends your bases, and never \
attacks unless you order it.
- You see only what is near your units and buildings. A group moves at the speed of its slowest unit.
- Shields are lost first and come back outside fights. Armour is taken off each hit. Only weapons that hit air can hit \
Flying units (they also hit Tall ones). Cloaked units can be hit only near a Detector."""


def _simulated_fights() -> str:
    ramp, gap = ENTRANCES[MAIN], ENTRANCES[NATURAL]
    return f"""\
Fights:
- Speed is distance per second. You see {SIGHT} far. The two naturals are 107 apart, which is 34 seconds for a Zealot, \
and each main lies 34 behind its natural.
- Units close in until they are in range, and shoot at fighters first, then Probes, then buildings.
- At most {fights.MELEE_FRONT} melee units of a kind strike at once, and {fights.MELEE_PER_TARGET} at one unit. \
They do {KITED:.0%} of their damage to a ranged unit that is faster than they are.
- While defenders on foot hold the main's ramp, only {ramp.melee} melee and {ramp.ranged} ranged attackers on foot can \
strike, unless the attackers are worth {ramp.overrun} times as much. At the natural it is {gap.melee} and \
{gap.ranged}, unless they are worth {gap.overrun} times as much.
- Once attackers on foot are inside a base and worth more than its defenders, {fights.PULLED_PROBES} Probes stop \
mining and fight.
- Once you have started a natural, your army waits there instead of on the ramp, and each further ShieldBattery and \
PhotonCannon is built there."""


def _computer(settings: StarCraftSettings) -> str:
    level = LEVELS[settings.game_difficulty]
    sight = "It sees everything that you have." if level.sees_all else "Above the easy levels it scouts."
    habits = (
        f"{sight} It changes its army and defences to meet what it sees, and may put off its attack if you stay on one "
        "base."
    )
    if level.income != 1:
        habits += f" It mines {level.income:g} times as fast as you."
    if settings.game_ai_build != "randombuild":
        return f"The computer's build: {_BUILDS[settings.game_ai_build]}. {habits}"
    builds = [f"- {name}: {build}." for name, build in _BUILDS.items()]
    return "\n".join([f"The computer follows one of these builds, drawn in secret. {habits}", *builds])


def _orders() -> str:
    """Every order under its number."""
    lines: list[str] = []
    for number, action in enumerate(ACTIONS.values(), 1):
        if action.label in _HEADINGS:
            lines += ["", _HEADINGS[action.label]]
        repeats = action.verb in _VERBS and ACTIONS[LABELS[number - 2]].verb == action.verb
        lines.append(f"{number}. {action.label}: {'likewise' if repeats else _about(action)}")
    return "\n".join(["The orders, with the numbers by which you give them:", *lines])


def explain(label: str) -> str:
    return f"{label}: {_about(ACTIONS[label])}" if label in ACTIONS else ""


def _about(action: Action) -> str:
    facts = _facts(ITEMS[action.target]) if action.verb in ("TRAIN", "MORPH", "BUILD", "RESEARCH") else []
    return "; ".join([_VERBS[action.verb], *facts] if action.verb in _VERBS else facts)


def _facts(item: Item) -> list[str]:
    price = f"{item.minerals}/{item.gas}" + (f"/{item.supply}" if item.supply else "")
    source = "" if item.maker == "Probe" else f", {item.maker}"
    needs = [name for name in item.needs if name != "Pylon" or item.needs[0] == "Nexus"]
    facts = [f"{price}, {item.seconds:.0f}s{source}" + (f", needs {' and '.join(needs)}" if needs else "")]
    if item.name == "Archon":
        facts = [f"{item.seconds:.0f}s"]
    if item.speed:
        traits = " ".join(sorted(item.traits - {"Mechanical"}))
        facts.append(f"{item.health}+{item.shields}, {item.armour}, {item.speed:.2f}, {traits}")
    elif item.health:
        facts.append(f"{item.health}+{item.shields}" + ", Detector" * ("Detector" in item.traits))
    if item.ground and item.ground == item.air:
        facts.append(f"ground and air {_weapon(item.ground)}")
    else:
        facts += [f"{at} {_weapon(weapon)}" for at, weapon in (("ground", item.ground), ("air", item.air)) if weapon]
    return [*facts, _EFFECTS[item.name]] if item.name in _EFFECTS else facts


def _weapon(weapon: Weapon) -> str:
    hits = f"x{weapon.attacks}" if weapon.attacks > 1 else ""
    bonus = f" (+{weapon.bonus[1]} v {weapon.bonus[0]})" if weapon.bonus[1] else ""
    reach = "melee" if weapon.melee else f"range {weapon.range}"
    return f"{weapon.damage}{hits}{bonus} per {weapon.cooldown:.1f}s, {reach}{', splash' if weapon.splash else ''}"
