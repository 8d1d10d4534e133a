"""Fights. Each kind of unit closes on the enemy as a line, and fires once a target is within its range."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from games.starcraft2.figures import TICKS_PER_SECOND, Item
from games.starcraft2.report import ALERT, ARMIES_MEET, army_supply, army_value, under_attack
from games.starcraft2.sim import arms
from games.starcraft2.sim.pieces import BASES, ENTRANCES, SIGHT, Party, Piece, Site, Squad
from games.starcraft2.sim.side import Side

MELEE_FRONT = 10
MELEE_PER_TARGET = 4
"""No more melee units than these can reach the enemy, and one unit."""
PULLED_PROBES = 8
SPREAD = 3
"""Fire falls on any of the first so many units of a kind."""
ALARM_TICKS = 30
SKIRMISH = 3
"""An army that is worth so many times as much as the enemy that it meets raises no alert."""
LEAST_DAMAGE = 0.5
BATTERY_SHIELDS = 50
"""Per second."""
SHIELDS_PER_ENERGY = 3
FIGHTERS, PROBES, BUILDINGS, PASSING = range(4)
"""Roles, in the order in which they are shot at. Scouts and retreating armies are passing, and do not fight."""


@dataclass(slots=True, eq=False)
class Line:
    """All of one kind in one party."""

    side: Side
    party: Party
    item: Item
    pieces: list[Piece]
    role: int
    advanced: float
    pulled: bool = False
    """Of Probes: they have left their work to fight."""


@dataclass(slots=True)
class Volley:
    line: Line
    matchup: arms.Matchup
    target: Line
    shots: int


def meetings(first: Side, second: Side) -> list[tuple[list[Party], list[Party]]]:
    """The groups of parties that are in sight of each other."""
    found: list[tuple[list[Party], list[Party]]] = []
    if not _in_contact(first, second) and not _in_contact(second, first):
        return found
    others = second.parties()
    for party in first.parties():
        if near := _in_sight(party, others):
            own = [party]
            for joined in [group for group in found if any(other in group[1] for other in near)]:
                found.remove(joined)
                own += joined[0]
                near += [other for other in joined[1] if other not in near]
            found.append((own, near))
    return found


def _in_contact(side: Side, enemy: Side) -> bool:
    """The two homes are far apart, so only a squad that is out can meet anything."""
    return len(side.squads) > 1 and any(_in_sight(squad, enemy.parties()) for squad in side.squads[1:])


def _in_sight(party: Party, others: list[Party]) -> list[Party]:
    x = party.at[0]
    return [other for other in others if -SIGHT <= other.at[0] - x <= SIGHT and party.distance(other.at) <= SIGHT]


def fight(sides: Sequence[Side], parties: Sequence[list[Party]], rng: Random) -> None:
    """One tick of one meeting. Both sides aim before either is hit."""
    lines = [_lines(side, own) for side, own in zip(sides, parties, strict=True)]
    seen = [_visible(lines[0], lines[1]), _visible(lines[1], lines[0])]
    for index, side in enumerate(sides):
        _remember(side, seen[index])
        _raise_alarm(side, parties[index], lines[1 - index])
    rooms = [_defend(parties[index], lines[index], seen[index]) for index in (1, 0)]
    volleys = [volley for index in (0, 1) for volley in _volleys(lines[index], seen[index], rooms[index])]
    for volley in volleys:
        _land(volley, rng)
        if volley.line not in seen[volley.target.side.index]:
            _sense_cloaked(volley.target.side)
    for own in lines if volleys else ():
        _recharge(own)


def _lines(side: Side, parties: list[Party]) -> list[Line]:
    lines = []
    for party in parties:
        if party.fought_at < side.now - 1:
            party.advanced = {}
        party.fought_at = side.now
        passing = isinstance(party, Squad) and party.mission in ("scout", "retreat")
        for name, pieces in party.pieces.items():
            item = pieces[0].item
            role = PASSING if passing else FIGHTERS if item.armed else PROBES if item.speed else BUILDINGS
            lines.append(Line(side, party, item, pieces, role, party.advanced.get(name, 0)))
    return lines


def _working(line: Line) -> list[Piece]:
    if line.item.speed:
        return line.pieces
    return [piece for piece in line.pieces if piece.finished and line.side.ready["Pylon"]]


def _visible(own: list[Line], enemy: list[Line]) -> list[Line]:
    plain = [line for line in enemy if "Cloaked" not in line.item.traits]
    detects = len(plain) < len(enemy) and any("Detector" in line.item.traits and _working(line) for line in own)
    return enemy if detects else plain


def _remember(side: Side, seen: list[Line]) -> None:
    second = int(side.now / TICKS_PER_SECOND)
    armies: dict[Party, dict[str, int]] = {}
    for line in seen:
        party, name = line.party, line.item.name
        site = party.index if isinstance(party, Site) and name != "Probe" else None
        side.intel.see([piece.tag for piece in line.pieces], name, site, second)
        if isinstance(party, Squad):
            armies.setdefault(party, {})[name] = len(line.pieces)
    side.intel.forces += [[round(p.at[0]), round(p.at[1]), army_supply(units)] for p, units in armies.items()]
    side.events += side.intel.alerts(side.is_attacking())


def _on_foot(line: Line) -> bool:
    return line.role == FIGHTERS and line.item.speed > 0 and "Flying" not in line.item.traits


def _worth(lines: Iterable[Line]) -> int:
    return sum(line.item.value * len(line.pieces) for line in lines)


def _defend(parties: list[Party], own: list[Line], enemies: list[Line]) -> list[int] | None:
    """Return the places for melee and ranged attackers, if an entrance is held.

    One that falls stays open until the attackers leave. Probes then fight, if the defenders are the weaker.
    """
    site = next((party for party in parties if isinstance(party, Site)), None)
    if not site or not (attack := _worth(filter(_on_foot, enemies))):
        return None
    entrance, now = ENTRANCES.get(site.index % BASES), own[0].side.now
    if entrance and site.breached_at < now - 1 and attack < entrance.overrun * _worth(filter(_on_foot, own)):
        return [entrance.melee, entrance.ranged]
    site.breached_at = now
    if attack > _worth(line for line in own if line.role == FIGHTERS):
        for line in own:
            line.pulled = line.role == PROBES and line.item.name == "Probe"
    return None


def _volleys(own: list[Line], enemies: list[Line], room: list[int] | None) -> list[Volley]:
    """Lines that are out of range step forward instead. At an entrance the dearest units get the places."""
    volleys: list[Volley] = []
    by_role = sorted(enemies, key=lambda line: line.role)
    for line in sorted(
        (line for line in own if line.role == FIGHTERS or line.pulled), key=lambda line: -line.item.value
    ):
        if not (aim := _aim(line, by_role)):
            continue
        target, matchup, short = aim
        side, party, melee = line.side, line.party, matchup.weapon.melee
        if isinstance(party, Squad) and target.role != PASSING:
            party.held_until = side.now + 1
        if short > 0:
            pace = arms.speed(line.item.name, side.upgrades) / TICKS_PER_SECOND
            party.advanced[line.item.name] = line.advanced + min(short, pace)
            continue
        pieces = _working(line)[: PULLED_PROBES if line.pulled else MELEE_FRONT if melee else None]
        if room and _on_foot(line):
            pieces = pieces[: room[not melee]]
            room[not melee] -= len(pieces)
        if isinstance(party, Site):
            party.rates_until = 0
        volleys += _surround(line, pieces, by_role) if melee else [_volley(line, pieces, target, matchup)]
    return [volley for volley in volleys if volley.shots]


def _surround(line: Line, pieces: list[Piece], by_role: list[Line]) -> Iterator[Volley]:
    """Melee units that find no place around one kind of target turn on the next. They chase nobody past Probes."""
    while pieces and (aim := _aim(line, by_role)) and not aim[2]:
        if aim[1].kited and (nearer := _aim(line, [other for other in by_role if other.pulled])) and not nearer[2]:
            aim = nearer
        target, matchup, _ = aim
        places = MELEE_PER_TARGET * len(target.pieces) if target.item.speed else MELEE_FRONT
        yield _volley(line, pieces[:places], target, matchup)
        pieces, by_role = pieces[places:], [other for other in by_role if other is not target]


def _aim(line: Line, by_role: list[Line]) -> tuple[Line, arms.Matchup, float] | None:
    """The target, and how far out of range it is. Within the first role that can be hit, the nearest comes first."""
    best: tuple[Line, arms.Matchup, float] | None = None
    item, upgrades = line.item, line.side.upgrades
    for enemy in by_role:
        if best and enemy.role > best[0].role:
            break
        if not (matchup := arms.matchup(item, upgrades, enemy.item, enemy.side.upgrades)):
            continue
        if enemy.role == PASSING and matchup.weapon.melee and enemy.item.speed > arms.speed(item.name, upgrades):
            continue
        short = SIGHT - line.advanced - enemy.advanced - matchup.weapon.range
        if short < 1e-6:
            short = 0
        elif not item.speed:
            continue
        if not best or (-short, matchup.gain) > (-best[2], best[1].gain):
            best = enemy, matchup, short
    return best


def _volley(line: Line, pieces: list[Piece], target: Line, matchup: arms.Matchup) -> Volley:
    now, reload, shots = line.side.now, matchup.weapon.cooldown * TICKS_PER_SECOND, 0
    for piece in pieces:
        if piece.busy_until < now:
            piece.busy_until = now
        while piece.busy_until < now + 1:
            piece.busy_until += reload
            shots += 1
    return Volley(line, matchup, target, shots)


def _land(volley: Volley, rng: Random) -> None:
    line, target = volley.line, volley.target
    weapon, hit, armour, share, *_ = volley.matchup
    item, victims = target.item, target.pieces
    splash, spread = (weapon.splash, SPREAD) if item.speed else (0, 1)
    target.party.hurt = True
    for _ in range(volley.shots):
        if not victims:
            return
        first = int(rng.random() * min(spread, len(victims)))
        for place, victim in enumerate(victims[first : first + 1 + splash]):
            for _ in range(weapon.attacks):
                strike(victim, hit, armour, share / 2 if place else share)
            if victim.health <= 0:
                target.side.bury(victim, target.party)
                line.side.destroyed += item.value
                line.side.kills[item.name] += 1
                line.side.intel.known.pop(victim.tag, None)


def strike(victim: Piece, hit: float, armour: tuple[int, int], share: float = 1) -> None:
    """Shields take a hit first, and what they cannot hold goes on to the body."""
    if victim.shields > 0:
        victim.shields -= max(hit - armour[0], LEAST_DAMAGE) * share
        if victim.shields >= 0:
            return
        hit, victim.shields = -victim.shields / share, 0
    victim.health -= max(hit - armour[1], LEAST_DAMAGE) * share


def _recharge(lines: list[Line]) -> None:
    """Each battery serves the defender that lacks the most shields, be it a fighter, a cannon or a Probe."""
    for battery in [piece for line in lines if line.item.name == "ShieldBattery" for piece in _working(line)]:
        defenders = (piece for line in lines if line.role <= PROBES for piece in line.pieces if piece.finished)
        if worst := max(defenders, key=lambda piece: piece.item.shields - piece.shields, default=None):
            most = min(BATTERY_SHIELDS / TICKS_PER_SECOND, battery.energy * SHIELDS_PER_ENERGY)
            given = min(worst.item.shields - worst.shields, most)
            worst.shields += given
            battery.energy -= given / SHIELDS_PER_ENERGY


def _sense_cloaked(side: Side) -> None:
    if not side.intel.cloaked:
        side.intel.cloaked = True
        side.events.append(f"{ALERT}something cloaked is attacking.")


def _raise_alarm(side: Side, parties: list[Party], enemies: list[Line]) -> None:
    fighters = [line for line in enemies if line.role == FIGHTERS]
    for party in parties if fighters else ():
        if isinstance(party, Site):
            if side.now - party.attacked_at > ALARM_TICKS and party in side.built_up():
                side.events.append(under_attack(side.built_up().index(party) + 1))
            party.attacked_at = side.attacked_at = side.met_army_at = side.now
        elif isinstance(party, Squad) and party.mission == "attack":
            if SKIRMISH * _worth(fighters) < sum(army_value(other.counts()) for other in parties):
                continue
            if side.now - side.met_army_at > ALARM_TICKS:
                side.events.append(ARMIES_MEET)
            side.met_army_at = side.now
