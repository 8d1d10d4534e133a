"""The simulator's scripted opponent. It gives the same orders as a player, from what its own side knows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from games.starcraft2.actions import Action
from games.starcraft2.bots.builds import BUILDS
from games.starcraft2.bots.planner import Turn, plan
from games.starcraft2.bots.reactions import by_value, fortified
from games.starcraft2.figures import TICKS_PER_SECOND
from games.starcraft2.plan import Plan
from games.starcraft2.refusals import Refusal
from games.starcraft2.report import Report
from games.starcraft2.settings import Difficulty


@dataclass(frozen=True, slots=True)
class Level:
    seconds: int
    orders: int
    """It gives at most this many orders every so many seconds."""
    probes: int
    delay: float
    """The factor by which it is late with each step of its build."""
    scouts: bool = True
    sees_all: bool = False
    income: float = 1


LEVELS: dict[Difficulty, Level] = {
    "veryeasy": Level(25, 3, 20, 1.8, scouts=False),
    "easy": Level(15, 3, 28, 1.5, scouts=False),
    "medium": Level(10, 3, 40, 1.2),
    "mediumhard": Level(10, 4, 48, 1.15),
    "hard": Level(10, 5, 56, 1.1),
    "harder": Level(10, 7, 64, 1.05),
    "veryhard": Level(5, 10, 70, 1),
    "cheatvision": Level(5, 10, 70, 1, sees_all=True),
    "cheatmoney": Level(5, 10, 70, 0.9, sees_all=True, income=1.4),
    "cheatinsane": Level(5, 10, 70, 0.8, sees_all=True, income=2),
}


def dealt_build(seed: int) -> str:
    """Seeds 0 to 4 hold each build once, in a shuffled order, and so do the next five. So few seeds make a fair mix."""
    block, place = divmod(seed, len(BUILDS))
    return Random(f"builds/{block}").sample(list(BUILDS), len(BUILDS))[place]


class Computer:
    def __init__(self, build: str, difficulty: Difficulty, rng: Random) -> None:
        self.level = LEVELS[difficulty]
        self._plan = Plan()
        self.choose_style(build, rng)

    def choose_style(self, name: str, rng: Random) -> None:
        """Chance varies the timing, the size of the attack and the army's make-up."""
        build = BUILDS[name]
        delay = self.level.delay * rng.uniform(0.9, 1.1)
        self.style = replace(
            build,
            probes=min(build.probes, self.level.probes),
            steps=tuple((round(second * delay), name, count) for second, name, count in build.steps),
            mix={name: weight * rng.uniform(0.7, 1.3) for name, weight in build.mix.items()},
            attack_supply=round(build.attack_supply * rng.uniform(0.8, 1.2)),
            scout_from=round(rng.uniform(40, 70)) if self.level.scouts else None,
            scout_every=45,
        )

    def tick(self, second: int, report: Callable[[], Report], give: Callable[[Action], Refusal | None]) -> None:
        if not self._plan.ticks_left:
            known, turn = report(), Turn(second, self.level.seconds, self.level.orders)
            style = fortified(self.style, known, second)
            orders = plan(known, style, turn, by_value(known, style))
            self._plan = Plan(orders, round(self.level.seconds * TICKS_PER_SECOND))
        self._plan.tick(give)
