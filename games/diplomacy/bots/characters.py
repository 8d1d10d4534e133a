"""How far a scripted power can be trusted, and how far it trusts."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Character:
    name: str
    greed: float = 0.0
    """The chance that it turns on a partner in a season when that partner's centres lie open to it."""
    treachery: float = 0.0
    """The chance that it does so in any other season."""
    tempted_by: int = 1
    """How many open centres it takes to rouse its greed."""
    forgives: int = 0
    """How many breaches against others it overlooks in a partner."""
    choosy: bool = True
    """It agrees only to what it could afford to keep."""

    @property
    def covetous(self) -> bool:
        return self.greed > 0 and self.tempted_by == 1


LOYAL = Character("loyal", forgives=1)
OPPORTUNIST = Character("opportunist", greed=0.9, forgives=4)
TREACHEROUS = Character("treacherous", greed=0.9, treachery=0.7, forgives=100, choosy=False)
STRANGERS = (LOYAL, OPPORTUNIST, TREACHEROUS)

STEADY = Character("steady", greed=1.0, tempted_by=3, forgives=2)
EXPLOITER = Character("exploiter", greed=1.0, forgives=100, choosy=False)
