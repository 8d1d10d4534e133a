"""The simulator's rules, one at a time."""

from collections import Counter
from random import Random

import pytest

from games.starcraft2.actions import ACTIONS, LABELS, ORDER_FOR
from games.starcraft2.figures import ITEMS, STRUCTURES, UPGRADES
from games.starcraft2.settings import StarCraftSettings
from games.starcraft2.sim import fights
from games.starcraft2.sim.pieces import Squad
from games.starcraft2.sim.simulator import Simulator

MINUTE = 84
EVERY_BUILDING = [name for name in STRUCTURES if name not in ("Nexus", "Assimilator")]


def staged(*names, bank=0, seed=0):
    world = Simulator(StarCraftSettings(players=2), seed, lambda purpose: Random(seed))
    grant(world.sides[0], names)
    world.sides[0].minerals = world.sides[0].gas = bank
    return world


def grant(side, names, party=None):
    for name in names:
        side.ready[name] += 1
        if name in UPGRADES:
            side.upgrades += (name,)
            continue
        piece, main = side.new(name), side.sites[0]
        side.supply_used += piece.item.supply
        (party or (main if name in STRUCTURES or name == "Probe" else side.home)).add(piece)
        if name in STRUCTURES:
            piece.energy = 100
            side.makers.append((piece, main))


def order(world, label, side=0):
    refused = world.order(side, ACTIONS[label])
    return refused and refused.reason


def run(world, ticks):
    return [event for _ in range(ticks) for event in world.tick()]


def ticks_until(world, condition):
    return next(ticks for ticks in range(1, 1000) if world.tick() is not None and condition())


def clash(first, second, seed=0):
    """What is left of two armies that meet in mid-map. Names may include upgrades."""
    world = staged(seed=seed)
    for side, names, x in zip(world.sides, (first, second), (75, 85), strict=True):
        side.squads.append(squad := Squad(at=(x, 80), mission="attack", held_until=MINUTE))
        grant(side, names, squad)
    squads = [side.squads[1] for side in world.sides]
    for _ in range(MINUTE):
        world.tick()
        if not all(squad.pieces for squad in squads):
            break
    return [squad.counts() for squad in squads]


def health_left(name, attackers, ticks):
    world = staged()
    for side, names, x in zip(world.sides, ([name], attackers), (75, 85), strict=True):
        side.squads.append(squad := Squad(at=(x, 80), mission="attack"))
        grant(side, names, squad)
    piece = world.sides[0].squads[1].pieces[name][0]
    run(world, ticks)
    return piece.health + piece.shields


@pytest.mark.parametrize("name", [name for name in ITEMS if name != "Archon"])
def test_everything_costs_its_price_and_takes_its_time(name):
    item = ITEMS[name]
    world = staged(*EVERY_BUILDING, *(need for need in item.needs if need in UPGRADES), bank=1000)
    side = world.sides[0]
    before = side.ready[name]
    assert order(world, ORDER_FOR[name]) is None
    assert (side.minerals, side.gas, side.supply_used) == (1000 - item.minerals, 1000 - item.gas, 12 + item.supply)
    assert ticks_until(world, lambda: side.ready[name] > before) == item.ticks


def test_mining_saturates():
    def per_minute(probes, *more):
        world = staged(*["Probe"] * (probes - 12), *more)
        run(world, 10)
        return world.report(0)["income"]

    assert [per_minute(probes)[0] for probes in (12, 16, 24, 40)] == [684, 912, 1112, 1112]
    assert per_minute(22, "Assimilator", "Assimilator") == [912, 324]


def test_a_base_runs_dry_and_its_probes_move_on():
    world = staged(*["Probe"] * 4, bank=400)
    side = world.sides[0]
    run(world, 9 * MINUTE)
    assert world.report(0)["bases"][0]["jobs"] == 8
    run(world, 7 * MINUTE)
    assert side.collected == pytest.approx(10_800)
    order(world, "BUILD NEXUS")
    run(world, 2 * MINUTE)
    assert [base["probes"] for base in world.report(0)["bases"]] == [0, 16]


def test_chrono_boost_gains_ten_seconds_and_the_report_foresees_it():
    world = staged("Pylon", "CyberneticsCore", bank=100)
    order(world, "RESEARCH WARPGATERESEARCH")
    assert order(world, "CHRONOBOOST CYBERNETICSCORE") is None
    assert order(world, "CHRONOBOOST CYBERNETICSCORE") == "no Nexus has 50 energy"
    assert world.report(0)["making"] == {"WarpGateResearch": [90]}
    assert ticks_until(world, lambda: world.sides[0].upgrades) == 140 - 14


