"""One fighter's body: what its inputs make it do, frame by frame."""

from typing import Self

from games.streetfight3 import frame_data as data
from games.streetfight3.engine import FULL_HEALTH, STEP, FighterSeen
from games.streetfight3.frame_data import Attack
from games.streetfight3.sim.motions import Stick

_GUARDS = {
    "retreating": "high",
    "guarding high": "high",
    "blocking high": "high",
    "guarding low": "low",
    "blocking low": "low",
}
_CROUCHED = {"crouching", "guarding low", "blocking low", "parrying low"}
_PARRIES = ("parrying high", "parrying low")
_SLIDE_SPEED, _FALL_SPEED, _RISE_HEIGHT = 3.0, 6.0, 70


class Fighter:
    def __init__(self, x: float, meter: int) -> None:
        self.x, self.y = x, 0.0
        self.facing = 1 if x < 0 else -1
        self.health, self.meter = FULL_HEALTH, meter
        self.state = "standing"
        self.stick = Stick()
        self.button = ""
        """Pressed in this step and not yet used."""
        self.attack: Attack | None = None
        self.age = 0
        self.began = 0
        """The step in which the attack began."""
        self.connected = False
        self.stun = 0
        self.slide = 0.0
        self.has_fireball = False
        self._jump = 0
        self._drift = 0
        self._grace = 0

    @classmethod
    def as_seen(cls, seen: FighterSeen, x: int) -> Self:
        fighter = cls(x, seen["meter"])
        fighter.y, fighter.facing, fighter.health = seen["y"], seen["facing"], seen["health"]
        fighter.state, fighter.slide, fighter._drift = seen["state"], seen["slide"], seen["drift"]
        attack = fighter.attack = data.ATTACKS[seen["attack"]] if seen["attack"] else None
        fighter.age, fighter.connected = seen["frame"], seen["spent"]
        if fighter.state == "jumping" or (attack and attack.kind == "air"):
            fighter._jump = data.JUMP_FRAMES - seen["busy"]
        elif not attack:
            fighter.stun = seen["busy"]
            fighter._grace = data.THROW_GRACE * fighter.state.startswith(("hit", "down", "blocking"))
        return fighter

    @property
    def busy(self) -> int:
        if self._jump:
            return data.JUMP_FRAMES - self._jump
        return self.attack.frames - self.age if self.attack else self.stun

    @property
    def can_attack_in_the_air(self) -> bool:
        return self._jump > data.JUMP_TAKE_OFF and self.attack is None

    @property
    def height(self) -> int:
        crouched = self.attack.crouched if self.attack else self.state in _CROUCHED
        return data.CROUCHING_HEIGHT if crouched else data.STANDING_HEIGHT

    @property
    def invulnerable(self) -> bool:
        return self.state == "down" or (self.attack is not None and self.age <= self.attack.invulnerable)

    @property
    def throwable(self) -> bool:
        return not (self.y or self._grace)

    @property
    def exposed(self) -> int:
        return self.attack.exposed if self.attack and self.age >= self.attack.startup else 0

    @property
    def striking(self) -> bool:
        attack = self.attack
        return bool(attack and attack.reach and not self.connected and self.busy and self.age < attack.last_active)

    @property
    def misses(self) -> bool:
        """Whether this is the last frame in which its attack could have connected."""
        attack = self.attack
        if attack is None or self.connected:
            return False
        left = attack.last_active - self.age
        return left == 0 or (left > 0 and self._jump == data.JUMP_FRAMES)

    def blocks(self, attack: Attack) -> bool:
        guard = _GUARDS.get(self.state)
        return guard is not None and attack.kind != "throw" and attack.guard in ("any", guard)

    def parries(self, attack: Attack) -> bool:
        in_time = self.stun >= data.PARRY_FRAMES - data.PARRY_WINDOW
        return self.state == _PARRIES[attack.guard == "low"] and in_time and attack.kind != "throw"

    def stagger(self) -> None:
        """Its attack has been parried."""
        self.state, self.stun = "staggered", data.STAGGER_FRAMES
        self.attack, self._jump, self._drift = None, 0, 0

    def gain(self, meter: int) -> None:
        self.meter = min(data.FULL_METER, self.meter + meter)

    def act(self, toward: int, threatened: bool, step: int) -> None:
        """One frame. `toward` is the direction of the opponent."""
        if self.slide:
            shift = max(-_SLIDE_SPEED, min(_SLIDE_SPEED, self.slide))
            self.x += shift
            self.slide -= shift
        if self._grace and (not self.stun or self.state in _PARRIES):
            self._grace -= 1
        if self.stun:
            self._suffer()
            return
        if self._jump == data.JUMP_FRAMES:
            self._jump, self._drift, self.attack = 0, 0, None
        if self._jump:
            self._fly(step)
        elif self.attack and self.age < self.attack.frames:
            if self.button:
                self._strengthen(self.attack)
            self._carry_on()
        else:
            self.attack, self.facing = None, toward
            if self.button == "tap":
                self.state, self.stun, self.button = _PARRIES[self.stick.direction == 2], data.PARRY_FRAMES - 1, ""
            elif self.button:
                self._begin(self._chosen(), step)
                self._carry_on()
            else:
                self._move(threatened)

    def struck(self, attack: Attack, blocked: bool) -> int:
        """Take an attack, and return the health lost."""
        damage = min(self.health, attack.chip if blocked else attack.damage)
        self.health -= damage
        self.gain(2 if blocked else 4)
        self.stun = attack.stun(blocked)
        if not self.health or (not blocked and (attack.on_hit is None or self.y)):
            self.state, self.stun = "down", data.DOWN_FRAMES
        else:
            self.state = f"blocking {_GUARDS[self.state]}" if blocked else "hit"
        self.attack, self._jump, self._drift, self._grace = None, 0, 0, data.THROW_GRACE
        return damage

    def seen(self) -> FighterSeen:
        return {
            "x": round(self.x),
            "y": round(self.y),
            "facing": self.facing,
            "health": self.health,
            "meter": self.meter,
            "state": self.state,
            "attack": self.attack.name if self.attack else None,
            "frame": self.age if self.attack else 0,
            "spent": self.connected and self.attack is not None,
            "busy": self.busy,
            "drift": self._drift,
            "slide": round(self.slide),
        }

    def _suffer(self) -> None:
        self.stun -= 1
        if self.y:
            self.y = max(0.0, self.y - _FALL_SPEED)
        if self.state in _GUARDS and self.stick.direction in (1, 4):
            self.state = "blocking low" if self.stick.direction == 1 else "blocking high"

    def _move(self, threatened: bool) -> None:
        direction = self.stick.direction
        if direction >= 7:
            self.state, self._jump, self._drift = "jumping", 1, (direction - 8) * data.JUMP_DRIFT * self.facing
        elif direction == 6:
            self.state = "advancing"
            self.x += data.WALK_FORWARD * self.facing
        elif direction == 4:
            self.state = "guarding high" if threatened else "retreating"
            self.x -= 0 if threatened else data.WALK_BACK * self.facing
        else:
            self.state = "standing" if direction == 5 else "guarding low" if direction == 1 else "crouching"

    def _fly(self, step: int) -> None:
        if self.button in data.JUMPING and self.can_attack_in_the_air:
            self._begin(data.JUMPING[self.button], step)
        self.age += 1
        self._jump += 1
        if self._jump > data.JUMP_TAKE_OFF:
            self.x += self._drift
            self.y = _arc(self._jump - data.JUMP_TAKE_OFF, data.JUMP_FRAMES - data.JUMP_TAKE_OFF, data.JUMP_HEIGHT)

    def _chosen(self) -> Attack:
        for attack in self.stick.specials(self.button):
            if attack.cost <= self.meter and not (attack.speed and self.has_fireball):
                return attack
        return (data.CROUCHING if self.stick.direction <= 3 else data.STANDING)[self.button]

    def _begin(self, attack: Attack, step: int) -> None:
        self.attack, self.age, self.began, self.connected = attack, 0, step, False
        self.state, self.button = "attacking", ""
        self.meter -= attack.cost
        self.gain(attack.gain // 6)

    def _strengthen(self, attack: Attack) -> None:
        """No input holds two punches or two kicks, so a second one in the very next step makes a special EX."""
        ex = data.EX.get(attack.name)
        limb = "K" if attack == data.HURRICANE else "P"
        if ex and self.age <= STEP and self.button[1:] == limb and self.meter - attack.gain // 6 >= ex.cost:
            self.meter -= ex.cost + attack.gain // 6
            self.attack, self.button = ex, ""

    def _carry_on(self) -> None:
        attack = self.attack
        assert attack is not None
        self.age += 1
        if self.age <= attack.dash[1]:
            self.x += attack.dash[0] * self.facing
        if attack.rise:
            self.y = _arc(self.age - attack.startup - STEP, attack.rise, _RISE_HEIGHT)


def _arc(frame: int, frames: int, height: int) -> float:
    return 4 * height * frame * (frames - frame) / frames**2 if 0 < frame < frames else 0.0
