"""Leaderboards: Bradley-Terry ratings on the Elo scale, with all that a reader needs beside them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from agent_eval.ratings.matches import Duel, Match, Pool, contests, duels, is_self_play
from agent_eval.ratings.scale import Scale
from agent_eval.ratings.win_graph import Graph, beaten_by_each, connected_groups, opponents, perfect_record
from agent_eval.records.conduct import Conduct
from agent_eval.records.totals import Totals
from games._common.errors import InputError, unknown
from games._common.settings import composed
from games._common.wording import listed

DEFAULT_PRIOR = 0.25
MIN_PRIOR, MAX_PRIOR = 1e-6, 1e6
MAX_PLAYERS = 1000
FEW_SEEDS = 5


@dataclass(frozen=True)
class Rating:
    player: str
    elo: float
    low: float
    high: float
    matches: int
    """Not counting matches against only itself."""
    win_rate: float
    """A draw counts as half a win."""
    totals: Totals | None
    """`None` for results from a CSV file."""

    @cached_property
    def conduct(self) -> Conduct | None:
        """For compatibility only. Use `totals`."""
        return None if self.totals is None else Conduct(self.totals)


@dataclass(frozen=True)
class Leaderboard:
    """Players on one scale, best first."""

    name: str
    game: str | None
    """`None` for the overall board."""
    simulated: bool
    anchor: str | None
    """The player shown at 0, or `None` where the mean is 0."""
    ratings: list[Rating]
    head_to_head: dict[tuple[str, str], float]
    """The first player's win rate against the second, for those that met."""
    notes: list[str] = field(default_factory=list)
    scale: str | None = None
    """The shipped scale that the ratings are on, if any. Its scripted players keep their ratings, with no interval."""
    role: str | None = None
    """The one role, power or seat in which the players are rated, if any."""


def rate(
    pools: Sequence[Pool], *, anchor: str | None = None, prior: float | None = None, scale: Scale | None = None
) -> tuple[list[Leaderboard], list[str]]:
    """A board for each of `pools`, or each group in it that results connect; and notes on who cannot be compared.

    The mean rating is 0, unless `anchor` names the player to show at 0 or `scale` fixes the scripted players' ratings.
    `prior` is each player's number of draws against an imaginary opponent, which keep a perfect record finite.
    """
    prior = DEFAULT_PRIOR if prior is None else prior
    if prior != 0 and not MIN_PRIOR <= prior <= MAX_PRIOR:
        raise InputError(f"--prior is a number of drawn matches: 0, or from {MIN_PRIOR:f} to {MAX_PRIOR:,.0f}.")
    players = sorted(set().union(*(pool.players() for pool in pools)))
    if len(players) > MAX_PLAYERS:
        raise InputError(f"{len(players):,} players are more than the {MAX_PLAYERS:,} that can be rated at once.")
    anchor = anchor and composed(anchor)
    if anchor is not None and anchor not in players:
        raise unknown("anchor", anchor, players)
    if anchor is not None and scale is not None:
        raise InputError("--anchor and --scale each say where zero is. Give one.")
    boards, notes = [], []
    for pool in pools:
        clusters = _clusters(pool.matches)
        beaten = beaten_by_each(duel for cluster, _ in clusters for duel in cluster)
        groups = connected_groups(beaten)
        if unrated := pool.players() - set(beaten):
            notes.append(f"{pool.name}: no rating for {listed(unrated)}, with no opponent in a match or on a seed.")
        if len(groups) > 1:
            notes.append(
                f"{pool.name}: these {len(groups)} groups share no opponents, so ratings compare only within a group: "
                f"{'; '.join(listed(group) for group in groups)}. Play matches between the groups to join them."
            )
        if pool.game and (fixed := _never_changed_sides(pool.matches)):
            notes.append(f"{pool.name}: {listed(fixed)} never changed sides, so any edge of a side is in the ratings.")
        records = _records(pool.matches)
        for number, (group, part) in enumerate(zip(groups, _split(clusters, groups), strict=True), 1):
            name = pool.name if len(groups) == 1 else f"{pool.name}, group {number}"
            held = scale.ratings_in(pool, group) if scale else {}
            if scale and not held:
                notes.append(f"{name}: not on the scale {scale.name}, since {scale.why_not(pool)}.")
            graph = {player: beaten[player] for player in group}
            board = _board(name, pool, graph, part, records, anchor, prior, held)
            boards.append(replace(board, scale=scale.name) if scale and held else board)
    return boards, notes


Clusters = list[tuple[list[Duel], int]]
"""The duels that share their luck, and how many independent clusters went just so."""


