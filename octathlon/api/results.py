"""Finished matches and their figures, as data frames."""

import functools
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from agent_eval.ratings.comparison import compare
from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.scale import Scale
from agent_eval.records.files import read_summaries
from agent_eval.records.trajectory import Summary, saved_id_of
from agent_eval.scores.differences import differences, ranks, score_names
from agent_eval.scores.scope import Scope
from agent_eval.social.gains import REFERENCE
from agent_eval.social.roles import rate_by_role
from games import InputError
from games._common.settings import composed
from games._common.text import printable
from games._common.wording import counted, listed
from octathlon.api.analysis import NO_BELIEFS, Analysis, GivenRubric
from octathlon.api.arguments import Names, StrPath, as_list, paths_in
from octathlon.api.flags import errors_naming_arguments, naming_arguments
from octathlon.blocking import follow
from octathlon.events import Listener
from octathlon.paths import DEFAULT_OUTPUT
from octathlon.reports import data_frames, grade_tables
from octathlon.reports.rating_tables import fallback_flag
from octathlon.store.copies import paid_besides
from octathlon.tasks.suites import Suite, load_scale

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger("octathlon")


def load(*folders: StrPath | Iterable[StrPath]) -> "Results":
    """The finished matches in or below these `folders`, each once. The default is `output`."""
    paths = [path for given in folders or [DEFAULT_OUTPUT] for path in paths_in(given, "folders")]
    if not paths:
        raise InputError("folders: is empty. Name the output folder of a run.")
    results = Results.in_folders(paths)
    _warn(results.notes)
    return results


