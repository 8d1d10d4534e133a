"""Puts puzzles to players. Each puzzle is a match, so the runner, its journals and its cap are the usual ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

from agent_eval.records.trajectory import match_id_of, repeat_id
from games import InputError
from games.puzzles.match import PuzzleMatch, PuzzleSettings
from games.puzzles.puzzle import Puzzle
from octathlon.api.arguments import StrPath, as_list
from octathlon.api.experiment import Estimate, Experiment
from octathlon.api.playing import Options
from octathlon.api.requests import Players, RunRequest, carry_out
from octathlon.events import Listener
from octathlon.paths import DEFAULT_OUTPUT
from octathlon.puzzles.sets import load
from octathlon.puzzles.tables import write_scores
from octathlon.tasks.lineups import GivenPlayer, player_spec, with_variants
from octathlon.tasks.task import MatchSpec, Task

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class PuzzleTask(Task):
    """One player's puzzles of one game. Its `settings` are those of the first, and serve for estimates."""

    has_file: ClassVar[bool] = False
    puzzles: Sequence[Puzzle] = ()

    def specs(self) -> Iterator[tuple[int, MatchSpec]]:
        [who] = self.players
        for turn, puzzle in enumerate(self.puzzles):
            settings, seed = {"puzzle": puzzle.model_dump(mode="json")}, puzzle.number
            match_id = match_id_of(self.game, PuzzleMatch.version, settings, seed, [who.key], self.on_invalid, None)
            match_id = repeat_id(match_id, self.repeat)
            yield turn, MatchSpec(match_id, self.game, settings, seed, self.players, self.on_invalid)


def puzzle_tasks(players: Sequence[GivenPlayer], puzzles: Sequence[Puzzle]) -> list[Task]:
    """A player that gives no valid reply has missed the puzzle: a random move in its place might solve it."""
    field = {who.key: who for who in (player_spec(given, PuzzleMatch) for given in with_variants(players))}.values()
    if not field:
        raise InputError("players: is empty. Name at least one, as in ['openai:gpt-6-luna', 'bot'].")
    by_game: dict[str, list[Puzzle]] = {}
    for puzzle in puzzles:
        by_game.setdefault(puzzle.game, []).append(puzzle)
    tasks: list[Task] = []
    for who in field:
        if who.entrant.learns:
            raise InputError(f"{who.label}: has memory, but each puzzle must stand alone. Drop `memory`.")
        for game, own in by_game.items():
            name, first = f"{game} puzzles: {who.label}", PuzzleSettings(puzzle=own[0])
            tasks.append(PuzzleTask(name, PuzzleMatch.name, first, (who,), len(own), on_invalid="forfeit", puzzles=own))
    return tasks


def run(
    players: Players,
    puzzles: Iterable[Puzzle] | None = None,
    *,
    output: StrPath | None = None,
    dry_run: bool = False,
    **options: Unpack[Options],
) -> "pandas.DataFrame | Estimate":
    """Put `puzzles`, by default the shipped ones, to `players`, and return the rows of `puzzles/scores.csv`.

    `players`, `output`, `dry_run` and the `options` are as for `octathlon.play`, but there is no `on_invalid`.
    """
    import pandas

    asked: list[Any] = load() if puzzles is None else [puzzles] if isinstance(puzzles, Puzzle) else as_list(puzzles)
    if not asked or not all(isinstance(puzzle, Puzzle) for puzzle in asked):
        raise InputError("puzzles: needs one or more from `puzzles.load` or `puzzles.make`.")
    if options.get("on_invalid"):
        raise InputError("on_invalid: a puzzle with no valid reply is always missed. Leave it out.")

    def plan(request: RunRequest, listener: Listener) -> Experiment:
        return request.experiment(puzzle_tasks(as_list(players), asked))

    if isinstance(done := carry_out(plan, output=output, dry_run=dry_run, **options), Estimate):
        return done
    scores = write_scores(RunRequest(output=output).folder or DEFAULT_OUTPUT, asked).scores
    return pandas.DataFrame(scores.rows, columns=list(scores.columns))
