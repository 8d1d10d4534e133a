"""Where armies and scouts go. They follow a fixed tour, so that a route never betrays what the fog hides."""

import itertools

from games.starcraft2.figures import TICKS_PER_SECOND
from games.starcraft2.sim import arms
from games.starcraft2.sim.pieces import BASES, SIGHT, SITES, TOUR, Point, Squad
from games.starcraft2.sim.side import Side

SCOUTED_BASES = 3
BREAK_OFF_TICKS = 4
"""How long an army that is ordered out of a fight stays under fire."""
SHIELD_DELAY = 10
SHIELD_RATE = 2.8 / TICKS_PER_SECOND


def attack(side: Side) -> None:
    home = side.home
    squad = Squad(at=home.at, mission="attack")
    squad.advanced, squad.fought_at, squad.held_until = dict(home.advanced), home.fought_at, home.held_until
    squad.absorb(home)
    side.squads.append(squad)


def retreat(side: Side) -> None:
    for squad in side.squads:
        if squad.mission == "attack":
            squad.mission = "retreat"
            if squad.held_until > side.now:
                squad.held_until = side.now + BREAK_OFF_TICKS


def scout(side: Side, name: str) -> None:
    source = next(party for party in (side.home, *side.sites) if name in party.pieces)
    piece, squad = source.pieces[name][-1], Squad(at=source.at, mission="scout")
    source.remove(piece)
    squad.add(piece)
    side.squads.append(squad)


def march(side: Side) -> None:
    if len(side.squads) == 1 and side.home.at == _goal(side, side.home):
        return
    for squad in side.squads:
        if squad.held_until < side.now and _step(side, squad, _goal(side, squad)):
            _arrive(side, squad)
    attackers = [squad for squad in side.squads if squad.mission == "attack" and squad.pieces]
    for ahead, behind in itertools.pairwise(attackers):
        if ahead.pieces and behind.distance(ahead.at) <= SIGHT / 2:
            ahead.absorb(behind)
    disband(side)


def disband(side: Side) -> None:
    side.squads = [squad for squad in side.squads if squad.pieces or squad is side.home]


def _homeward(squad: Squad) -> bool:
    return squad.mission == "retreat" or (squad.mission == "scout" and squad.stop >= SCOUTED_BASES)


def _goal(side: Side, squad: Squad) -> Point:
    if squad is side.home:
        if side.attacked_at < side.now - 2:
            return side.front().at
        return next(site for site in side.sites if site.attacked_at >= side.now - 2).at
    if _homeward(squad):
        return side.home.at
    return SITES[(1 - side.index) * BASES + TOUR[squad.stop % len(TOUR)]]


def _step(side: Side, squad: Squad, goal: Point) -> bool:
    """Move at the pace of the slowest unit. Return whether the squad is there."""
    if squad.at != goal:
        distance = squad.distance(goal)
        pace = min((arms.speed(name, side.upgrades) for name in squad.pieces), default=distance * 2) / TICKS_PER_SECOND
        (x, y), share = squad.at, pace / distance
        squad.at = goal if share >= 1 else (x + (goal[0] - x) * share, y + (goal[1] - y) * share)
    return squad.at == goal


def _arrive(side: Side, squad: Squad) -> None:
    if _homeward(squad) and "Probe" in squad.pieces:
        side.front().add(squad.pieces.pop("Probe")[0])
    elif _homeward(squad):
        side.home.absorb(squad)
    elif squad is not side.home:
        squad.stop += 1


def restore_shields(side: Side, ticks: int) -> None:
    for party in side.parties():
        if party.hurt and side.now - party.fought_at > SHIELD_DELAY:
            drained = [piece for piece in party.every() if piece.finished and piece.shields < piece.item.shields]
            party.hurt = bool(drained)
            for piece in drained:
                piece.shields = min(piece.shields + SHIELD_RATE * ticks, piece.item.shields)
