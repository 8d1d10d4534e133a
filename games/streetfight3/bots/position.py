"""The fight from one fighter's side, now or when its reply will land."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from games.streetfight3.bout import Bout, is_guess
from games.streetfight3.engine import SEATS, STEP, Engine, FighterSeen, FightSeen, FireballSeen
from games.streetfight3.moves import MOVES
from games.streetfight3.sim.simulator import Simulator, places

_HIGH_GUARDS = ("retreating", "guarding high", "blocking high")


class Position(NamedTuple):
    me: FighterSeen
    foe: FighterSeen
    fireballs: Sequence[FireballSeen]
    """Mine have the owner 0."""

    @classmethod
    def of(cls, engine: Engine) -> Self:
        return cls(engine.fighter(0), engine.fighter(1), engine.fireballs())

    @property
    def gap(self) -> int:
        """Once any push is over."""
        mine, theirs = places((self.me, self.foe))
        return abs(theirs + self.foe["slide"] - mine - self.me["slide"])

    @property
    def is_guess(self) -> bool:
        return is_guess((self.me, self.foe), self.fireballs)

    def swapped(self) -> "Position":
        return Position(self.foe, self.me, [{**ball, "owner": 1 - ball["owner"]} for ball in self.fireballs])

    def bout(self, exchanges: bool = True) -> Bout:
        """A simulator in this position. A jump ends in a kick, and both block when they have nothing else to do."""
        bout = Bout(Simulator.as_seen((self.me, self.foe), self.fireballs), exchanges)
        for controller, fighter in zip(bout.controllers, (self.me, self.foe), strict=True):
            controller.guard = MOVES["Block High" if fighter["state"] in _HIGH_GUARDS else "Block Low"]
            if fighter["state"] == "jumping":
                controller.resume(MOVES["Jump Closer"], fighter["busy"], MOVES["High Kick"])
        return bout


def position_of(fight: FightSeen, seat: int) -> Position:
    position = Position(fight["fighters"][0], fight["fighters"][1], fight["fireballs"])
    return position.swapped() if seat else position


def after(position: Position, frames: int) -> Position:
    """If neither starts a move meanwhile."""
    if not frames:
        return position
    bout = position.bout()
    wait(bout, frames)
    return Position.of(bout.engine)


def wait(bout: Bout, frames: int) -> None:
    engine = bout.engine
    for _ in range(frames // STEP):
        bout.step()
        if not (engine.busy(0) or engine.busy(1) or engine.fireballs()) and all(_still(engine, s) for s in SEATS):
            return


def _still(engine: Engine, seat: int) -> bool:
    fighter = engine.fighter(seat)
    return not fighter["slide"] and fighter["state"] in ("standing", "guarding low")
