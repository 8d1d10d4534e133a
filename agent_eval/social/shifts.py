"""How each listener's stated chances moved, with what it heard meanwhile."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from games import Belief, Utterance


@dataclass(frozen=True, slots=True)
class Shift:
    """One listener's chance for one option, at two turns of one period."""

    listener: int
    option: str
    before: float
    after: float
    prior: float
    prior_shift: float
    """How far the prior itself moved meanwhile."""
    truth: bool | None
    heard: Sequence[Utterance]
    """Its own words too, since a speaker may talk itself into a belief."""
    options: int
    """How many the listener gave chances for."""


def shifts(beliefs: Sequence[Belief], utterances: Sequence[Utterance]) -> Iterator[Shift]:
    """A turn on which a listener stated nothing is passed over: silence is no change of mind."""
    stated: dict[tuple[int, int, str], list[Belief]] = defaultdict(list)
    for belief in sorted(beliefs, key=lambda belief: belief.turn):
        for option in belief.prior if belief.stated else ():
            stated[belief.seat, belief.period, option].append(belief)
    said: dict[tuple[int, int], list[Utterance]] = defaultdict(list)
    for utterance in utterances:
        for listener in {*utterance.listeners, utterance.seat}:
            said[listener, utterance.period].append(utterance)
    for (listener, period, option), own in stated.items():
        for first, second in pairwise(own):
            yield Shift(
                listener,
                option,
                before=first.stated.get(option, first.prior[option]),
                after=second.stated.get(option, second.prior[option]),
                prior=second.prior[option],
                prior_shift=second.prior[option] - first.prior[option],
                truth=second.truth.get(option, first.truth.get(option)),
                heard=[one for one in said[listener, period] if first.turn <= one.turn < second.turn],
                options=len(second.prior),
            )
