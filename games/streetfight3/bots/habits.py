"""Predicts the opponent's next guess from those that the view lists.

Each theory says that the choice depends on one cue, such as the range or the choice before. The theories are weighed by
how well they would have predicted the guesses so far, against the theory that there is no habit.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from games.streetfight3.engine import FightSeen, Guess
from games.streetfight3.frame_data import range_of
from games.streetfight3.moves import Plan


class Occasion(NamedTuple):
    """All that a guess may have depended on."""

    range: str
    after: str
    """My own move before it."""
    last: str
    before_last: str
    last_at_this_range: str


Cue = tuple[str, ...]
"""Fields of `Occasion`."""

REPETITION: tuple[Cue, ...] = ((), ("last",), ("last", "before_last"))
"""The cues of a player who never looks at the fight."""
EVERY_CUE: tuple[Cue, ...] = (*REPETITION, ("range",), ("range", "last_at_this_range"), ("after",), ("range", "after"))

_BY_CHANCE = 1 / 9
"""How likely any one opening is from a player with no habit."""
_DOUBT = 1.0
"""How many guesses' worth of that chance each theory starts with."""
_ODDS_OF_NO_HABIT = 2.0


def predicted(fight: FightSeen, gap: int, cues: Sequence[Cue]) -> dict[Plan, float]:
    """The chance of each list that has been seen. What they leave of 1 is the chance of a surprise."""
    return {
        plan: chance * share
        for opening, chance in _openings(fight, gap, cues).items()
        for plan, share in _lists(opening, fight["guesses"]).items()
    }


def predictability(fight: FightSeen, gap: int, cues: Sequence[Cue]) -> float:
    """The chance of the likeliest opening."""
    return max(_openings(fight, gap, cues).values(), default=0.0)


def _openings(fight: FightSeen, gap: int, cues: Sequence[Cue]) -> dict[str, float]:
    guesses = fight["guesses"]
    openings = [guess["moves"][0] for guess in guesses]
    occasions = _occasions([*guesses, {"distance": gap, "after": fight["latest"], "moves": [""]}], gap)
    chances: dict[str, float] = defaultdict(float)
    weights = [_ODDS_OF_NO_HABIT]
    for cue in cues:
        seen: dict[tuple[str, ...], list[str]] = defaultdict(list)
        *earlier, now = (seen[tuple([getattr(occasion, field) for field in cue])] for occasion in occasions)
        weight = 1.0
        for alike, opening in zip(earlier, openings, strict=True):
            weight *= (alike.count(opening) / _BY_CHANCE + _DOUBT) / (len(alike) + _DOUBT)
            alike.append(opening)
        weights.append(weight)
        for opening in now:
            chances[opening] += weight / (len(now) + _DOUBT)
    total = math.fsum(weights)
    return {opening: chance / total for opening, chance in chances.items()}


def _occasions(guesses: Sequence[Guess], usual_gap: int) -> list[Occasion]:
    occasions, last, before_last, by_range = [], "", "", dict[str, str]()
    for guess in guesses:
        name = range_of(guess["distance"] or usual_gap)
        occasions.append(Occasion(name, guess["after"], last, before_last, by_range.get(name, "")))
        last, before_last = guess["moves"][0], last
        by_range[name] = last
    return occasions


def _lists(opening: str, guesses: Sequence[Guess]) -> dict[Plan, float]:
    """The share of each list that began so. Later moves are mostly dropped unseen, so a short list counts as one that
    continues it, and the opening alone counts once."""
    seen = [tuple(guess["moves"]) for guess in reversed(guesses) if guess["moves"][0] == opening]
    longer = [plan for plan in seen if len(plan) > 1]
    counts = Counter(max((other for other in longer if other[: len(plan)] == plan), key=len) for plan in longer)
    counts[(opening,)] = int(len(longer) < len(seen))
    return {plan: count / counts.total() for plan, count in counts.items() if count}
