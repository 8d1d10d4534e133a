"""Plays scripted matches, and keeps the positions in which a game's finder proves an answer."""

import itertools
import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, cast

from games import registry
from games._common.errors import InputError
from games.forms import Decision, Move, OneOf
from games.game import AnyGame
from games.players import Seat, scripted_player
from games.puzzles.finder import MOST_BY_CHANCE, SOLVED_BY_BOT, SOLVED_BY_LABEL, Finder, Pattern, Solution
from games.puzzles.guessing import UsualLabels
from games.puzzles.puzzle import DIFFICULTIES, MOST_MOVES, Difficulty, Puzzle, check_of, finder_of, packed, replay

_APART = 6
"""Decisions between two puzzles of one match, so that one is not the next step of the other."""
_MOST_BARREN_MATCHES = 2_000


def fresh_puzzles(name: str, seed: int) -> Iterator[Puzzle]:
    """Endless puzzles of the game `name`. The same `seed` gives the same ones, in the same order."""
    game = registry.load(name)
    finder_type, barren = finder_of(game), 0
    kept: dict[str, set[str]] = {}
    usual = UsualLabels()
    for number in itertools.count():
        finder = finder_type(game, Random(f"puzzles/{game.name}/{seed}/{number}"))
        barren += 1
        for puzzle in itertools.islice(_puzzles_of_one_match(finder, kept, usual), finder.per_match):
            barren = 0
            yield puzzle
        if barren == _MOST_BARREN_MATCHES:
            raise InputError(f"{game.name}: {barren:,} matches in a row held no new puzzle. Ask for fewer.")


def _puzzles_of_one_match(finder: Finder, kept: dict[str, set[str]], usual: UsualLabels) -> Iterator[Puzzle]:
    """`kept` holds the traits of each puzzle so far, by its check, and `usual` their labels."""

    def is_full(trait: str) -> bool:
        return sum(trait in other for other in kept.values()) >= finder.shares.get(trait, 1) * (len(kept) + 1)

    last = -_APART
    for match, decision, start in _decisions(finder):
        seat = Seat(match, decision.seat)
        if len(start["moves"]) < last + _APART or not (solution := finder.solution(seat, decision)):
            continue
        traits = {solution.theme, _difficulty(solution)}
        if any(map(is_full, traits)) or chance_of(solution.answers, decision) > MOST_BY_CHANCE:
            continue
        if solution.settings:
            start = start | {"settings": start["settings"] | solution.settings}
            match = registry.new(match.name, start["seed"], **start["settings"])
            decision = replay(match, start["moves"])
            seat = Seat(match, decision.seat)
        puzzle = _puzzle(solution, match, decision, start)
        if puzzle.is_solved_by(decision.checked(cast(Move, match.bots["bot"]().decide(seat, decision)))):
            traits.add(SOLVED_BY_BOT)
        if SOLVED_BY_LABEL in finder.shares and puzzle.is_solved_by(usual.guess(decision)):
            traits.add(SOLVED_BY_LABEL)
        if puzzle.check not in kept and not any(map(is_full, traits)) and finder.is_clear(seat, decision, solution):
            kept[puzzle.check], last = traits, len(puzzle.moves)
            usual.count(puzzle, decision)
            yield puzzle


def _difficulty(solution: Solution) -> Difficulty:
    return DIFFICULTIES[min(solution.depth, len(DIFFICULTIES)) - 1]


def chance_of(answers: Sequence[Pattern], decision: Decision) -> float:
    """The share of all answers that are right. No answer fits two of a finder's patterns."""
    sizes = {one.name: len(one.options) for one in decision.fields if isinstance(one, OneOf)}
    return sum(math.prod(len(labels) / sizes[name] for name, labels in one.items()) for one in answers)


def _decisions(finder: Finder) -> Iterator[tuple[AnyGame, Decision, dict[str, Any]]]:
    """Each choice of one scripted match, with all that rebuilds the match up to it."""
    settings, names = finder.line_up()
    match = registry.new(finder.game.name, finder.rng.getrandbits(48), **settings)
    seats = [Seat(match, index) for index in range(match.seats)]
    players = [scripted_player(finder.game, finder.rng.choice(names)) for _ in seats]
    moves: list[Any] = []
    while match.pending() and len(moves) < MOST_MOVES:
        decision, index = match.pending()[0], match.pending()[0].seat
        if (only := decision.only_answer()) is not None:
            match.apply(index, only)
            continue
        yield match, decision, {"seed": match.seed, "settings": settings, "moves": moves}
        moves.append(packed(decision, match.apply(index, cast(Move, players[index].decide(seats[index], decision)))))


def _puzzle(solution: Solution, match: AnyGame, decision: Decision, start: dict[str, Any]) -> Puzzle:
    return Puzzle(
        game=match.name,
        version=match.version,
        theme=solution.theme,
        difficulty=_difficulty(solution),
        answers=[{name: list(labels) for name, labels in one.items()} for one in solution.answers],
        check=check_of(match, decision),
        **start,
    )
