"""Our speed over a peer's. The two take turns, so that a busy moment on the machine slows both."""

from collections.abc import Callable

Rate = Callable[[range], float]
"""Plays those seeds, and gives the work done per CPU second."""


def ratio_to_peer(ours: Rate, theirs: Rate, *, peer: str, unit: str, games: int, rounds: int) -> float:
    """Prints the rates of the round whose ratio is the median, and returns that ratio."""
    batches = [range(index * games, (index + 1) * games) for index in range(rounds)]
    rates = sorted(((ours(seeds), theirs(seeds)) for seeds in batches), key=lambda pair: pair[0] / pair[1])
    ratios = [our_rate / their_rate for our_rate, their_rate in rates]
    middle = (rounds - 1) // 2
    print(f"octathlon {rates[middle][0]:6.0f} {unit} per CPU second")
    print(f"{peer:9} {rates[middle][1]:6.0f}")
    print(f"ratio     {ratios[middle]:6.2f} (rounds: {ratios[0]:.2f} to {ratios[-1]:.2f})")
    return ratios[middle]