class Results:
    """A set of finished matches. Each frame is read from their files when it is first used."""

    summaries: list[Summary]
    paths: dict[str, Path]
    """Each match's trajectory, by the match's id."""
    unfinished: int
    """How many more were asked for or started. They are in no frame and no figure."""
    notes: list[str]
    """What was left out, and why."""

    def __init__(
        self,
        summaries: Sequence[Summary],
        paths: Mapping[str, Path],
        *,
        unfinished: int = 0,
        notes: Sequence[str] = (),
        suite: Suite | None = None,
    ) -> None:
        self.summaries = list(summaries)
        self.paths = {match_id: path.absolute() for match_id, path in paths.items()}
        self.unfinished = unfinished
        self.notes = list(notes)
        self._suite = suite

    @classmethod
    def in_folders(cls, folders: Sequence[Path]) -> "Results":
        found = read_summaries(folders)
        found.require_any(folders)
        playings: dict[str, list[Summary]] = {}
        for summary in found.summaries:
            if any(seat.entrant.kind == "model" for seat in summary.seats):
                playings.setdefault(saved_id_of(summary.match_id), []).append(summary)
        for match_id, counted_ones in playings.items():
            paths = [found.paths[summary.match_id] for summary in counted_ones]
            copies, journals = found.files.trajectories[match_id], found.files.journals.get(match_id, [])
            try:
                counted_ones[0].lost_usd += paid_besides([paths[0], *copies], journals, counted=paths[1:])
            except InputError as error:
                found.damaged.append(str(error))
        return cls(found.summaries, found.paths, unfinished=found.unfinished, notes=found.notes)

    def __repr__(self) -> str:
        games = listed({summary.game for summary in self.summaries})
        players = listed({seat.entrant.label for summary in self.summaries for seat in summary.seats})
        played = f" of {games}, played by {players}" if self.summaries else ""
        unfinished = f"; {self.unfinished:,} unfinished" if self.unfinished else ""
        return printable(f"<Results: {counted(len(self.summaries), 'match')}{played}{unfinished}>")

    @property
    def analysis(self) -> Analysis:
        """Internal: the figures behind the methods below."""
        defaults = (self._suite.rubric, self._suite.scale) if self._suite else ()
        return Analysis(self.summaries, self.paths, *defaults)

    @functools.cached_property
    def matches(self) -> "pd.DataFrame":
        """A row for each seat in each match: who played, how it ended, what it cost, and the game's metrics.

        Every frame starts with `match_id`, `game`, `seed`, `seat` and `player`. This one also has `opponents`,
        `outcome`, `points` (1, 0.5 or 0), `score`, `rank`, `decisions`, `calls`, the counts of tokens, `latency`,
        `cost_usd` and `lost_usd`.
        """
        return data_frames.matches(self.summaries)

    @functools.cached_property
    def decisions(self) -> "pd.DataFrame":
        """A row for each decision that had more than one possible answer, with its grade if it has one.

        Its columns include `step`, `kind`, `question`, `move`, `answer`, `source`, `explanation`, `calls`, `latency`
        and `cost_usd`. The grade is in `best`, `loss`, `error`, `blunder` and `value`.
        """
        return data_frames.decisions(self.summaries, self.paths)

    @functools.cached_property
    def calls(self) -> "pd.DataFrame":
        """A row for each call to a model, rejected ones too.

        Its columns include `step`, `purpose`, `system`, `messages`, `prompt` (the last message), `reply`, `tool_calls`,
        `reasoning`, `fault`, `reason`, the counts of tokens, `latency`, `cost_usd` and `model`.
        """
        return data_frames.calls(self.summaries, self.paths)

    @errors_naming_arguments()
    def score(
        self,
        *,
        rubric: GivenRubric = None,
        suite: str | Path | None = None,
        by_game: bool = False,
        games: Names = (),
        players: Names = (),
        shared: bool = False,
    ) -> "pd.DataFrame":
        """Ability scores with 95% intervals, a row for each evaluated player.

        Args:
            `rubric`: A shipped rubric's name, a file, or what `load_rubric` gave. By default it is the suite's.
            `suite`: Count only the matches of this suite.
            `by_game`: Give a row for each player and game.
            `games`: Only these games.
            `players`: Only these players.
            `shared`: Count only the matches that all the players have played.
        """
        board, notes = self.analysis.scoreboard(rubric, suite, Scope(as_list(games), as_list(players), shared))
        flags = [fallback_flag(one.player, one.totals) for one in board.players if one.totals.flagged]
        return _noted(data_frames.scores(board, by_game=by_game), [*notes, *board.notes, *flags])

    @errors_naming_arguments()
    def rate(
        self,
        *,
        game: str | None = None,
        anchor: str | None = None,
        scale: Scale | str | Path | None = None,
        prior: float | None = None,
        by_role: bool = False,
    ) -> "pd.DataFrame":
        """Elo ratings with 95% intervals, a row for each player in each game, and in `overall` if there are several.

        Args:
            `game`: Only this game.
            `anchor`: Show this player at 0, in place of the mean.
            `scale`: Hold the scripted players at these fixed ratings. A suite's results use its own by default.
            `prior`: The number of imaginary drawn matches that keep a perfect record finite.
            `by_role`: Give a row for each player in each role, power or seat of each game.
        """
        scale = scale or (self.analysis.scale if anchor is None else None)
        pools, notes = self.analysis.pools(game)
        fixed = load_scale(scale) if isinstance(scale, str | Path) else scale
        boards, gaps = rate(pools, anchor=anchor, prior=prior, scale=fixed)
        if not boards:
            raise InputError(" ".join(["nothing to rate.", *gaps]))
        for board in boards:
            flags = [fallback_flag(r.player, r.totals) for r in board.ratings if r.totals and r.totals.flagged]
            gaps += [f"{board.name}: {note}" for note in flags + board.notes]
        return _noted(data_frames.ratings(rate_by_role(pools, boards) if by_role else boards), notes + gaps)

    @errors_naming_arguments()
    def gains(self, reference: str = REFERENCE, *, game: str | None = None) -> "pd.DataFrame":
        """What each player with one seat got beyond `reference` on the same seed and seat. `game` picks one."""
        boards = self.analysis.gain_boards(reference, game)
        return _noted(data_frames.gains(boards), [note for board in boards for note in board.notes])

    @errors_naming_arguments()
    def persuasion(self, *, game: str | None = None) -> "pd.DataFrame":
        """How far each player's words shift its listeners' stated chances, in points out of 100. `game` picks one."""
        if not (found := self.analysis.speaker_effects(game)):
            raise InputError(NO_BELIEFS)
        return data_frames.persuasion(found)

    @errors_naming_arguments()
    def compare(self, a: str | type, b: str | type, *, game: str | None = None) -> "pd.DataFrame":
        """Player `a` minus player `b` on the seeds that they share, a row for each game. `game` picks one."""
        a, b = (player.__name__ if isinstance(player, type) else str(player) for player in (a, b))
        pools, notes = self.analysis.pools(game)
        return _noted(data_frames.comparisons(compare(pools, composed(a), composed(b))), notes)

    @errors_naming_arguments()
    def compare_scores(
        self,
        players: Names = (),
        *,
        rubric: GivenRubric = None,
        suite: str | Path | None = None,
        games: Names = (),
    ) -> "pd.DataFrame":
        """The gap between each two `players` in each score, on the matches that they all have played.

        A score's p-values are corrected for the number of pairs. `rubric`, `suite` and `games` are as in `score`.
        """
        board, notes = self.analysis.comparable(rubric, suite, Scope(as_list(games), as_list(players), shared=True))
        found = [gap for name in score_names(board) for gap in differences(board.players, name)]
        return _noted(data_frames.score_differences(found), notes + board.notes)

    @errors_naming_arguments()
    def ranks(
        self,
        players: Names = (),
        *,
        rubric: GivenRubric = None,
        suite: str | Path | None = None,
        games: Names = (),
    ) -> "pd.DataFrame":
        """The best and the worst place that each of the `players` may hold in each score.

        It rests on `compare_scores`. `rubric`, `suite` and `games` are as in `score`.
        """
        board, notes = self.analysis.comparable(rubric, suite, Scope(as_list(games), as_list(players), shared=True))
        found = [rank for name in score_names(board) for rank in ranks(board.players, name)]
        return _noted(data_frames.ranks(found), notes + board.notes)

    @errors_naming_arguments()
    def paper(
        self,
        folder: StrPath,
        *,
        rubric: GivenRubric = None,
        suite: str | Path | None = None,
        games: Names = (),
        players: Names = (),
    ) -> list[Path]:
        """Write LaTeX tables and PDF and PNG figures into `folder`, and return their paths.

        They rest on the matches that all the `players` have played. `rubric`, `suite` and `games` are as in `score`.
        """
        scope = Scope(as_list(games), as_list(players), shared=True)
        written, notes = self.analysis.write_paper(Path(folder).expanduser(), rubric, suite, scope)
        _warn(list(map(naming_arguments, notes)))
        return written

    @errors_naming_arguments()
    def grade(
        self,
        *,
        players: Names = (),
        games: Names = (),
        effort: float = 1.0,
        workers: int | None = None,
        ray_address: str | None = None,
        win_rates: bool = False,
        on_event: Listener | None = None,
    ) -> "pd.DataFrame":
        """Grade what has no grades yet, and give a row for each player and scene. `decisions` then holds each grade.

        Args:
            `players`: Whose decisions. The default is the models and people in a match, or else its evaluated players.
            `games`: Only these games.
            `effort`: So many times the usual roll-outs, from 1 to 100.
            `workers`: How many processes. The default is one for each core, up to 8.
            `ray_address`: A Ray cluster to run them on.
            `win_rates`: Give each player's win rate against each opponent, raw and without luck.
            `on_event`: Is called with each `Progress`.
        """
        from octathlon.grading import folder  # It loads the runner.

        options = folder.GradeOptions(as_list(players), as_list(games), effort, workers, ray_address)
        report = follow(
            lambda send: folder.grade(self.summaries, self.paths, options, send), on_event or (lambda _: None)
        )
        vars(self).pop("decisions", None)
        boards = grade_tables.named_boards(report.seats)
        if win_rates:
            frame = data_frames.grades(grade_tables.win_rate_rows(boards), grade_tables.WIN_RATE_COLUMNS)
        else:
            frame = data_frames.grades(grade_tables.player_rows(boards), grade_tables.PLAYER_COLUMNS)
        return _noted(frame, [*report.notes, *report.failures])


def _noted(frame: "pd.DataFrame", notes: Sequence[str]) -> "pd.DataFrame":
    frame.attrs["notes"] = list(map(naming_arguments, notes))
    _warn(frame.attrs["notes"])
    return frame


def _warn(notes: Sequence[str]) -> None:
    for note in notes:
        logger.warning("%s", printable(note))
