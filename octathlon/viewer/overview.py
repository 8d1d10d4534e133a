"""What the leaderboard and the list of matches show. Every figure comes from `agent_eval`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from agent_eval.grading.puzzles import Solved, attempts_in, solved_by
from agent_eval.intervals import Interval
from agent_eval.ratings.leaderboards import Leaderboard, rate
from agent_eval.ratings.matches import Pool
from agent_eval.ratings.pools import overall, pool_summaries
from agent_eval.ratings.scale import Scale
from agent_eval.records.conditions import Identity, identity, player_names
from agent_eval.records.totals import FAULTS, Totals
from agent_eval.records.trajectory import SeatRecord
from agent_eval.scores.rubric import OVERALL, Rubric
from agent_eval.scores.scoreboard import PlayerScore, Scoreboard, score
from octathlon import __version__
from octathlon.tasks.suites import rubric_for
from octathlon.viewer.folder import FolderContents, SavedMatch, installed

Json = dict[str, Any]
TABLES = ("leaderboard", "matches", "scored")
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
        self._summaries = [contents.matches[match_id].summary for match_id in sorted(contents.matches)]
        self.names = player_names(seat.entrant for summary in self._summaries for seat in summary.seats)[0]
        pools, notes = pool_summaries(self._summaries)
        whole, conflicts = overall(pools)
        self._pools = [whole, *pools] if whole else pools
        self._notes = [*contents.conflicts, *notes, *conflicts]

    def site(self) -> Json:
        """What every page needs."""
        played = {name: installed(name) for name in sorted({summary.game for summary in self._summaries})}
        return {
            "title": self._shown.title,
            "version": __version__,
            "games": {name: game.title if game else name for name, game in played.items()},
            "players": sorted(self.names.values()),
            "matches": len(self._summaries),
            "unfinished": self.contents.unfinished,
            "damaged": self.contents.damaged,
        }

    def leaderboard(self) -> Json:
        boards, notes = [], list(self._notes)
        anchor = self._shown.anchor
        if anchor is not None and self._pools and anchor not in self.names.values():
            notes.append(f"The anchor, {anchor}, has finished no match, so the mean is 0.")
        for pool in self._pools:
            own_anchor = anchor if anchor in pool.players() else None
            rated, remarks = rate([pool], anchor=own_anchor, scale=self._shown.scale)
            boards += [_board(board, pool, remarks) for board in rated]
            notes += [] if rated else remarks
        return {
            "boards": boards,
            "notes": notes,
            "puzzles": [
                {"player": player, "games": {game: _solved(found) for game, found in solved.items()}}
                for player, solved in solved_by(attempts_in(self._summaries), lambda attempt: attempt.game).items()
            ],
            "abilities": list(self._scores.rubric.abilities),
            "scores": [_player_score(player) for player in self._scores.players],
            "score_notes": [note for note in self._scores.notes if note not in notes],
        }

    def matches(self) -> Json:
        rows = [
            _row(saved, self.names) | {"pools": [n for n, pool in enumerate(self._pools) if match_id in pool.match_ids]}
            for match_id, saved in self.contents.matches.items()
        ]
        return {"pools": [pool.name for pool in self._pools], "rows": rows}

    def scored(self) -> Json:
        """The matches behind each player's ability scores."""
        players = [
            [player.player, sorted(match_id for game in player.games for match_id in game.match_ids)]
            for player in self._scores.players
        ]
        return {"players": players}

    @cached_property
    def _scores(self) -> Scoreboard:
        return score(self._summaries, rubric_for(self._shown.rubric, None, self._summaries))


def _board(board: Leaderboard, pool: Pool, remarks: Sequence[str]) -> Json:
    players = [rating.player for rating in board.ratings]
    return {
        "name": board.name,
        "pool": pool.name,
        "game": board.game,
        "simulated": board.simulated,
        "races": any(len(match.places) == 1 for match in pool.matches),
        "zero": f"on the scale {board.scale}" if board.scale else f"{board.anchor or 'the mean'} at 0",
        "ratings": [
            {"player": r.player, "elo": r.elo, "low": r.low, "high": r.high, "matches": r.matches, "wins": r.win_rate}
            | _totals(r.totals)
            for r in board.ratings
        ],
        "matrix": [[board.head_to_head.get((player, other)) for other in players] for player in players],
        "notes": [*board.notes, *remarks],
    }


def _totals(totals: Totals | None) -> Json:
    if totals is None or not totals.calls:
        return {}
    return {
        "calls": totals.calls,
        "invalid": sum(totals.fault_rate(fault) or 0 for fault in FAULTS),
        "fallback": totals.fallback_rate,
        "flagged": totals.flagged,
        "latency": totals.seconds_per_decision,
        "cost": totals.cost_per_match,
    }


def _player_score(player: PlayerScore) -> Json:
    return {
        "player": player.player,
        "group": player.group,
        "coverage": player.coverage,
        "flagged": player.totals.flagged,
        "scores": _intervals(player.scores),
        "games": {game.game: _intervals(game.scores) for game in player.games if OVERALL in game.scores},
        "simulated": [game.game for game in player.games if game.simulated],
    }


def _solved(found: Solved) -> Json:
    return found.share._asdict() | {"puzzles": found.puzzles}


def _intervals(scores: Mapping[str, Interval]) -> Json:
    return {name: {"mean": found.mean, "low": found.low, "high": found.high} for name, found in scores.items()}


def _row(saved: SavedMatch, names: Mapping[Identity, str]) -> Json:
    summary = saved.summary
    alike: dict[tuple[str, str], list[SeatRecord]] = defaultdict(list)
    for seat in sorted(summary.seats, key=lambda seat: seat.rank):
        alike[names[identity(seat.entrant)], seat.outcome].append(seat)
    costs = [seat.usage.cost_usd for seat in summary.seats]
    return {
        "id": summary.match_id,
        "game": summary.game,
        "scene": summary.scene,
        "seed": summary.seed,
        "simulated": summary.simulated,
        "reason": summary.reason,
        "time": saved.stamp[0] // 10**9,
        "decisions": sum(seat.usage.decisions for seat in summary.seats),
        "cost": None if None in costs else sum(cost or 0 for cost in costs),
        "players": [
            {
                "name": name,
                "outcome": outcome,
                "seats": len(seats),
                "score": max(seat.score for seat in seats),
                "invalid": sum(seat.usage.invalid_replies for seat in seats),
                "fallbacks": sum(seat.usage.fallbacks for seat in seats),
            }
            for (name, outcome), seats in alike.items()
        ],
    }
