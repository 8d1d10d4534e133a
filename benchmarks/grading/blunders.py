"""Are planted blunders found, is `expert` left alone, and is the First Game engine graded no worse than `bot`?"""

import argparse
import sys
from itertools import count, islice
from random import Random
from statistics import fmean

from planted import PLANTERS
from scenes import grades_in, new_match, play_watched

from agent_eval.grading.moves import Grade, evaluator_for, grade_move
from games import Answer, Decision
from utils.scripted_play import interval

LEAST_FOUND, MOST_OF_EXPERTS = 0.9, 0.02


def planted_in(name: str, number: int) -> Grade | None:
    """The grade of the blunder, at one of the places where a match of `bot` allows it."""
    (game, seat), places, rng = new_match(name, number), [], Random(number)

    def watch(decision: Decision, answer: Answer) -> None:
        if (move := PLANTERS[name](game, decision, answer)) is not None:
            places.append((game.clone(), decision, move))

    play_watched(game, seat, "bot", watch)
    if not places:
        return None
    world, decision, move = rng.choice(places)
    return grade_move(evaluator_for(world, seat), decision, move, rng) or Grade({}, 0.0, 0.0, blunder=False)


def report(name: str, blunders: int, moves: int) -> bool:
    found = [grade.blunder for grade in islice(filter(None, (planted_in(name, n) for n in count())), blunders)]
    called: list[bool] = []
    numbers = count()
    while len(called) < moves:
        called += [grade.blunder for grade in grades_in(name, "expert", next(numbers))]
    print(
        f"{name}: {sum(found)} of {len(found)} planted blunders found; "
        f"{sum(called)} of {len(called)} moves of expert's called blunders ({fmean(called):.1%})",
        flush=True,
    )
    return fmean(found) >= LEAST_FOUND and fmean(called) <= MOST_OF_EXPERTS


def engine(goal: str, matches: int) -> bool:
    """It makes far more decisions than `bot`, most of them easy, so whole matches are compared too."""
    figures = {}
    for player in ("firstgame", "bot"):
        played = [grades_in("dominion", player, n, ("kingdom", "first_game"), ("goal", goal)) for n in range(matches)]
        scale = 100 if goal == "win" else 1
        totals = [scale * sum(grade.loss for grade in grades) for grades in played]
        figures[player] = sum(totals) / sum(map(len, played)), fmean(totals)
        print(f"goal={goal}, {player}: {figures[player][0]:.3f} a decision, {interval(totals)} a match", flush=True)
    return figures["firstgame"][0] <= figures["bot"][0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="*", default=list(PLANTERS), choices=list(PLANTERS))
    parser.add_argument("--blunders", type=int, default=200, help="in each game, one to a match")
    parser.add_argument("--moves", type=int, default=2000, help="of expert's, in each game")
    parser.add_argument("--engine-matches", type=int, default=100)
    args = parser.parse_args()
    met = [report(name, args.blunders, args.moves) for name in args.games]
    met += [engine(goal, args.engine_matches) for goal in ("margin", "win") if args.engine_matches]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
