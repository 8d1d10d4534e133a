"""What to do when there is nothing to guess: answer a fireball or a jump, punish an opening, or block."""

import math

from games.streetfight3 import frame_data as data
from games.streetfight3.bots.position import Position
from games.streetfight3.bout import frames_to_arrive, is_live
from games.streetfight3.engine import STEP
from games.streetfight3.frame_data import ATTACKS, Attack
from games.streetfight3.moves import MOVES, Plan

BLOCK: Plan = ("Block Low",)
WALK: Plan = ("Move Closer",)
JUMP_IN: Plan = ("Jump Closer", "High Kick")
LEAP: Plan = JUMP_IN[:1]
"""From too far off for a kick, so that the fighter can block on landing."""
FAR = 185
"""Beyond this distance a jumping kick falls short."""
OPEN = ("attacking", "hit", "staggered", "parrying high", "parrying low")
"""The states in which a busy fighter can be hit."""

_STRIKES = sorted(
    (
        (move, move.attack)
        for move in MOVES.values()
        if move.attack and move.attack.reach and move.attack.kind != "throw"
    ),
    key=lambda pair: -pair[1].damage,
)
_POKING_RANGE = data.CROUCHING["HK"].reach
_TIME_TO_JUMP = (15, 36)
"""A jump forward clears a fireball that is so many frames away."""


def reaction(position: Position) -> Plan:
    attack = ATTACKS[position.foe["attack"]] if position.foe["attack"] else None
    return (
        _against_fireball(position, attack)
        or _against_jump(position, attack)
        or punishment(position)
        or (WALK if position.gap > _POKING_RANGE else BLOCK)
    )


def punishment(position: Position) -> Plan | None:
    """The strongest attack that lands before the opponent can block."""
    me, foe, gap = position.me, position.foe, position.gap
    if foe["state"] not in OPEN or is_live(foe):
        return None
    attack = ATTACKS[foe["attack"]] if foe["attack"] else None
    if attack and attack.rise and foe["frame"] + me["busy"] < attack.startup + attack.rise - 6:
        return None  # It has yet to come down.
    gap -= attack.exposed if attack else 0
    ducking = foe["state"] == "parrying low" or (attack is not None and attack.crouched)
    for move, strike in _STRIKES:
        passes_over = ducking and strike.band[0] > data.CROUCHING_HEIGHT
        if strike.cost <= me["meter"] and not passes_over and _lands(strike, gap, foe["busy"] - me["busy"] - move.lead):
            return (move.name,)
    return None


def _lands(strike: Attack, gap: int, frames: int) -> bool:
    speed, longest = strike.dash
    closing = math.ceil((gap - strike.reach) / speed) if speed else 0
    return (gap <= strike.reach or 0 < closing <= longest) and max(strike.startup, closing) <= frames


def _against_fireball(position: Position, attack: Attack | None) -> Plan | None:
    gap, foe = position.gap, position.foe
    arrives = next((frames_to_arrive(ball, position.me) for ball in position.fireballs if ball["owner"]), None)
    if arrives is None and attack and attack.speed and is_live(foe):
        flight = max(0, gap - data.FIREBALL_START - data.FIREBALL_REACH) // attack.speed
        arrives = attack.startup - foe["frame"] + flight
    if arrives is None:
        return None
    arrives -= position.me["busy"]
    if arrives > _TIME_TO_JUMP[1]:
        return WALK
    if arrives >= _TIME_TO_JUMP[0]:
        return JUMP_IN if gap < FAR else LEAP
    # A block loses ground, so from afar it would never get to the thrower.
    return ("Parry High",) if STEP <= arrives < data.PARRY_WINDOW and gap > FAR else BLOCK


def _against_jump(position: Position, attack: Attack | None) -> Plan | None:
    foe, gap = position.foe, position.gap
    if not (foe["state"] == "jumping" or (attack and attack.kind == "air")) or foe["busy"] < STEP:
        return None
    approach = -foe["drift"] * position.me["facing"]
    if gap - approach * foe["busy"] > 100:
        return WALK
    if foe["busy"] >= (16 if attack else 11) and -10 < gap - approach * (18 if foe["busy"] > 24 else 12) < 74:
        return ("Megapunch",)
    return ("Block High",)
