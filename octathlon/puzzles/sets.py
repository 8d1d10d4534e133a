"""The shipped puzzles, a user's file of them, and fresh ones."""

import itertools
from collections.abc import Iterator

import games as all_games
from games import InputError
from games._common.errors import brief, unknown
from games._common.settings import fold
from games.puzzles.files import SHIPPED, read_puzzles
from games.puzzles.making import fresh_puzzles
from games.puzzles.puzzle import Puzzle, finder_of, games_with_puzzles
from octathlon.api.arguments import Names, StrPath, as_list, paths_in

PER_GAME = 200
MOST_PER_GAME = 10_000


def load(path: StrPath | None = None, *, games: Names = (), count: int | None = None) -> list[Puzzle]:
    """The puzzles in the file `path`, or else the shipped ones: of all `games` or some, the first `count` of each."""
    source = paths_in(path, "puzzles")[0] if path else SHIPPED
    _require_count(MOST_PER_GAME if count is None else count)
    by_game: dict[str, list[Puzzle]] = {}
    for puzzle in read_puzzles(source):
        by_game.setdefault(fold(puzzle.game), []).append(puzzle)
    wanted = _named(games) or list(by_game)
    if missing := [name for name in wanted if name not in by_game]:
        raise InputError(f"{source if path else 'the shipped puzzles'}: {unknown('game', missing[0], by_game)}")
    chosen = [puzzle for name in wanted for puzzle in by_game[name][:count]]
    for puzzle in chosen:
        try:
            puzzle.require_current()
        except InputError as error:
            raise InputError(f"{source}, the puzzle with the check {brief(puzzle.check)}: {error}") from None
    return chosen


def make(seed: int, *, games: Names = (), count: int = PER_GAME) -> Iterator[Puzzle]:
    """Yield `count` fresh puzzles for each of `games`, by default all that have any. The `seed` decides them all."""
    _require_count(count)
    if not isinstance(seed, int):
        raise InputError(f"seed: needs a whole number, not {brief(seed)}.")
    names = games_to_make(games)
    return (puzzle for name in names for puzzle in itertools.islice(fresh_puzzles(name, seed), count))


def games_to_make(given: Names) -> list[str]:
    names = _named(given) or games_with_puzzles()
    for game in map(all_games.load, names):
        finder_of(game)
        game.require_engine(game.settings_type())
    return names


def _named(games: Names) -> list[str]:
    names = list(dict.fromkeys(map(fold, as_list(games))))
    return [] if "all" in names else names


def _require_count(count: int) -> None:
    if not isinstance(count, int) or not 1 <= count <= MOST_PER_GAME:
        raise InputError(f"count: needs a whole number from 1 to {MOST_PER_GAME:,}, not {brief(count)}.")
