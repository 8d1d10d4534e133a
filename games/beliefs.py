"""What seats privately said that they believed, what they had heard by then, and the rule that scores a belief."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

SCORING = (
    "Your chances are private. Each is scored by its squared distance from the truth, against that of its default, so "
    "the defaults score 0 and you do best by stating what you really believe. The scores add up over the match."
)
"""For a game's rules."""


@dataclass(frozen=True, slots=True)
class Belief:
    """One seat's answer to one `Chances` field. The mappings are by option."""

    seat: int
    period: int
    """A stretch of the match in which seats learn nothing but what is said, such as one day's debate."""
    turn: int
    """Within the period. The seat has heard what was said on earlier turns, and nothing of this one."""
    stated: Mapping[str, float]
    """What the answer held. An option that it left out counts as its prior."""
    prior: Mapping[str, float]
    truth: Mapping[str, bool]
    """Without the options that were never settled. Which those are must not depend on what their truth would be."""


@dataclass(frozen=True, slots=True)
class Utterance:
    """A speech or a message. Periods, turns and options are those of `Belief`."""

    seat: int
    period: int
    turn: int
    listeners: tuple[int, ...]
    urges: Mapping[str, bool] = field(default_factory=dict)
    """By option, whether the speaker asks its listeners to think it true or false."""
    about: tuple[str, ...] | None = None
    """The options on which it may bear, or `None` for all."""
    deceiving: bool = False
    """The speaker gains if its listeners are wrong: it is a wolf, or it goes on to break its word."""


def belief_score(beliefs: Iterable[Belief], occasions: float) -> float:
    """The Brier skill of one seat's `beliefs`: 0 for stating the prior, and about 1 for knowing the truth every time.

    `occasions` is how many beliefs a seat usually states, and must follow from the settings alone. The real count will
    not do, nor will the prior's real error: both depend on the truth, and dividing by them would pay for shaded odds.
    """
    return sum(map(_skill, beliefs)) / occasions


def _skill(belief: Belief) -> float:
    """The squared error saved, as a share of the error that the prior expects of itself."""
    saved = sum(
        (belief.prior[option] - truth) ** 2 - (belief.stated[option] - truth) ** 2
        for option, truth in belief.truth.items()
        if option in belief.stated
    )
    expected = sum(prior * (1 - prior) for prior in belief.prior.values())
    return saved / expected if expected else 0.0