def _board(
    name: str,
    pool: Pool,
    beaten: Graph,
    clusters: Clusters,
    records: Mapping[str, tuple[int, float]],
    anchor: str | None,
    prior: float,
    held: Mapping[str, float],
) -> Leaderboard:
    from agent_eval.ratings.bradley_terry import Evidence, NoFiniteFit

    players = sorted(beaten)
    evidence = Evidence(players, [cluster for cluster, _ in clusters], [copies for _, copies in clusters])
    gap = perfect_record(_tied_together(beaten, held))
    if not gap and not held and not evidence.separates_players():
        gap = "some players were always on the same side"
    try:
        if gap and not prior:
            raise NoFiniteFit
        estimate = evidence.estimate(prior, held)
    except NoFiniteFit:
        raise InputError(
            f"{name}: {gap or 'some line-up has a perfect record'}, so --prior {prior:g} leaves no finite, "
            f"unique rating. Use the default, --prior {DEFAULT_PRIOR:g}, or play more matches."
        ) from None
    notes = [f"The prior, not play, sets part of these gaps: {gap}."] if gap else []
    if (seeds := sum(copies for _, copies in clusters)) < FEW_SEEDS:
        notes.append(f"With only {seeds} independent seed{'s' * (seeds > 1)}, the intervals are rough.")
    if anchor is not None and anchor not in beaten:
        notes.append(f"The anchor, {anchor}, has no rating here, so the mean is 0.")
        anchor = None
    zero = 0.0 if anchor is None else estimate.ratings[players.index(anchor)]
    ratings = [
        Rating(player, elo - zero, elo - zero - margin, elo - zero + margin, *records[player], pool.totals.get(player))
        for player, elo, margin in zip(players, estimate.ratings, estimate.margins, strict=True)
    ]
    ratings.sort(key=lambda rating: -round(rating.elo, 4))
    return Leaderboard(name, pool.game, pool.simulated, anchor, ratings, _head_to_head(clusters), notes)


def _tied_together(beaten: Graph, held: Mapping[str, float]) -> Graph:
    """Held ratings cannot drift apart, whatever the record."""
    return {player: others | held.keys() if player in held else others for player, others in beaten.items()}


def _clusters(matches: Iterable[Match]) -> Clusters:
    duels_of = cache(duels)
    seeded: dict[Hashable, list[Duel]] = defaultdict(list)
    unseeded = []
    for match, copies in Counter(contests(matches)).items():
        if match.seed is None:
            unseeded.append((duels_of(match.places), copies))
        else:
            seeded[match.game, match.seed] += duels_of(match.places) * copies
    clusters = unseeded + [(cluster, 1) for cluster in seeded.values()]
    return [(cluster, copies) for cluster, copies in clusters if cluster]


def _split(clusters: Clusters, groups: list[set[str]]) -> list[Clusters]:
    if len(groups) == 1:
        return [clusters]
    group_of = {player: number for number, group in enumerate(groups) for player in group}
    parts: list[Clusters] = [[] for _ in groups]
    for cluster, copies in clusters:
        pieces = defaultdict(list)
        for duel in cluster:
            pieces[group_of[duel.pairing[0][0]]].append(duel)
        for number, piece in pieces.items():
            parts[number].append((piece, copies))
    return parts


def _records(matches: Iterable[Match]) -> dict[str, tuple[int, float]]:
    """Each player's number of matches and win rate."""
    played: Counter[str] = Counter()
    won: dict[str, float] = defaultdict(float)
    for places, copies in Counter(match.places for match in matches).items():
        seats = Counter(place.player for place in places)
        if not is_self_play([place.player for place in places]):
            played.update(dict.fromkeys(seats, copies))
            for place in places:
                won[place.player] += copies * place.points / seats[place.player]
    return {player: (count, won[player] / count) for player, count in played.items()}


def _never_changed_sides(matches: Iterable[Match]) -> list[str]:
    sides: dict[str, list[str]] = defaultdict(list)
    for match in matches:
        if len(match.places) > 1 and match.places[0].position:
            for place in match.places:
                sides[place.player].append(place.side)
    return [player for player, held in sides.items() if len(held) > 1 and len(set(held)) == 1]


def _head_to_head(clusters: Clusters) -> dict[tuple[str, str], float]:
    counts: Counter[Duel] = Counter()
    for cluster, copies in clusters:
        for duel in cluster:
            counts[duel] += copies
    won: dict[tuple[str, str], float] = defaultdict(float)
    for duel, count in counts.items():
        for first, second in opponents(duel):
            won[first, second] += count * duel.weight * duel.points
            won[second, first] += count * duel.weight * (1 - duel.points)
    return {(first, second): points / (points + won[second, first]) for (first, second), points in won.items()}
