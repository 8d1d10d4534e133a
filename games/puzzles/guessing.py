"""The cheapest way to cheat at puzzles: learn which labels tend to be right, and ignore the position."""

from collections import Counter

from games.forms import Answer, Decision, OneOf
from games.puzzles.puzzle import Puzzle


class UsualLabels:
    """How often each label was right, out of the puzzles that offered it."""

    def __init__(self) -> None:
        self._offered: Counter[str] = Counter()
        self._right: Counter[str] = Counter()

    def count(self, puzzle: Puzzle, decision: Decision, times: int = 1) -> None:
        """With `times` at -1, a puzzle is forgotten again."""
        offered = {label for field in decision.fields if isinstance(field, OneOf) for label in field.options}
        right = {label for pattern in puzzle.answers for labels in pattern.values() for label in labels}
        self._offered.update(dict.fromkeys(offered, times))
        self._right.update(dict.fromkeys(right, times))

    def guess(self, decision: Decision) -> Answer:
        listed = [field for field in decision.fields if isinstance(field, OneOf)]
        return decision.checked({field.name: max(field.options, key=self._rate) for field in listed})

    def _rate(self, label: str) -> float:
        """One imaginary miss keeps a label that was seen once from leading."""
        return self._right[label] / (self._offered[label] + 1)