def test_a_building_queues_five_and_makes_them_in_turn():
    world = staged("Pylon", bank=1000)
    assert [order(world, "TRAIN PROBE") for _ in range(6)] == [None] * 5 + ["every Nexus is busy"]
    assert world.report(0)["making"] == {"Probe": [12, 24, 36, 49, 61]}


def test_warp_gates_deliver_at_once_then_recharge_and_follow_a_prism():
    world = staged("Pylon", "Pylon", "Gateway", "WarpGateResearch", "Zealot", "WarpPrism", bank=1000)
    side = world.sides[0]
    run(world, 11)
    order(world, "MULTI-ATTACK")
    assert [order(world, "TRAIN ZEALOT") for _ in range(2)] == [None, "every Gateway is busy"]
    run(world, 5)
    assert side.squads[1].counts() == {"Zealot": 2, "WarpPrism": 1}
    assert world.report(0)["recharging"] == [round((11 + 28) / 1.4)]
    assert ticks_until(world, lambda: side.has_free(ITEMS["Zealot"])) == 28 - 5


def test_two_templar_make_an_archon():
    world = staged("HighTemplar", "DarkTemplar")
    assert order(world, "MORPH ARCHON") is None
    run(world, 12)
    assert (world.sides[0].home.counts(), world.sides[0].supply_used) == ({"Archon": 1}, 16)


def test_a_hit_takes_shields_first_and_armour_off_the_rest():
    zealot = staged().sides[0].new("Zealot")
    fights.strike(zealot, 45, (2, 1))
    assert (zealot.shields, zealot.health) == (7, 100)
    fights.strike(zealot, 45, (2, 1))
    assert (zealot.shields, zealot.health) == (0, 100 - (45 - 2 - 7 - 1))
    fights.strike(zealot, 1, (2, 3))
    assert zealot.health == 64.5


def test_bonuses_count_only_against_their_kind():
    assert 160 - health_left("Stalker", ["Immortal"], 3) == 50
    assert 140 - health_left("Adept", ["Immortal"], 3) == 20


def test_longer_range_fires_first():
    assert health_left("Zealot", ["Colossus"], 3) < 150
    assert health_left("Colossus", ["Zealot"], 3) == 350


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        (["VoidRay"], ["Zealot", "Immortal"]),
        (["Phoenix"] * 4, ["Colossus"]),
        (["DarkTemplar"], ["Stalker"] * 4),
        (["Stalker"] * 4 + ["Observer"], ["DarkTemplar"]),
        (["Immortal"] * 3, ["Stalker"] * 6),
        (["Zealot"] * 8 + ["ProtossGroundWeaponsLevel1", "ProtossGroundWeaponsLevel2"], ["Zealot"] * 8),
        (["Zealot"] * 8 + ["ProtossGroundArmorsLevel1", "ProtossShieldsLevel1"], ["Zealot"] * 8),
        (["Stalker"] * 8 + ["BlinkTech"], ["Stalker"] * 8),
        (["Adept"] * 8 + ["AdeptPiercingAttack"], ["Adept"] * 8),
        (["Colossus"] * 2 + ["Zealot"] * 6, ["Zealot"] * 15),
    ],
)
def test_the_better_suited_army_wins_from_either_side(winner, loser):
    assert [bool(left) for left in (*clash(winner, loser), *clash(loser, winner))] == [True, False, False, True]


@pytest.mark.parametrize("name", ["Stalker", "Carrier", "VoidRay", "Archon", "Tempest", "Sentry"])
@pytest.mark.parametrize("other", ["Stalker", "Carrier", "VoidRay", "Mothership"])
def test_units_that_can_hit_each_other_never_stall(name, other):
    assert not all(clash([name] * 3, [other] * 3))


def test_a_cannon_needs_a_pylon_and_detects():
    def raid(*defences):
        world = staged(*defences)
        grant(world.sides[1], ["DarkTemplar"])
        order(world, "MULTI-ATTACK", side=1)
        run(world, MINUTE)
        return world.sides[1].ready["DarkTemplar"], world.report(0)["enemy"]["cloaked"]

    assert raid("PhotonCannon", "PhotonCannon", "Pylon") == (0, False)
    assert raid("PhotonCannon", "PhotonCannon") == (1, True)


def assault(attackers, defenders, site=0, ticks=MINUTE):
    """The defender's side after an attack on its main, its natural or, as site 2, a base with no entrance."""
    world = staged("Pylon")
    side, enemy = world.sides
    base = side.sites[site]
    if site:
        base.pieces, side.sites[0].pieces = side.sites[0].pieces, {}
    side.home.at = base.at
    grant(side, [name for name in defenders if name in STRUCTURES], base)
    grant(side, [name for name in defenders if name not in STRUCTURES])
    enemy.squads.append(squad := Squad(at=(base.at[0] + 13, base.at[1]), mission="attack", held_until=ticks))
    grant(enemy, attackers, squad)
    run(world, ticks)
    return side


