"""What the leaderboard and the list of matches show. Every figure comes from `agent_eval`."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from agent_eval.grading.puzzles import Attempt, attempts_in, solved_by
from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.matches import Pool
from agent_eval.ratings.pools import overall, pool_summaries
from agent_eval.ratings.scale import Scale
from agent_eval.ratings.win_graph import meetings
from agent_eval.records.conditions import identity, names_in
from agent_eval.records.totals import Totals
from agent_eval.records.trajectory import Usage, digest
from agent_eval.scores.rubric import OVERALL, Rubric
from agent_eval.scores.scoreboard import Scoreboard, score
from octathlon import __version__
from octathlon.tasks.suites import rubric_for
from octathlon.viewer import figures
from octathlon.viewer.assets import Json as Json
from octathlon.viewer.folder import FolderContents, installed

TABLES = ("leaderboard", "matches", "scored", "meetings")
"""The methods of `Overview` whose data a page loads by that name."""


@dataclass(frozen=True)
class Presentation:
    title: str
    rubric: Rubric | None
    """Without one, the matches decide."""
    anchor: str | None = None
    scale: Scale | None = None


class Overview:
    def __init__(self, contents: FolderContents, presentation: Presentation) -> None:
        self.contents = contents
        self._shown = presentation
        self.summaries = [contents.matches[match_id].summary for match_id in sorted(contents.matches)]
        self.names = names_in(self.summaries)[0]
        self.players = {digest(name): name for name in sorted(self.names.values())}
        """By a key that may stand in a file's name."""
        pools, notes = pool_summaries(self.summaries)
        whole, conflicts = overall(pools)
        self._pools = ({OVERALL: whole} if whole else {}) | self._by_key(pools)
        self._notes = [*contents.conflicts, *notes, *conflicts]

    def site(self) -> Json:
        """What every page needs."""
        played = {summary.game for summary in self.summaries}
        return {
            "title": self._shown.title,
            "version": __version__,
            "games": {name: title_of(name) for name in sorted(played)},
            "players": list(self.players.values()),
            "player_keys": list(self.players),
            "matches": len(self.summaries),
            "unfinished": self.contents.unfinished,
            "damaged": self.contents.damaged,
        }

    def leaderboard(self) -> Json:
        boards, notes = [], list(self._notes)
        anchor = self._shown.anchor
        if anchor is not None and self._pools and anchor not in self.names.values():
            notes.append(f"The anchor, {anchor}, has finished no match, so the mean is 0.")
        for key, pool in self._pools.items():
            own_anchor = anchor if anchor in pool.players() else None
            rated, remarks = rate([pool], anchor=own_anchor, scale=self._shown.scale)
            for number, board in enumerate(rated, 1):
                used = Totals.of(rating.totals for rating in board.ratings if rating.totals)
                own = {"key": key, "group": number, "spent": figures.spent(used)}
                boards.append(figures.board_of(board, pool, remarks) | own)
            notes += [] if rated else remarks
        shares = solved_by(self.attempts, lambda attempt: attempt.game)
        return {
            "boards": boards,
            "notes": notes,
            "spent": figures.spent(self._usage()),
            "puzzles": figures.shares_of(shares),
            "puzzle_games": {game: title_of(game) for game in sorted({attempt.game for attempt in self.attempts})},
            "rubric": self._scores.rubric.name,
            "anchored": bool(self._scores.rubric.scenes),
            "abilities": list(self._scores.rubric.abilities),
            **self._abilities(self._scores, notes),
            "by_pool": {key: self._abilities(board, notes) for key, board in self._pool_scores.items()},
        }

    def matches(self) -> Json:
        pools = list(self._pools.values())
        rows = [
            figures.row_of(saved, self.names) | {"pools": [n for n, pool in enumerate(pools) if match_id in pool.by_id]}
            for match_id, saved in self.contents.matches.items()
        ]
        return {"pools": [pool.name for pool in pools], "keys": list(self._pools), "rows": rows}

    def scored(self) -> Json:
        """The matches behind each ability score."""
        by_pool = {key: figures.scored_matches(board, self.names) for key, board in self._pool_scores.items()}
        anchored = bool(self._scores.rubric.scenes)
        return figures.scored_matches(self._scores, self.names) | {"by_pool": by_pool, "anchored": anchored}

    def meetings(self) -> Json:
        """In each pool, the matches behind each head-to-head rate."""
        return {
            key: [{"players": sorted(pair), "matches": ids} for pair, ids in meetings(pool).items()]
            for key, pool in self._pools.items()
        }

    @cached_property
    def attempts(self) -> list[Attempt]:
        """At puzzles, under the names that the players have in the whole folder."""
        found = attempts_in(self.summaries)
        entrants = (self.contents.matches[attempt.match_id].summary.seats[0].entrant for attempt in found)
        return [one._replace(player=self.names[identity(who)]) for one, who in zip(found, entrants, strict=True)]

    @cached_property
    def _scores(self) -> Scoreboard:
        return score(self.summaries, rubric_for(self._shown.rubric, None, self.summaries))

    @cached_property
    def _pool_scores(self) -> dict[str, Scoreboard]:
        """A game's table is scored on its own matches. A lone table has the whole folder's scores."""
        return {
            key: score([self.contents.matches[match_id].summary for match_id in pool.by_id], self._scores.rubric)
            for key, pool in self._pools.items()
            if pool.game and len(self._pools) > 1
        }

    def _abilities(self, board: Scoreboard, said: list[str]) -> Json:
        return {
            "scores": figures.scores_of(board, self.names),
            "score_notes": [n for n in board.notes if n not in said],
        }

    def _usage(self) -> Usage:
        whole = Usage()
        for usage in (seat.usage for summary in self.summaries for seat in summary.seats if seat.usage.calls):
            whole.add(usage)
        return whole

    def _by_key(self, pools: list[Pool]) -> dict[str, Pool]:
        """A pool's name changes as others appear beside it, so an address holds its game and its place by age."""
        seen: Counter[str | None] = Counter()
        keys = {}
        for pool in sorted(pools, key=lambda pool: sorted(self.contents.matches[one].stamp for one in pool.by_id)):
            seen[pool.game] += 1
            keys[id(pool)] = f"{pool.game}-{seen[pool.game]}" if seen[pool.game] > 1 else str(pool.game)
        return {keys[id(pool)]: pool for pool in pools}


def title_of(game: str) -> str:
    return found.title if (found := installed(game)) else game
