"""Construction, queues, warp-ins, research and chrono boost."""

from games.starcraft2.figures import CHRONO_ENERGY, ITEMS, MAKERS, TEMPLAR, TICKS_PER_SECOND, UPGRADES, Item
from games.starcraft2.sim import mining
from games.starcraft2.sim.pieces import Job, Piece, Site
from games.starcraft2.sim.side import Side

BOOST_TICKS = 28
BOOST_RATE = 1.5
ENERGY_RATE = 0.7875 / TICKS_PER_SECOND
MAX_ENERGY = {"Nexus": 200, "ShieldBattery": 100}
FIRST_ENERGY = {"Nexus": CHRONO_ENERGY, "ShieldBattery": 100}
GATE_MORPH_TICKS = 10
WARP_IN_TICKS = 5
WARP_COOLDOWNS = {"Zealot": 28, "Adept": 28, "Stalker": 32, "Sentry": 32, "HighTemplar": 45, "DarkTemplar": 45}
BUILDER_TICKS = 8
"""What a Probe loses by placing a structure in its own base."""
FOUNDATION = 0.1
"""The share of its hit points and shields that a structure starts with."""


def build(side: Side, item: Item, site: Site) -> None:
    """Construction starts at once, as if the Probe had gone ahead; it then misses the time of both journeys."""
    source = min((own for own in side.sites if "Probe" in own.pieces), key=lambda own: own.distance(site.at))
    builder = min(source.pieces["Probe"], key=lambda probe: probe.busy_until)
    builder.busy_until = side.now + BUILDER_TICKS + 2 * mining.walk(source, site)
    source.rates_until = 0
    piece = side.new(item.name)
    piece.finished = False
    piece.health, piece.shields = item.health * FOUNDATION, item.shields * FOUNDATION
    site.add(piece)
    side.rising.append((Job(item, item.ticks), piece))
    _book(side, item)


def enqueue(side: Side, item: Item, maker: Piece) -> None:
    if maker.warp_gate:
        maker.cooldown = WARP_COOLDOWNS[item.name]
        side.arriving.append(Job(item, WARP_IN_TICKS))
    else:
        maker.queue.append(Job(item, item.ticks))
    _book(side, item)


def merge_archon(side: Side) -> None:
    for templar in [piece for name in TEMPLAR for piece in side.home.pieces.get(name, ())][:2]:
        side.home.remove(templar)
        side.ready[templar.item.name] -= 1
    side.making["Archon"] += 1
    side.arriving.append(Job(ITEMS["Archon"], ITEMS["Archon"].ticks))


def boost(side: Side, structure: str) -> None:
    max(side.finished("Nexus"), key=lambda nexus: nexus.energy).energy -= CHRONO_ENERGY
    busiest = max(side.unboosted(structure), key=lambda piece: sum(job.ticks for job in piece.queue))
    busiest.boosted_until = side.now + BOOST_TICKS


def _book(side: Side, item: Item) -> None:
    side.pay(item)
    side.supply_used += item.supply
    side.making[item.name] += 1


def work(side: Side) -> None:
    """One tick of everything that is being made."""
    powered, warping = side.ready["Pylon"], side.ready["WarpGateResearch"]
    for piece, site in side.makers:
        name = piece.item.name
        if name in MAX_ENERGY and piece.energy < MAX_ENERGY[name]:
            piece.energy += ENERGY_RATE
        if piece.cooldown:
            piece.cooldown -= 1
        elif piece.queue and (powered or name == "Nexus"):
            piece.queue[0].ticks -= BOOST_RATE if side.now <= piece.boosted_until else 1
            if piece.queue[0].ticks <= 0:
                _deliver(side, piece.queue.pop(0).item, site)
        elif warping and name == "Gateway" and not piece.warp_gate and not piece.queue:
            piece.warp_gate, piece.cooldown = True, GATE_MORPH_TICKS
    for job in side.arriving[:]:
        job.ticks -= 1
        if job.ticks <= 0:
            side.arriving.remove(job)
            _deliver(side, job.item, None)
    for job, piece in side.rising[:]:
        _raise(side, job, piece)


def _raise(side: Side, job: Job, piece: Piece) -> None:
    item = job.item
    job.ticks -= 1
    piece.health += item.health * (1 - FOUNDATION) / item.ticks
    piece.shields += item.shields * (1 - FOUNDATION) / item.ticks
    if job.ticks <= 0:
        piece.finished = True
        piece.health, piece.shields = min(piece.health, item.health), min(piece.shields, item.shields)
        side.rising.remove((job, piece))
        site = next(site for site in side.sites if piece in site.pieces.get(item.name, ()))
        site.rates_until = 0
        _count(side, item)
        if item.name in MAKERS or item.name in MAX_ENERGY:
            piece.energy = FIRST_ENERGY.get(item.name, 0)
            side.makers.append((piece, site))


def _deliver(side: Side, item: Item, site: Site | None) -> None:
    _count(side, item)
    if item.name in UPGRADES:
        side.upgrades += (item.name,)
    elif site and item.name == "Probe":
        site.add(side.new("Probe"))
    else:
        warped = site is None and item.name in WARP_COOLDOWNS
        prisms = [squad for squad in side.squads if squad.mission == "attack" and "WarpPrism" in squad.pieces]
        (prisms[0] if warped and prisms else side.home).add(side.new(item.name))


def _count(side: Side, item: Item) -> None:
    side.making[item.name] -= 1
    side.ready[item.name] += 1
    if item.name in UPGRADES or (item.maker == "Probe" and item.name not in ("Pylon", "Assimilator")):
        side.events.append(f"{item.name} finished.")
