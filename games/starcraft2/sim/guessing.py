"""Bends an enemy that was built up in peace to fit what a side has seen and destroyed."""

from collections import Counter
from random import Random

from games.starcraft2.figures import MAKERS, UNITS
from games.starcraft2.sim.pieces import BASES, Party, Piece, Squad
from games.starcraft2.sim.production import FIRST_ENERGY, MAX_ENERGY
from games.starcraft2.sim.side import Side


def fit(enemy: Side, own: Side, rng: Random) -> None:
    """The pieces that `own` remembers get new tags, since the real ones count all that the enemy has made."""
    remembered = sorted(own.intel.known.values(), key=lambda known: (known[0], known[1] or 0))
    own.intel.known = {}
    own.intel.discovered.sort()
    own.intel.in_sight = Counter(dict(sorted(own.intel.in_sight.items())))
    for name, site in remembered:
        party = enemy.home if site is None else enemy.sites[site % BASES]
        places = enemy.sites if name == "Probe" else [party]
        unclaimed = (p for place in places for p in place.pieces.get(name, ()) if p.tag not in own.intel.known)
        piece = next(unclaimed, None) or _add(enemy, name, places[0])
        own.intel.known[piece.tag] = (name, site)
    _take_losses(enemy, own, rng)
    _place_armies_in_sight(enemy, own)
    enemy.lost, enemy.destroyed = own.destroyed, own.lost
    enemy.casualties.clear()
    enemy.events.clear()


def _add(enemy: Side, name: str, party: Party) -> Piece:
    piece = enemy.new(name)
    party.add(piece)
    enemy.ready[name] += 1
    enemy.supply_used += piece.item.supply
    if name in MAKERS or name in MAX_ENERGY:
        piece.energy = FIRST_ENERGY.get(name, 0)
        enemy.makers += [(piece, site) for site in enemy.sites if site is party]
    return piece


def _take_losses(enemy: Side, own: Side, rng: Random) -> None:
    """What was destroyed comes out of the army that has not been seen."""
    unseen = [piece for piece in enemy.home.every() if piece.tag not in own.intel.known]
    for piece in rng.sample(unseen, len(unseen)):
        if enemy.lost + piece.item.value <= own.destroyed:
            enemy.bury(piece, enemy.home)


def _place_armies_in_sight(enemy: Side, own: Side) -> None:
    home = enemy.home
    units = [
        piece
        for name, count in own.intel.in_sight.items()
        if name in UNITS
        for piece in [piece for piece in home.pieces.get(name, ()) if piece.tag in own.intel.known][:count]
    ]
    for x, y, supply in own.intel.forces:
        if enemy.sites[0].distance((x, y)) < own.sites[0].distance((x, y)):
            home.at = (x, y)
            continue
        squad = Squad(at=(x, y), mission="attack" if supply else "scout")
        while units and sum(piece.item.supply for piece in squad.every()) < supply:
            home.remove(units[-1])
            squad.add(units.pop())
        if not supply and (source := next((site for site in enemy.sites if "Probe" in site.pieces), None)):
            squad.add(probe := source.pieces["Probe"][0])
            source.remove(probe)
        if squad.pieces:
            enemy.squads.append(squad)
