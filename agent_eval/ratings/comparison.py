"""Which of two players is better, from the difference between them on each seed that they share."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from agent_eval.intervals import Interval, known_mean, padded_interval, t_interval
from agent_eval.ratings.matches import Match, Place, Pool, points_against
from agent_eval.ratings.pools import overall_name
from games._common.errors import InputError, unknown


@dataclass(frozen=True)
class Comparison:
    """The first player minus the second, in one pool."""

    name: str
    simulated: bool
    seeds: int
    ahead: int
    """The number of seeds on which the first player did better."""
    behind: int
    lead: Interval
    """From -1 to 1: how much more often the first player finished ahead."""
    score: Interval | None
    """In the game's own score; `None` overall, without scores, or where the differences show no spread."""
    better: str | None
    """`None` if the lead's 95% interval holds 0."""


class Difference(NamedTuple):
    cluster: Hashable
    lead: float
    score: float | None


def compare(pools: Sequence[Pool], first: str, second: str) -> list[Comparison]:
    """A comparison for each pool in which the two met, or faced the same opponents from the same seats and seed."""
    players = sorted(set().union(*(pool.players() for pool in pools)))
    for player in (first, second):
        if player not in players:
            raise unknown("player", player, players)
    if first == second:
        raise InputError(f"both players are {first}. Name two different ones.")
    comparisons, shared = [], []
    for pool in pools:
        clusters = defaultdict(list)
        for difference in (*_meetings(pool.matches, first, second), *_stand_ins(pool.matches, first, second)):
            clusters[difference.cluster].append(difference)
        if not clusters:
            continue
        leads = [fmean(difference.lead for difference in cluster) for cluster in clusters.values()]
        scores = [known_mean(difference.score for difference in cluster) for cluster in clusters.values()]
        widest = round(max(map(abs, leads)), 9) or 1.0
        lead = padded_interval(leads, (-widest, widest), (-1.0, 1.0))
        score = _score_interval([score for score in scores if score is not None]) if pool.game else None
        ahead, behind = sum(value > 1e-9 for value in leads), sum(value < -1e-9 for value in leads)
        better = first if lead.low > 0 else second if lead.high < 0 else None
        name, simulated = pool.name, pool.simulated
        if pool.game:
            shared.append(pool)
        elif parts := [part for part in shared if part.matches[0] in pool.matches]:  # Not the games of other players.
            name, simulated = overall_name(parts), any(part.simulated for part in parts)
        comparisons.append(Comparison(name, simulated, len(leads), ahead, behind, lead, score, better))
    if not comparisons:
        raise InputError(
            f"{first} and {second} never met, nor faced the same opponents on the same seed. "
            "Play both with the same --seed, or use `octathlon rate`."
        )
    if len(comparisons) == 2 and len(shared) == 1:
        del comparisons[-1]  # They share only one of the games.
    return comparisons


def _meetings(matches: Iterable[Match], first: str, second: str) -> Iterator[Difference]:
    for number, match in enumerate(matches):
        ours, theirs = _seats(match, first), _seats(match, second)
        if edges := [2 * points_against(a.rank, b.rank) - 1 for a in ours for b in theirs if a.side != b.side]:
            cluster = number if match.seed is None else (match.game, match.seed)
            yield Difference(cluster, fmean(edges), _score_gap(ours, theirs))


def _stand_ins(matches: Iterable[Match], first: str, second: str) -> Iterator[Difference]:
    """Matches that are the same in all but which of the two held a set of seats."""
    alike: dict[tuple[Hashable, ...], dict[str, list[Match]]] = defaultdict(lambda: defaultdict(list))
    for match in matches:
        present = {place.player for place in match.places} & {first, second}
        if len(present) == 1 and match.seed is not None:
            line_up = tuple(None if place.player in present else place.player for place in match.places)
            if len(line_up) == 1 or any(line_up):
                alike[match.game, match.seed, match.settings, line_up][present.pop()].append(match)
    for key, played in alike.items():
        if len(played) == 2:
            ours, theirs = ([seat for m in played[player] for seat in _seats(m, player)] for player in (first, second))
            if len(played[first][0].places) == 1:
                lead = fmean(2 * points_against(-a.race_score, -b.race_score) - 1 for a in ours for b in theirs)
            else:
                lead = _win_rate(played[first], first) - _win_rate(played[second], second)
            yield Difference(key[:2], lead, _score_gap(ours, theirs))


def _seats(match: Match, player: str) -> list[Place]:
    return [place for place in match.places if place.player == player]


def _win_rate(matches: list[Match], player: str) -> float:
    """The share of seats on other sides that the player finished ahead of."""
    return fmean(
        points_against(seat.rank, other.rank)
        for match in matches
        for seat in _seats(match, player)
        for other in [place for place in match.places if place.side != seat.side] or [seat]
    )


def _score_gap(ours: list[Place], theirs: list[Place]) -> float | None:
    our_score, their_score = (known_mean(seat.score for seat in seats) for seats in (ours, theirs))
    return None if our_score is None or their_score is None else our_score - their_score


def _score_interval(gaps: list[float]) -> Interval | None:
    return t_interval(gaps) if len(set(gaps)) > 1 else None
