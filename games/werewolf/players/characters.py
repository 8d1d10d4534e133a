"""How scripted players differ. A character plays either side."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Character:
    # What it heeds, in log-odds of being a Werewolf.
    lies: float
    """Against a player whose claims cannot be true."""
    claims: float
    """For a player whose claim nobody disputes."""
    disputes: float
    """Against each of too many claimants to a role."""
    findings: float
    record: float
    """For those who went against suspects on earlier days, and against those who went against the innocent."""
    accusations: float
    """Against a player, for each trusted accuser today."""
    grudge: float
    """Against its own accusers."""
    silence: float

    # How it chooses.
    joins: float
    """The pull of each of today's accusations on its vote, whether it believes them or not."""
    whim: float
    """The suspicion that makes a player e times as likely to be chosen."""

    # Chances of speaking up.
    accuses: float
    reveals: float
    """As a Seer who has found no Werewolf and has no rival."""
    bluffs: float
    """As a wolf, that it claims to be a Seer before anyone has."""
    counters: float
    """As a wolf, that it answers a Seer's claim with its own."""
    frames: float
    """That a false finding on a player of the village is "Werewolf"."""
    spares: float
    """As a wolf, the suspicion that it takes off a partner when it accuses."""
    bid: int
    """For a first speech of the day that has no news."""


# fmt: off
STEADY = Character(
    lies=6, claims=3, disputes=0.7, findings=4, record=2.6, accusations=0.1, grudge=0.4, silence=0,
    joins=0.6, whim=0.2, accuses=1, reveals=0.9, bluffs=0.2, counters=1, frames=0.6, spares=2, bid=2,
)
"""This is `bot`."""

STRANGERS = {
    "bold": Character(
        lies=4, claims=1.5, disputes=1, findings=2.5, record=0.8, accusations=0.1, grudge=1.2, silence=0.3,
        joins=0.7, whim=0.5, accuses=1, reveals=0.9, bluffs=0.4, counters=0.8, frames=0.6, spares=1, bid=3,
    ),
    "quiet": Character(
        lies=4, claims=1.5, disputes=1, findings=3, record=0.8, accusations=0.3, grudge=0.2, silence=0,
        joins=1, whim=0.5, accuses=0.35, reveals=0.3, bluffs=0.03, counters=0.3, frames=0.2, spares=4, bid=1,
    ),
    "gullible": Character(
        lies=2, claims=2, disputes=0.2, findings=5, record=0.2, accusations=1, grudge=0.3, silence=0,
        joins=0.8, whim=0.5, accuses=0.8, reveals=0.7, bluffs=0.1, counters=0.5, frames=0.5, spares=4, bid=2,
    ),
    "wary": Character(
        lies=6, claims=0.8, disputes=1.5, findings=2, record=1.8, accusations=0, grudge=0.4, silence=0.6,
        joins=0.7, whim=0.4, accuses=0.75, reveals=0.4, bluffs=0.1, counters=0.6, frames=0.3, spares=2, bid=2,
    ),
}
# fmt: on
