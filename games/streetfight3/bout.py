"""Two controllers on one engine, and the rule for who is asked when.

Nobody is asked in time to see a blow or a throw coming, which makes the fight a guessing game.
"""

from collections.abc import Sequence

from games.streetfight3.controller import Controller
from games.streetfight3.engine import REACTION, SEATS, Contact, Engine, FighterSeen, FireballSeen, RoundEnd
from games.streetfight3.frame_data import ATTACKS, FIREBALL_REACH


class Bout:
    def __init__(self, engine: Engine, exchanges: bool) -> None:
        self.engine = engine
        self.controllers = [Controller(engine, seat) for seat in SEATS]
        self._exchanges = exchanges

    def step(self) -> tuple[Sequence[Contact], RoundEnd | None]:
        first, second = self.controllers
        contacts, ending = self.engine.step((first.next_input(), second.next_input()))
        for contact in contacts:
            if contact.outcome == "hit":
                self.controllers[1 - contact.attacker].lose_air_attack()
        return contacts, ending

    def ask(self, thinking: Sequence[bool], lags: Sequence[int]) -> list[int]:
        """The seats that must choose now. In a fight of exchanges, that drops the moves that have not begun.

        Args:
            thinking: Whether each seat has been asked already.
            lags: The frames that each seat's last reply took.
        """
        for seat in SEATS:
            own, other = self.controllers[seat], self.controllers[1 - seat]
            if thinking[seat] or own.plan or not (own.readable() and other.readable()):
                continue
            # A seat that is about to be free commits before the opponent's next move shows.
            if not (own.free() or (other.plan and other.free() and own.busy() < REACTION)):
                continue
            if self._exchanges:
                other.plan.clear()
            joins = not thinking[1 - seat] and not other.plan and other.busy() < REACTION + lags[1 - seat]
            return list(SEATS) if joins else [seat]
        return []


def is_guess(fighters: Sequence[FighterSeen], fireballs: Sequence[FireballSeen]) -> bool:
    """Whether both fighters are about to be free, with nothing under way that either must answer."""
    if any(fighter["busy"] >= REACTION or is_live(fighter) for fighter in fighters):
        return False
    return all(frames_to_arrive(ball, fighters[1 - ball["owner"]]) is None for ball in fireballs)


def is_live(fighter: FighterSeen) -> bool:
    """Whether the fighter's attack can still connect."""
    name = fighter["attack"]
    return name is not None and not fighter["spent"] and fighter["frame"] < ATTACKS[name].last_active


def frames_to_arrive(ball: FireballSeen, target: FighterSeen) -> int | None:
    """`None` once it has passed."""
    ahead = ((target["x"] or 0) - ball["x"]) * (1 if ball["speed"] > 0 else -1)
    return None if ahead < -FIREBALL_REACH else max(1, -((FIREBALL_REACH - ahead) // abs(ball["speed"])))
