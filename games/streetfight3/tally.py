"""One seat's record of attacks, from which its metrics follow."""

from dataclasses import dataclass

from games.game import Metric
from games.streetfight3.moves import NamedMove

METRICS = {
    "AHR": Metric("Attack hit rate: attacks that landed, of those thrown. A blocked one has not landed."),
    "SMHR": Metric("The same for the four moves that cost meter. One tried without the meter is a miss."),
    "HCR": Metric("Health conservation rate: the share of health left, averaged over the rounds."),
    "attacks": Metric("Attacks thrown."),
    "damage_dealt": Metric("Health taken from the opponent."),
    "damage_taken": Metric("Health lost."),
    "seconds": Metric("Whole seconds of fighting."),
}


@dataclass(slots=True)
class _Attempt:
    move: NamedMove
    tick: int
    paid: bool
    landed: bool = False
    seen: bool = False
    """The log has named it."""


class Tally:
    def __init__(self) -> None:
        self.thrown = self.landed = self.supers_thrown = self.supers_landed = self.damage = 0
        self._attempts: list[_Attempt] = []

    def throw(self, move: NamedMove, tick: int, meter: int) -> None:
        cost = move.attack.cost if move.attack else 0
        self._attempts.append(_Attempt(move, tick, 0 < cost <= meter))
        self.thrown += 1
        self.supers_thrown += cost > 0

    def announce(self) -> None:
        self._attempts[-1].seen = True

    def forget_unseen(self) -> None:
        """Drop the attacks that the opponent has not been told of."""
        self._attempts = [attempt for attempt in self._attempts if attempt.seen]
        self.thrown = len(self._attempts)
        self.supers_thrown = sum(bool(a.move.attack and a.move.attack.cost) for a in self._attempts)

    def credit(self, began: int, damage: int, blocked: bool) -> str | None:
        """Put a contact down to the latest attack thrown by tick `began`, and return that move's name."""
        self.damage += damage
        attempt = next((attempt for attempt in reversed(self._attempts) if attempt.tick <= began), None)
        if attempt:
            attempt.seen = True
        if attempt and not blocked and not attempt.landed:
            attempt.landed = True
            self.landed += 1
            self.supers_landed += attempt.paid
        return attempt.move.name if attempt else None

    def rates(self) -> dict[str, float | None]:
        return {
            "AHR": self.landed / self.thrown if self.thrown else None,
            "SMHR": self.supers_landed / self.supers_thrown if self.supers_thrown else None,
        }
