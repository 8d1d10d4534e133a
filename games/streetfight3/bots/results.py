"""What a fighter's own lists have won and lost, so that a wrong forecast cannot lead it into one trap for ever."""

from collections import Counter, defaultdict

from games.streetfight3.bots.position import Position
from games.streetfight3.frame_data import range_of
from games.streetfight3.moves import Plan

_CHIP = 4
"""So little is the price of blocking, and no sign of a mistake."""
_PATIENCE = 6


class Results:
    def __init__(self) -> None:
        self._lost: dict[tuple[str, bool], Counter[Plan]] = defaultdict(Counter)
        self._staked: tuple[Counter[Plan], Plan] | None = None
        self._round = self._lead = self._quiet = 0

    @property
    def stuck(self) -> bool:
        """Whether it would not win on time, and has gained nothing for many decisions."""
        return self._lead <= 0 and self._quiet > _PATIENCE

    def stake(self, position: Position, plan: Plan) -> None:
        """This list answers for what happens until the next decision."""
        self._staked = self._lost[_situation(position)], plan

    def settle(self, round_number: int, position: Position) -> None:
        lead = position.me["health"] - position.foe["health"]
        self._quiet = 0 if lead - self._lead > _CHIP else self._quiet + 1
        if self._staked and round_number == self._round and abs(self._lead - lead) > _CHIP:
            lost, plan = self._staked
            lost[plan] += self._lead - lead
        self._round, self._lead = round_number, lead
        if self.stuck:  # Shunning what once failed has got it nowhere either.
            self._lost.clear()

    def losses(self, position: Position) -> Counter[Plan]:
        """The health that each list has cost in such positions, less what it has dealt, where that is a loss."""
        return +self._lost[_situation(position)]


def _situation(position: Position) -> tuple[str, bool]:
    return range_of(position.gap), position.is_guess
