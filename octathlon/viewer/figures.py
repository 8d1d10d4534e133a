"""Ratings, scores, totals and matches from `agent_eval`, in the form that the pages read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from agent_eval.grading.puzzles import Solved
from agent_eval.ratings.leaderboards import Leaderboard
from agent_eval.ratings.matches import Pool, is_self_play
from agent_eval.records.conditions import Identity, identity
from agent_eval.records.totals import FAULTS, Totals
from agent_eval.records.trajectory import POINTS, SeatRecord, Usage, total_cost
from agent_eval.scores.scoreboard import PlayerScore, Scoreboard, Scores
from octathlon.viewer.assets import Json
from octathlon.viewer.folder import SavedMatch

Names = Mapping[Identity, str]
_SPENT = {"calls", "input_tokens", "cached_tokens", "output_tokens", "reasoning_tokens"}


def board_of(board: Leaderboard, pool: Pool, remarks: Sequence[str]) -> Json:
    players = [rating.player for rating in board.ratings]
    return {
        "name": board.name,
        "pool": pool.name,
        "game": board.game,
        "games": sorted({game for game, *_ in pool.builds}),
        "simulated": board.simulated,
        "races": any(len(match.places) == 1 for match in pool.matches),
        "zero": f"on the scale {board.scale}" if board.scale else f"{board.anchor or 'the mean'} at 0",
        "ratings": [
            {"player": r.player, "elo": r.elo, "low": r.low, "high": r.high, "matches": r.matches, "wins": r.win_rate}
            | (totals_of(r.totals) if r.totals and r.totals.calls else {})
            for r in board.ratings
        ],
        "matrix": [[board.head_to_head.get((player, other)) for other in players] for player in players],
        "notes": [*board.notes, *remarks],
    }


def spent(usage: Usage) -> Json:
    return usage.model_dump(include=_SPENT) | {"total_cost": usage.cost_usd}


def totals_of(totals: Totals) -> Json:
    return spent(totals) | {
        "played": totals.matches,
        "invalid": sum(totals.fault_rate(fault) or 0 for fault in FAULTS),
        "fallback": totals.fallback_rate,
        "flagged": totals.flagged,
        "latency": totals.seconds_per_decision,
        "cost": totals.cost_per_match,
    }


def scores_of(board: Scoreboard, names: Names) -> list[Json]:
    return [
        {
            "player": _name(player, names),
            "group": player.group,
            "coverage": player.coverage,
            "flagged": player.totals.flagged,
            "scores": _intervals(player.scores),
            "games": {game.game: _intervals(game.scores) for game in player.games},
            "simulated": [game.game for game in player.games if game.simulated],
        }
        for player in board.players
    ]


def _intervals(scores: Scores) -> Json:
    return {name: found._asdict() for name, found in scores.items()}


def scored_matches(board: Scoreboard, names: Names) -> Json:
    """For each player, the ids of its scored matches, and the places among them of those behind each score."""
    players, places = [], []
    for player in board.players:
        behind = {name: {one.match_id for term in terms for one in term.values} for name, terms in player.sums.items()}
        ids = sorted(set().union(*behind.values()))
        players.append([_name(player, names), ids])
        places.append({name: [n for n, match_id in enumerate(ids) if match_id in own] for name, own in behind.items()})
    return {"players": players, "places": places}


def _name(player: PlayerScore, names: Names) -> str:
    """A scoreboard tells two set-ups of one label apart only if it has both, and the site has one name for each."""
    seen = player.games[0].samples[0].observations[0]
    return names[identity(seen.summary.seats[seen.seats[0]].entrant)]


def row_of(saved: SavedMatch, names: Names) -> Json:
    """A player has one entry for each outcome among its seats, the best first."""
    summary = saved.summary
    players = [names[identity(seat.entrant)] for seat in summary.seats]
    alike: dict[tuple[str, str], list[SeatRecord]] = defaultdict(list)
    for player, seat in sorted(zip(players, summary.seats, strict=True), key=lambda held: _standing(held[1])):
        alike[player, seat.outcome].append(seat)
    return {
        "id": summary.match_id,
        "game": summary.game,
        "scene": summary.scene,
        "seed": summary.seed,
        "simulated": summary.simulated,
        "reason": summary.reason,
        "time": saved.stamp[0] // 10**9,
        "decisions": sum(seat.usage.decisions for seat in summary.seats),
        "cost": total_cost(seat.usage.cost_usd for seat in summary.seats),
        "self_play": is_self_play(players),
        "players": [{"name": name, "outcome": outcome} | _seats(seats) for (name, outcome), seats in alike.items()],
    }


def _standing(seat: SeatRecord) -> tuple[float, int]:
    return -POINTS[seat.outcome], seat.rank


def _seats(seats: Sequence[SeatRecord]) -> Json:
    """Most seats of a large folder are scripted, so what they lack is left out."""
    shown: Json = {
        "seats": len(seats),
        "score": max(seat.score for seat in seats),
        "decisions": sum(seat.usage.decisions for seat in seats),
        "invalid": sum(seat.usage.invalid_replies for seat in seats),
        "fallbacks": sum(seat.usage.fallbacks for seat in seats),
    }
    if shown["invalid"] or any(seat.usage.calls for seat in seats):
        usage = Usage()
        for seat in seats:
            usage.add(seat.usage)
        shown |= spent(usage) | {"faults": usage.faults}
    return shown


def shares_of(solved: Mapping[str, Mapping[str, Solved]]) -> list[Json]:
    return [
        {"player": player, "games": {name: one.share._asdict() | {"puzzles": one.puzzles} for name, one in own.items()}}
        for player, own in solved.items()
    ]
