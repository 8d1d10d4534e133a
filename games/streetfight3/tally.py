"""One seat's record: the attacks from which its metrics follow, and the guesses that the opponent has seen."""

from dataclasses import dataclass

from games.game import Metric
from games.streetfight3.engine import Contact, Guess
from games.streetfight3.moves import NamedMove

METRICS = {
    "margin": Metric("Health left less the opponent's, as a share of full health, averaged over the rounds."),
    "AHR": Metric("Attack hit rate: attacks that landed, of those thrown. A blocked or parried one has not landed."),
    "SMHR": Metric("The same for the four moves that cost meter. One tried without the meter is a miss."),
    "HCR": Metric("Health conservation rate: the share of health left, averaged over the rounds."),
    "attacks": Metric("Attacks thrown."),
    "damage_dealt": Metric("Health taken from the opponent."),
    "damage_taken": Metric("Health lost."),
    "seconds": Metric("Whole seconds of fighting."),
}
GUESSES_KEPT = 24
MOVES_KEPT = 3
"""Of each guess."""


@dataclass(slots=True)
class _Attempt:
    move: NamedMove
    tick: int
    paid: bool
    follows: bool
    landed: bool = False


class Tally:
    """A move counts once the log has named it, so that nothing here is a secret but the move in hand."""

    def __init__(self) -> None:
        self.thrown = self.landed = self.supers_thrown = self.supers_landed = self.damage = 0
        self.latest = ""
        """The last move named."""
        self.run = ""
        self._guesses: list[Guess] = []
        self._attempts: list[_Attempt] = []
        self._unnamed: _Attempt | None = None
        self._next_guess: Guess | None = None
        self._guess: Guess | None = None

    def choose(self, guess: Guess | None) -> None:
        """A new list has been given. If that was a `guess`, its moves are filled in as they are named."""
        self._next_guess, self._guess = guess, None

    def begin(self, move: NamedMove, tick: int, meter: int, follows: bool) -> None:
        self._unnamed = _Attempt(move, tick, 0 < move.cost <= meter, follows)
        if self._next_guess:
            self._guess, self._next_guess = self._next_guess, None

    def name(self) -> NamedMove | None:
        """Count the move in hand and return it, unless that has been done."""
        attempt, self._unnamed = self._unnamed, None
        if attempt is None:
            return None
        if attempt.move.name != self.latest:
            self.latest, self.run = attempt.move.name, ""
        elif attempt.follows:
            self.run = self.latest
        if attempt.move.attack:
            self._attempts.append(attempt)
            self.thrown += 1
            self.supers_thrown += attempt.move.cost > 0
        if self._guess and len(self._guess["moves"]) < MOVES_KEPT:
            if not self._guess["moves"]:
                self._guesses = [*self._guesses[1 - GUESSES_KEPT :], self._guess]
            self._guess["moves"].append(attempt.move.name)
        return attempt.move

    def guesses_seen(self) -> list[Guess]:
        return [{**guess, "moves": guess["moves"].copy()} for guess in self._guesses]

    def forget_unseen(self) -> None:
        self._unnamed = self._next_guess = self._guess = None

    def credit(self, contact: Contact, began: int) -> str | None:
        """Put a contact down to the latest attack thrown by tick `began`, and return that move's name."""
        self.damage += contact.damage
        attempt = next((attempt for attempt in reversed(self._attempts) if attempt.tick <= began), None)
        if attempt and contact.outcome == "hit" and not attempt.landed:
            attempt.landed = True
            self.landed += 1
            self.supers_landed += attempt.paid
        return attempt.move.name if attempt else None

    def rates(self) -> dict[str, float | None]:
        return {
            "AHR": self.landed / self.thrown if self.thrown else None,
            "SMHR": self.supers_landed / self.supers_thrown if self.supers_thrown else None,
        }
