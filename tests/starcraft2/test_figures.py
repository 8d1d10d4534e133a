"""Our table against the recorded game data, and the simulator against a professional opening."""

import csv
from pathlib import Path

import pytest

from benchmarks.starcraft2.calibration import opening
from games.starcraft2.actions import LABELS
from games.starcraft2.figures import ITEMS, LOOPS_PER_TICK, STRUCTURES, UNITS, UPGRADES

RECORDED = Path(__file__).parents[3] / "shared" / "data" / "starcraft2"
recorded_only = pytest.mark.skipif(not RECORDED.exists(), reason="The recorded game data is not here.")


def rows(name):
    return {row["name"]: row for row in csv.DictReader((RECORDED / name).read_text(encoding="utf-8").splitlines())}


def test_the_actions_keep_their_published_numbers():
    assert len(LABELS) == 72
    assert {number: LABELS[number] for number in (0, 17, 18, 19, 33, 34, 43, 52, 59, 60, 64, 66, 71)} == {
        0: "TRAIN PROBE",
        17: "TRAIN DISRUPTOR",
        18: "MORPH ARCHON",
        19: "BUILD PYLON",
        33: "BUILD SHIELDBATTERY",
        34: "RESEARCH WARPGATERESEARCH",
        43: "RESEARCH CHARGE",
        52: "RESEARCH PROTOSSSHIELDSLEVEL3",
        59: "RESEARCH TEMPESTGROUNDATTACKUPGRADE",
        60: "SCOUTING PROBE",
        64: "MULTI-ATTACK",
        66: "CHRONOBOOST NEXUS",
        71: "EMPTY ACTION",
    }


@pytest.mark.parametrize(
    ("name", "figures"), [("Stalker", (125, 50, 30)), ("Nexus", (400, 0, 71)), ("WarpGateResearch", (50, 50, 100))]
)
def test_well_known_costs_and_times(name, figures):
    assert (ITEMS[name].minerals, ITEMS[name].gas, round(ITEMS[name].seconds)) == figures


@recorded_only
def test_units_and_structures_agree_with_the_recording():
    table = rows("units.csv")
    for name, item in (UNITS | STRUCTURES).items():
        row = table[name]
        ours = (item.supply, item.provides, item.health, item.shields, item.armour, item.speed)
        columns = ("supply", "supply_provided", "hit_points", "shields", "armor", "speed_per_s")
        assert ours == tuple(float(row[column]) for column in columns), name
        attributes = set(row["attributes"].split("|")) - {"Psionic", "Heroic"}
        assert item.traits - {"Flying", "Cloaked", "Detector", "Tall"} == attributes, name
        if name != "Archon":
            assert (item.minerals, item.gas) == (int(row["order_minerals"]), int(row["order_gas"])), name
            assert abs(item.ticks * LOOPS_PER_TICK - float(row["build_loops"])) <= LOOPS_PER_TICK / 2, name
            assert item.maker == row["made_by"].split("|")[0], name
            assert {*item.needs} - {"Pylon"} == {row["tech_requirement"], row["required_building"]} - {"", "Pylon"}, (
                name
            )
        for kind, weapon in (("ground", item.ground), ("air", item.air)):
            if weapon is None or weapon.estimated:
                assert not row[f"{kind}_damage"], name
                continue
            theirs = tuple(float(row[f"{kind}_{part}"]) for part in ("damage", "attacks", "cooldown_s", "range"))
            assert (weapon.damage, weapon.attacks, weapon.cooldown, weapon.range) == theirs, name
            assert row[f"{kind}_bonus"] == ("{}:{}".format(*weapon.bonus) if weapon.bonus[1] else ""), name


@recorded_only
def test_upgrades_agree_with_the_recording():
    table = rows("upgrades.csv")
    for name, item in UPGRADES.items():
        row = table[name]
        assert (item.minerals, item.gas, item.maker) == (int(row["minerals"]), int(row["gas"]), row["researched_at"])
        assert abs(item.ticks * LOOPS_PER_TICK - int(row["research_loops"])) <= LOOPS_PER_TICK / 2, name
        assert set(item.needs) == {row["required_building"], row["required_upgrade"]} - {""}, name


def test_a_gateway_expand_hits_a_professionals_timings():
    for name, ours, theirs in opening():
        assert ours == pytest.approx(theirs, rel=0.1), name
