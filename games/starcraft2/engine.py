"""What the layer asks of the simulator and of the real game."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple, Protocol

from games.starcraft2.actions import Action
from games.starcraft2.figures import STARTING_WORTH
from games.starcraft2.refusals import Refusal
from games.starcraft2.report import Report, Terrain


class Ledger(NamedTuple):
    """One side's totals. All but the last three are minerals plus gas."""

    collected: float
    spent: float
    destroyed: float
    lost: float
    supply_used: int
    supply_cap: int
    upgrades: int

    @property
    def worth(self) -> float:
        return max(STARTING_WORTH + self.spent - self.lost, 0)


class Engine(Protocol):
    """Sides 0 and 1. Where a computer plays, it is side 1 and the engine moves it."""

    terrain: Terrain
    defeated: list[int]
    """The sides that have lost. Once there is one, the match is over."""

    def order(self, side: int, action: Action) -> Refusal | None: ...

    def tick(self) -> list[tuple[int, str]]:
        """Move on by one tick, and return what each side is to be told."""

    def report(self, side: int) -> Report | None:
        """Fresh data, or `None` for a side that the engine cannot see into."""

    def ledger(self, side: int) -> Ledger: ...

    def enemy_worth(self, side: int) -> float:
        """The price of all that the other side has. It is a secret, and only scores may rest on it."""

    def resample(self, side: int, rng: Random) -> None: ...

    def artifacts(self) -> Mapping[str, bytes]: ...

    def versions(self) -> Mapping[str, str]: ...

    def finish(self) -> None:
        """The match is over: collect the artifacts."""

    def close(self) -> None: ...
