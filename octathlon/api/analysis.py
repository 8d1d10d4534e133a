"""The figures of a set of matches. `Results` shows them as frames, and the command line as tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.matches import Pool
from agent_eval.ratings.pools import pool_summaries, with_overall
from agent_eval.records.files import read_trajectory
from agent_eval.records.trajectory import Summary
from agent_eval.scores.rubric import Rubric
from agent_eval.scores.scope import Scope
from agent_eval.scores.scoreboard import Scoreboard, score_within
from agent_eval.social.gains import SeatBoard, gains
from agent_eval.social.persuasion import SpeakerEffects, persuasion
from games import InputError
from games._common.settings import composed
from octathlon.reports.paper.files import write_paper
from octathlon.tasks.suites import Suite, load_scale, rubric_for

NO_BELIEFS = "in no match there did a player state its chances before and after another spoke. See docs/social.md."

GivenRubric = Rubric | str | Path | None


@dataclass(frozen=True)
class Analysis:
    summaries: list[Summary]
    paths: Mapping[str, Path]
    rubric: str | None = None
    scale: str | None = None
    """These two are the defaults of the suite that was played, if one was."""

    def scoreboard(self, rubric: GivenRubric, suite: str | Path | None, scope: Scope) -> tuple[Scoreboard, list[str]]:
        """The ability scores, and a note on each player that has not finished the suite."""
        summaries, notes = self._in_suite(suite)
        board = score_within(summaries, rubric_for(rubric or (None if suite else self.rubric), suite, summaries), scope)
        if not board.players:
            raise InputError(" ".join(["no match has an evaluated player with a metric to score.", *board.notes]))
        return board, notes

    def comparable(self, rubric: GivenRubric, suite: str | Path | None, scope: Scope) -> tuple[Scoreboard, list[str]]:
        """A scoreboard with at least two players."""
        board, notes = self.scoreboard(rubric, suite, scope)
        if len(board.players) < 2:
            raise InputError(f"only {board.players[0].player} has scores here. A comparison needs two players.")
        return board, notes

    def pools(self, game: str | None, suite: str | Path | None = None) -> tuple[list[Pool], list[str]]:
        pools, notes = pool_summaries(self._in_suite(suite)[0])
        pools, conflicts = with_overall(pools, game)
        return pools, notes + conflicts

    def gain_boards(self, reference: str, game: str | None) -> list[SeatBoard]:
        """What each player with one seat got beyond `reference`."""
        if not (boards := gains(self._of_game(game), composed(reference))):
            raise InputError(
                f"no player there had one seat on a seed on which {reference} had the same seat. "
                f"Play both with: octathlon play GAME --players {reference} --among PLAYER"
            )
        return boards

    def speaker_effects(self, game: str | None = None) -> list[tuple[Pool, list[SpeakerEffects]]]:
        """How far speakers moved their listeners, in the matches between different players."""
        mixed = [s for s in self._of_game(game) if len({seat.entrant.key for seat in s.seats}) > 1]
        whole = (read_trajectory(self.paths[one.match_id]).model_copy(update={"summary": one}) for one in mixed)
        return persuasion(mixed, whole)

    def write_paper(
        self, folder: Path, rubric: GivenRubric, suite: str | Path | None, scope: Scope
    ) -> tuple[list[Path], list[str]]:
        board, notes = self.scoreboard(rubric, suite, scope)
        scored = {match_id for player in board.players for game in player.games for match_id in game.match_ids}
        pools, unpooled = Analysis([one for one in self.summaries if one.match_id in scored], {}).pools(None)
        scale = Suite.named(str(suite)).scale if suite else self.scale
        ratings, unrated = rate(pools, scale=load_scale(scale) if scale else None)
        return write_paper(board, ratings, folder), [*notes, *board.notes, *unpooled, *unrated]

    def _of_game(self, game: str | None) -> list[Summary]:
        if game is None:
            return self.summaries
        kept = {match_id for pool in self.pools(game)[0] for match_id in pool.match_ids}
        return [summary for summary in self.summaries if summary.match_id in kept]

    def _in_suite(self, suite: str | Path | None) -> tuple[list[Summary], list[str]]:
        summaries, notes = Suite.named(str(suite)).select(self.summaries) if suite else (self.summaries, [])
        if suite and not summaries:
            raise InputError(f"no match of {suite} is there. Play it with: octathlon run --suite {suite} ...")
        return summaries, notes
