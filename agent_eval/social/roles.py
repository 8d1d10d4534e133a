"""Ratings in each role, power or seat, on the scale of the game's own leaderboard."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from agent_eval.ratings.leaderboards import DEFAULT_PRIOR, Leaderboard, Rating
from agent_eval.ratings.matches import Duel, Match, Place, Pool, duels

_IN_ROLE, _FOR, _AGAINST = "\0", "\1for", "\1against"
"""No name holds these. The first marks a player in the role; the other two are apart by the role's own edge."""


def rate_by_role(pools: Sequence[Pool], boards: Sequence[Leaderboard]) -> list[Leaderboard]:
    """A board for each role in each game's board among `boards`, which `rate` made of `pools`.

    Every other seat is held at its player's rating in the game, and the role's own edge is taken out.
    """
    found = []
    for pool in pools:
        for board in boards:
            if pool.game and (board.name == pool.name or board.name.startswith(f"{pool.name}, group ")):
                rated = {rating.player for rating in board.ratings}
                matches = [m for m in pool.matches if len(m.places) > 1 and {p.player for p in m.places} <= rated]
                for role in sorted({place.position for match in matches for place in match.places} - {""}):
                    if ratings := _ratings_in(role, matches, {r.player: r.elo for r in board.ratings}):
                        name = f"{board.name} as {role}"
                        found.append(replace(board, name=name, role=role, ratings=ratings, head_to_head={}, notes=[]))
    return found


def _ratings_in(role: str, matches: Sequence[Match], overall: Mapping[str, float]) -> list[Rating]:
    from agent_eval.ratings.bradley_terry import Evidence

    clusters: dict[str | None, list[Duel]] = defaultdict(list)
    points: dict[str, list[float]] = defaultdict(list)
    for match in matches:
        if found := _duels_of(role, match.places):
            clusters[match.seed] += found
            for player, taken in {p.player: p.points for p in match.places if p.position == role}.items():
                points[player].append(taken)
    if not clusters:
        return []
    in_role = {_IN_ROLE + player: overall[player] for player in points}
    evidence = Evidence([*in_role, *overall, _AGAINST, _FOR], list(clusters.values()), [1] * len(clusters))
    centre = fmean(overall.values())
    # First the edge, as if each player were as good in this role as in any. Then the players, given that edge.
    edge = evidence.estimate(DEFAULT_PRIOR, {**in_role, **overall, _AGAINST: centre}).ratings[-1] - centre
    fit = evidence.estimate(DEFAULT_PRIOR, {**overall, _AGAINST: centre - edge / 2, _FOR: centre + edge / 2})
    ratings = [
        Rating(player, elo, elo - margin, elo + margin, len(taken), fmean(taken), None)
        for (player, taken), elo, margin in zip(points.items(), fit.ratings, fit.margins, strict=False)
    ]
    return sorted(ratings, key=lambda rating: (-round(rating.elo, 4), rating.player))


def _duels_of(role: str, places: Sequence[Place]) -> list[Duel]:
    found = []
    for duel in duels(p._replace(player=_IN_ROLE + p.player) if p.position == role else p for p in places):
        if shares := [share for name, share in duel.pairing if name.startswith(_IN_ROLE)]:
            side = (sum(shares) > 1e-9) - (sum(shares) < -1e-9)
            found.append(duel._replace(pairing=(*duel.pairing, (_FOR, side), (_AGAINST, -side))))
    return found