def test_the_ramp_is_easier_to_hold_than_the_natural_and_that_than_open_ground():
    lost = [assault(["Zealot"] * 9, ["Zealot"] * 5, site, ticks=18).lost for site in (0, 1, 2)]
    assert lost[0] < lost[1] < lost[2]


def test_fliers_ignore_the_ramp():
    assert len({assault(["VoidRay"] * 10, ["Stalker"] * 12, site, ticks=12).lost for site in (0, 2)}) == 1


def test_probes_beat_off_a_lone_zealot_and_stop_mining_for_it():
    side = assault(["Zealot"], [])
    assert (side.destroyed, side.ready["Probe"] >= 9) == (100, True)
    assert assault(["Zealot"], [], ticks=12).collected < assault(["Zealot"], ["VoidRay"], ticks=12).collected


def test_a_battery_saves_the_defenders_that_would_have_died():
    left = [assault(["Stalker"] * 3, ["Stalker"] * 3 + more, 2).ready["Stalker"] for more in ([], ["ShieldBattery"])]
    assert left[0] < left[1]


def test_a_zealot_cannot_catch_a_scouting_probe_but_a_stalker_can():
    def survives(guard):
        world = staged()
        grant(world.sides[1], [guard] * 2)
        order(world, "SCOUTING PROBE")
        run(world, 2 * MINUTE)
        return world.sides[0].ready["Probe"] == 12

    assert (survives("Zealot"), survives("Stalker")) == (True, False)


def test_a_hopeless_side_is_beaten_only_once_it_is_attacked():
    world = staged()
    grant(world.sides[1], ["Stalker"] * 10)
    world.sides[1].spent = 1750
    run(world, MINUTE)
    assert not world.defeated
    order(world, "MULTI-ATTACK", side=1)
    ticks_until(world, lambda: world.defeated)
    assert (world.defeated, world.sides[0].ready["Nexus"]) == ([0], 1)


def test_armies_take_time_and_can_be_recalled():
    world = staged("Zealot")
    side = world.sides[0]
    run(world, 5 * MINUTE)
    assert side.home.counts() == {"Zealot": 1}
    order(world, "MULTI-ATTACK")
    assert 50 < ticks_until(world, lambda: side.intel.in_sight) / 1.4 < 55
    order(world, "MULTI-RETREAT")
    run(world, MINUTE)
    assert (side.home.counts(), len(side.squads)) == ({"Zealot": 1}, 1)


def test_only_what_a_scout_saw_is_known():
    world = staged()
    grant(world.sides[1], ["Pylon", "Stargate", "DarkTemplar"])
    run(world, MINUTE)
    assert not any(world.report(0)["enemy"][part] for part in ("structures", "units", "base_seen_at"))
    order(world, "SCOUTING PROBE")
    run(world, MINUTE)
    grant(world.sides[1], ["DarkShrine"])
    run(world, MINUTE)
    enemy = world.report(0)["enemy"]
    assert (enemy["structures"], enemy["units"]) == ({"Pylon": 1, "Nexus": 1, "Stargate": 1}, {"Probe": 12})


def test_random_orders_keep_the_books_straight():
    for seed in range(3):
        world, rng = staged(*EVERY_BUILDING, bank=5000, seed=seed), Random(seed)
        grant(world.sides[1], [*EVERY_BUILDING, "Pylon", "Pylon"])
        for tick in range(8 * MINUTE):
            for side in world.sides:
                side.minerals, side.gas = side.minerals + 20, side.gas + 15
                world.order(side.index, ACTIONS[rng.choice(LABELS)])
            world.tick()
            for side in world.sides if tick % 20 == 0 else ():
                pieces = [piece for party in side.parties() for piece in party.every()]
                jobs = [job.item for job in (*side.arriving, *(job for piece in pieces for job in piece.queue))]
                assert +side.ready == Counter([*side.upgrades, *(p.item.name for p in pieces if p.finished)])
                assert +side.making == Counter(
                    item.name for item in (*jobs, *(p.item for p in pieces if not p.finished))
                )
                assert side.supply_used == sum(item.supply for item in (*jobs, *(piece.item for piece in pieces)))
                assert min(side.minerals, side.gas, *(piece.health for piece in pieces)) >= 0
        assert all(side.lost for side in world.sides)
