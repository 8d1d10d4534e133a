"""What share of StarCraft's units is worth five points of the chance of winning? That sets its limit for a blunder."""

from statistics import fmean

import numpy as np
from scenes import new_match, play_watched

from agent_eval.grading.moves import evaluator_for

MATCHES, PLAYERS = 120, ("bot", "bot-noise15", "bot-noise30")
EARLY = range(180, 331)
"""The seconds over which the share is taken."""


def share_and_points(number: int) -> tuple[float, float]:
    (game, seat), shares = new_match("starcraft2", number), {}
    evaluator = evaluator_for(game, seat)

    def watch(*_: object) -> None:
        shares[round(getattr(game, "clock", 0))] = evaluator.standing(game)

    points = play_watched(game, seat, PLAYERS[number % len(PLAYERS)], watch).points
    return fmean(share for second, share in shares.items() if second in EARLY), points


def main() -> None:
    """A logistic fit by Newton's method. At even chances, its slope is four times that of the chance."""
    shares, points = np.array([share_and_points(number) for number in range(MATCHES)]).T
    rows, weights = np.column_stack([np.ones(MATCHES), shares - 0.5]), np.zeros(2)
    for _ in range(30):
        chances = 1 / (1 + np.exp(-rows @ weights))
        spread = np.linalg.inv((rows.T * chances * (1 - chances)) @ rows)
        weights += spread @ rows.T @ (points - chances)
    limits = 4 * 0.05 / (weights[1] + np.array([0, 1.96, -1.96]) * spread[1, 1] ** 0.5)
    print("Five points cost a share of {:.3f} ({:.3f} to {:.3f}).".format(*limits))


if __name__ == "__main__":
    main()
