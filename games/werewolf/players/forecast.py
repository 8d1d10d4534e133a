"""What the table would say and how it would vote, in one deal of roles and characters."""

from collections.abc import Mapping
from random import Random

from games.werewolf.players.mind import Mind, Weights, shares
from games.werewolf.players.record import Record

World = dict[int, Mind]


def debated(record: Record, world: World, rng: Random) -> Record:
    """After those who have not spoken today have had their turn."""
    waiting = [seat for seat in record.living if seat not in record.accusing]
    for seat in rng.sample(waiting, len(waiting)):
        record = record.after(world[seat].speech(record, rng))
    return record


def ballot_of(record: Record, mind: Mind) -> Weights:
    return shares(mind.targets(record, voting=True))


def for_village(record: Record, world: World, cast: Mapping[int, int] = {}) -> float:
    """What a vote now would bring the village: the chance that a wolf goes, less that of a mistake, and its aim.

    `cast` holds the ballots that are settled.
    """
    ballots = {seat: {cast[seat]: 1.0} if seat in cast else ballot_of(record, world[seat]) for seat in record.living}
    village = [ballot for seat, ballot in ballots.items() if not world[seat].pack]
    value, majority = 0.0, len(ballots) // 2 + 1
    for seat in ballots:
        exiled = sum(tally(list(ballots.values()), seat)[majority:])
        value += (
            exiled + sum(ballot.get(seat, 0) for ballot in village) / len(village)
            if world[seat].pack
            else -0.3 * exiled
        )
    return value / 2


def tally(ballots: list[Weights], seat: int) -> list[float]:
    """The chance that `seat` gets no vote, one, two and so on."""
    chances = [1.0]
    for ballot in ballots:
        hit = ballot.get(seat, 0)
        chances = [a * (1 - hit) + b * hit for a, b in zip([*chances, 0], [0, *chances], strict=True)]
    return chances
