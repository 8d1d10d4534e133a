"""Puzzles to browse and try: those that the folder's players have faced and, under the server, the shipped ones."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence

from agent_eval.grading.puzzles import ALL, Attempt, solved_by
from games import InputError, Seat
from games.puzzles.files import SHIPPED, read_puzzles
from games.puzzles.match import PuzzleMatch
from games.puzzles.puzzle import DIFFICULTIES, Puzzle, finder_of
from octathlon.viewer.assets import Json
from octathlon.viewer.figures import shares_of
from octathlon.viewer.overview import Overview, title_of
from octathlon.viewer.play.forms import form_for


@functools.cache
def shipped() -> dict[int, Puzzle]:
    return {puzzle.number: puzzle for puzzle in read_puzzles(SHIPPED)}


def listing(overview: Overview, more: Mapping[int, Puzzle]) -> Json:
    """The puzzles that were attempted come first, and then the others of `more`."""
    attempts: dict[int, list[Attempt]] = defaultdict(list)
    for attempt in sorted(overview.attempts, key=lambda attempt: (attempt.game, attempt.puzzle)):
        attempts[attempt.puzzle].append(attempt)
    known: dict[int, Attempt | Puzzle] = {number: own[0] for number, own in attempts.items()}
    known |= more
    games = sorted({puzzle.game for puzzle in known.values()})
    return {
        "games": {game: title_of(game) for game in games},
        "difficulties": DIFFICULTIES,
        "shares": {scope: _shares(overview.attempts, scope) for scope in (ALL, *games)},
        "rows": [
            {"number": number, "game": puzzle.game, "theme": puzzle.theme, "difficulty": puzzle.difficulty}
            | {"attempts": [_attempt(attempt) for attempt in attempts.get(number, [])]}
            for number, puzzle in known.items()
        ],
    }


def _attempt(attempt: Attempt) -> Json:
    return {"player": attempt.player, "solved": attempt.solved, "answered": attempt.answered, "match": attempt.match_id}


def _shares(attempts: Sequence[Attempt], scope: str) -> Json:
    """Over all games, by game; within one, by theme."""
    own = [attempt for attempt in attempts if scope in (ALL, attempt.game)]
    return {
        "groups": shares_of(solved_by(own, lambda attempt: attempt.game if scope == ALL else attempt.theme)),
        "difficulties": shares_of(solved_by(own, lambda attempt: attempt.difficulty)),
    }


def numbered(overview: Overview, number: int) -> Puzzle:
    for attempt in overview.attempts:
        if attempt.puzzle == number:
            summary = overview.contents.matches[attempt.match_id].summary
            return Puzzle.read(summary.settings["puzzle"], attempt.match_id)
    if number not in shipped():
        raise InputError("No puzzle here has that number.")
    return shipped()[number]


def positions(overview: Overview, most: int) -> dict[int, Json]:
    """For a report, of puzzles that were attempted. A number is a hash, so the lowest are a fair sample."""
    found = {}
    for number in sorted({attempt.puzzle for attempt in overview.attempts})[:most]:
        try:
            found[number] = position(numbered(overview, number))
        except InputError:  # Its message may name a file of the report's author.
            found[number] = {"error": "Its game was missing, or of another version, where this report was written."}
    return found


def position(puzzle: Puzzle) -> Json:
    """What a model is shown, with its options in the same order, and the right answers."""
    match = PuzzleMatch.of(puzzle)
    seat, (decision,) = Seat(match, 0), match.pending()
    return {
        "picture": match.draw(match.snapshot(0)),
        "form": form_for(seat, decision),
        "view": seat.view(),
        "log": match.log(0),
        "rules": seat.rules(),
        "answers": puzzle.answers,
        "why": finder_of(puzzle.require_current()).themes[puzzle.theme],
    }
