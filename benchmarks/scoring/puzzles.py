"""Who solves the shipped puzzles, and whether ten times the grader's effort confirms their answers."""

import argparse
import itertools
import math
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import cast
from unittest import mock

from agent_eval.grading.moves import evaluator_for, leads
from games import Answer, Decision, Move, OneOf, Seat
from games.grading.evaluator import distinct
from games.players import scripted_player
from games.puzzles.guessing import UsualLabels
from games.puzzles.making import chance_of
from games.puzzles.match import PuzzleMatch
from games.puzzles.puzzle import DIFFICULTIES
from games.search import best_option
from games.stratego.expert import tactics
from octathlon.puzzles import Puzzle, load

LADDER = ("expert", "bot", "bot-noise30", "bot-noise60", "random")
EFFORT = 10


def blind_answers(puzzle: Puzzle, decision: Decision, usual: UsualLabels) -> dict[str, Answer]:
    """Rules that look only at the options. The usual label is learnt from all of the game's puzzles but this one."""
    rules: dict[str, Callable[[Sequence[str]], str]] = {
        "option 1": lambda options: options[0],
        "last option": lambda options: options[-1],
        "longest label": lambda options: max(options, key=len),
    }
    listed = [field for field in decision.fields if isinstance(field, OneOf)]
    answers = {name: decision.checked({one.name: rule(one.options) for one in listed}) for name, rule in rules.items()}
    usual.count(puzzle, decision, -1)
    answers["usual label"] = usual.guess(decision)
    usual.count(puzzle, decision)
    return answers


def ladder(puzzles: Sequence[Puzzle]) -> bool:
    matches = {puzzle.number: PuzzleMatch.of(puzzle) for puzzle in puzzles}
    usual: dict[str, UsualLabels] = defaultdict(UsualLabels)
    for puzzle in puzzles:
        usual[puzzle.game].count(puzzle, matches[puzzle.number].pending()[0])
    solved: dict[str, list[float]] = defaultdict(list)
    for puzzle in puzzles:
        match = matches[puzzle.number]
        [decision] = match.pending()
        answers = {
            name: decision.checked(cast(Move, scripted_player(PuzzleMatch, name).decide(Seat(match, 0), decision)))
            for name in LADDER
        }
        for name, answer in (answers | blind_answers(puzzle, decision, usual[puzzle.game])).items():
            solved[name].append(puzzle.is_solved_by(answer))
        solved["chance"].append(chance_of(puzzle.answers, decision))
    themes = sorted({(puzzle.game, puzzle.theme) for puzzle in puzzles})
    print(f"{'':20}{'puzzles':>8}", *(f"{name:>13}" for name in solved))
    for group in ("all", *usual, *DIFFICULTIES, *(theme for _, theme in themes)):
        if among := [n for n, one in enumerate(puzzles) if group in ("all", one.game, one.difficulty, one.theme)]:
            shares = (fmean(results[n] for n in among) for results in solved.values())
            print(f"{group:20}{len(among):8}", *(f"{share:13.1%}" for share in shares))
    means = {name: fmean(results) for name, results in solved.items()}
    error = math.sqrt(sum(chance * (1 - chance) for chance in solved["chance"])) / len(puzzles)
    ordered = all(means[better] > means[worse] for better, worse in itertools.pairwise(LADDER))
    guessed = means["option 1"] > means["chance"] + 2 * error or means["usual label"] >= means["bot-noise60"]
    return ordered and means["bot"] < 0.6 and not guessed


def lead_of_answer(puzzle: Puzzle) -> float:
    """Over the best wrong answer found, which is chosen in some sampled worlds and measured in others.

    Where a form has several fields, those that the puzzle leaves open are filled as the evaluator would.
    """
    match, decision = puzzle.position()
    evaluator, rng = evaluator_for(match, decision.seat), Random(puzzle.number)
    candidates = evaluator.candidates(decision, rng)
    right = candidates[0] | {name: labels[0] for name, labels in puzzle.answers[0].items()}
    judged = [field for field in decision.fields if isinstance(field, OneOf) and field.name in puzzle.answers[0]]
    changed = [right | {field.name: label} for field in judged for label in field.options]
    wrong = distinct(decision, (answer for answer in [*candidates, *changed] if not puzzle.is_solved_by(answer)))
    if evaluator.worlds == 1:
        with mock.patch.multiple(tactics, _NODES=EFFORT * tactics._NODES, _DEPTH=tactics._DEPTH + 4):
            return min(leads(evaluator, right, other, rng, 1)[0] for other in wrong)
    worlds = EFFORT * evaluator.worlds
    rival = best_option(wrong, evaluator.sample, evaluator.value, rng, rollouts=3 * worlds, confidence=0)
    return fmean(leads(evaluator, right, rival, rng, worlds))


def confirmed(puzzles: Sequence[Puzzle], per_game: int) -> bool:
    found = []
    for game in dict.fromkeys(puzzle.game for puzzle in puzzles):
        own = [puzzle for puzzle in puzzles if puzzle.game == game]
        sample = Random(game).sample(own, min(per_game, len(own)))
        margins = [lead_of_answer(puzzle) for puzzle in sample]
        doubted = [f"{one.check} ({lead:.2f})" for one, lead in zip(sample, margins, strict=True) if lead <= 0]
        print(
            f"{game}: {len(sample) - len(doubted)} of {len(sample)} confirmed; mean lead {fmean(margins):.2f}", *doubted
        )
        found += [lead > 0 for lead in margins]
    print(f"Confirmed: {sum(found)} of {len(found)}")
    return fmean(found) >= 0.98


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="ladder|confirm", default=["ladder", "confirm"])
    parser.add_argument("--puzzles", type=Path, help="in place of the shipped ones")
    parser.add_argument("--sample", type=int, default=20, help="puzzles to confirm in each game")
    args = parser.parse_args()
    chosen = load(args.puzzles)
    checks = {"ladder": lambda: ladder(chosen), "confirm": lambda: confirmed(chosen, args.sample)}
    met = [checks[part]() for part in args.parts]
    sys.exit(not all(met))
