"""The stage: two fighters, their fireballs and the timer. Both fighters move before any hit is dealt, so that a
mirrored fight gives the mirrored result."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from games.streetfight3 import frame_data as data
from games.streetfight3.engine import (
    BUTTONS,
    FPS,
    FULL_TIMER,
    STEP,
    STICK,
    Contact,
    FighterSeen,
    FireballSeen,
    Input,
    RoundEnd,
    turned,
)
from games.streetfight3.frame_data import BODY, WALL, Attack
from games.streetfight3.sim.fighter import Fighter
from games.streetfight3.sim.motions import Stick

OPENING_GAP = (110, 260)
OPENING_METER = (0, 39)
_PASSING_HEIGHT = 60
"""Fighters whose feet are this far apart in height pass each other."""
_THREAT = 130
_UNKNOWN_GAP = 90


@dataclass(slots=True)
class _Fireball:
    owner: int
    attack: Attack
    x: float
    heading: int
    began: int


class Simulator:
    def __init__(self, rng: Random, round_seconds: int) -> None:
        self._rng = rng
        self._round_frames = round_seconds * FPS
        self._steps = 0
        self.fighters: list[Fighter] = []
        self.next_round()

    @classmethod
    def as_seen(cls, fighters: Sequence[FighterSeen], fireballs: Sequence[FireballSeen]) -> Self:
        """What a watcher would rebuild. It is good for the rest of a round."""
        stage = object.__new__(cls)
        stage._steps, stage._frames_left = 0, FULL_TIMER * FPS
        first, second = places(fighters)
        stage.fighters = [Fighter.as_seen(fighters[0], first), Fighter.as_seen(fighters[1], second)]
        stage._order = 1 if first < second else -1
        stage._fireballs = []
        for ball in fireballs:
            heading = 1 if ball["speed"] > 0 else -1
            stage._fireballs.append(_Fireball(ball["owner"], data.ATTACKS[ball["attack"]], ball["x"], heading, 0))
            stage.fighters[ball["owner"]].has_fireball = True
        return stage

    def next_round(self) -> None:
        """Chance sets the opening, the same for both, and nothing after it. Meter carries over."""
        half_gap = self._rng.randint(*OPENING_GAP) / 2
        meters = [fighter.meter for fighter in self.fighters] or [self._rng.randint(*OPENING_METER)] * 2
        self.fighters = [Fighter(-half_gap, meters[0]), Fighter(half_gap, meters[1])]
        self._fireballs: list[_Fireball] = []
        self._frames_left = self._round_frames
        self._order = 1
        """1 while seat 0 is on the left, else -1."""

    def step(self, inputs: Sequence[Input]) -> tuple[Sequence[Contact], RoundEnd | None]:
        self._steps += 1
        first, second = self.fighters
        for seat, (stick, button) in enumerate(inputs):
            self.fighters[seat].stick.hold(turned(STICK[stick], self.facing(seat)))
            self.fighters[seat].button = BUTTONS[button]
        contacts: list[Contact] = []
        for _ in range(STEP):
            self._frame(contacts)
            knocked_out = not (first.health and second.health)
            if knocked_out or not self._frames_left:
                winner = None if first.health == second.health else int(second.health > first.health)
                return contacts, RoundEnd(winner, not knocked_out)
        return contacts, None

    def redraw(self, seat: int, rng: Random) -> None:
        """Forget what the other seat's hands have done, and draw the coming rounds' openings anew."""
        self.fighters[1 - seat].stick, self.fighters[1 - seat].button = Stick(), ""
        self._rng = Random(rng.getrandbits(64))

    def facing(self, seat: int) -> int:
        return -self._order if seat else self._order

    def busy(self, seat: int) -> int:
        return self.fighters[seat].busy

    def striking(self, seat: int) -> bool:
        return self.fighters[seat].striking

    def fighter(self, seat: int) -> FighterSeen:
        return self.fighters[seat].seen()

    def fireballs(self) -> list[FireballSeen]:
        return [
            {"owner": b.owner, "x": round(b.x), "speed": b.attack.speed * b.heading, "attack": b.attack.name}
            for b in sorted(self._fireballs, key=lambda ball: ball.owner)
        ]

    def timer(self) -> int:
        return math.ceil(self._frames_left / FPS)

    def picture(self) -> None:
        return None

    def versions(self) -> Mapping[str, str]:
        return {}

    def close(self) -> None:
        pass

    def _frame(self, contacts: list[Contact]) -> None:
        first, second = self.fighters
        self._frames_left -= 1
        near = abs(first.x - second.x) < _THREAT
        first_threatened = second.has_fireball or (near and second.attack is not None)
        second_threatened = first.has_fireball or (near and first.attack is not None)
        first.act(self._order, first_threatened, self._steps)
        second.act(-self._order, second_threatened, self._steps)
        self._keep_apart(first, second)
        if first.attack or second.attack or self._fireballs:
            self._deal_blows(contacts)
            for seat, fighter in enumerate(self.fighters):
                if fighter.misses:
                    contacts.append(Contact(seat, "missed", 0, self._steps - fighter.began))

    def _keep_apart(self, first: Fighter, second: Fighter) -> None:
        for fighter in (first, second):
            if abs(fighter.x) > WALL:
                fighter.x = math.copysign(WALL, fighter.x)
        if first.x != second.x:
            self._order = 1 if first.x < second.x else -1
        if abs(first.x - second.x) < BODY and abs(first.y - second.y) < _PASSING_HEIGHT:
            middle = max(-WALL + BODY / 2, min(WALL - BODY / 2, (first.x + second.x) / 2))
            first.x, second.x = middle - self._order * BODY / 2, middle + self._order * BODY / 2

    def _deal_blows(self, contacts: list[Contact]) -> None:
        blows = [(seat, attack) for seat in (0, 1) if (attack := self._connecting(seat))]
        balls = self._arriving_fireballs(contacts)
        if not blows and not balls:
            return
        # A throw fails against any attack that connects in the same frame, another throw included.
        attackers = {seat for seat, _ in blows} | {ball.owner for ball in balls}
        hits = [
            (seat, attack, self.facing(seat), self.fighters[seat].began)
            for seat, attack in blows
            if attack.kind != "throw" or len(attackers) == 1
        ]
        for seat, *_ in hits:
            self.fighters[seat].connected = True
        hits += [(ball.owner, ball.attack, ball.heading, ball.began) for ball in balls]
        blocked = [self.fighters[1 - seat].blocks(attack) for seat, attack, _, _ in hits]
        pushes = [0.0, 0.0]
        for (seat, attack, heading, began), guarded in zip(hits, blocked, strict=True):
            target = self.fighters[1 - seat]
            if target.state == "down":
                continue
            if target.parries(attack):
                contacts.append(Contact(seat, "parried", 0, self._steps - began))
                target.state, target.stun = "standing", 0
                if not attack.speed:
                    self.fighters[seat].stagger()
                continue
            guarded = guarded and target.state != "hit"
            damage = target.struck(attack, guarded)
            contacts.append(Contact(seat, "blocked" if guarded else "hit", damage, self._steps - began))
            push = data.KNOCK_BACK if target.state == "down" else data.PUSH
            pushes[1 - seat] += push * heading
            if not attack.speed and target.state != "down":  # A wall sends the rest back to the attacker.
                pushes[seat] -= max(0.0, push - (WALL - target.x * heading)) * heading
            self.fighters[seat].gain(attack.gain // 2 if guarded else attack.gain)
        for fighter, slide in zip(self.fighters, pushes, strict=True):
            fighter.slide = slide or fighter.slide

    def _connecting(self, seat: int) -> Attack | None:
        """This seat's attack, if it touches the opponent now. A fireball is launched instead."""
        fighter, target = self.fighters[seat], self.fighters[1 - seat]
        attack = fighter.attack
        if attack is None or fighter.connected or not 0 <= fighter.age - attack.startup < attack.active:
            return None
        if attack.speed:
            start = fighter.x + data.FIREBALL_START * fighter.facing
            self._fireballs.append(_Fireball(seat, attack, start, fighter.facing, fighter.began))
            fighter.has_fireball = fighter.connected = True
            return None
        ahead = (target.x - fighter.x) * fighter.facing
        if attack.kind == "throw":
            return attack if 0 <= ahead <= attack.reach and target.throwable and not target.invulnerable else None
        in_reach = -BODY / 2 <= ahead <= attack.reach + target.exposed
        return attack if in_reach and _covers(attack, fighter.y, target) else None

    def _arriving_fireballs(self, contacts: list[Contact]) -> list[_Fireball]:
        balls = self._fireballs
        if not balls:
            return []
        for ball in balls:
            ball.x += ball.attack.speed * ball.heading
        thrown = balls
        if len(balls) == 2 and abs(balls[0].x - balls[1].x) <= data.FIREBALL_REACH:
            weaker = min(ball.attack.damage for ball in balls)
            balls = [ball for ball in balls if ball.attack.damage > weaker]
        arriving, self._fireballs = [], []
        for ball in balls:
            target = self.fighters[1 - ball.owner]
            if abs(ball.x - target.x) <= data.FIREBALL_REACH and _covers(ball.attack, 0, target):
                arriving.append(ball)
            elif abs(ball.x) <= WALL + BODY:
                self._fireballs.append(ball)
        for ball in thrown:
            if ball not in self._fireballs:
                self.fighters[ball.owner].has_fireball = False
                if ball not in arriving:
                    age = self._steps - ball.began
                    contacts.append(Contact(ball.owner, "missed" if ball in balls else "cancelled", 0, age))
        return arriving


def places(fighters: Sequence[FighterSeen]) -> tuple[int, int]:
    """Where the fighters are or, if the engine cannot tell, where they are likely to be."""
    first, second = fighters[0]["x"], fighters[1]["x"]
    if first is None or second is None:
        half = fighters[0]["facing"] * _UNKNOWN_GAP // 2
        return -half, half
    return first, second


def _covers(attack: Attack, feet: float, target: Fighter) -> bool:
    low, high = attack.band
    return not target.invulnerable and feet + low <= target.y + target.height and target.y <= feet + high
