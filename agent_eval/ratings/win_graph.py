"""Who has beaten whom: which players results connect, and which have a perfect record."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from itertools import product

from agent_eval.ratings.matches import Duel, Match, Pool, contests, duels
from games._common.wording import listed

Graph = Mapping[str, set[str]]


def opponents(duel: Duel) -> Iterable[tuple[str, str]]:
    return product((p for p, share in duel.pairing if share > 0), (p for p, share in duel.pairing if share < 0))


def meetings(pool: Pool) -> dict[frozenset[str], list[str]]:
    """For each two players, the ids of the matches behind their head-to-head rate. Of a race, each one's match."""
    together: dict[Hashable, dict[str, Match]] = defaultdict(dict)
    for match_id, match in pool.by_id.items():
        together[match_id if len(match.places) > 1 else match._replace(places=())][match_id] = match
    duels_of = cache(duels)
    found: dict[frozenset[str], list[str]] = defaultdict(list)
    for part in together.values():
        (contest,) = contests(part.values())
        for pair in {frozenset(pair) for duel in duels_of(contest.places) for pair in opponents(duel)}:
            found[pair] += [match_id for match_id, match in part.items() if any(p.player in pair for p in match.places)]
    return dict(found)


def beaten_by_each(every: Iterable[Duel]) -> Graph:
    """Whom each player has beaten or held to a draw."""
    beaten: dict[str, set[str]] = defaultdict(set)
    for duel in set(every):
        for first, second in opponents(duel):
            beaten[first].update([second] if duel.points > 0 else [])
            beaten[second].update([first] if duel.points < 1 else [])
    return dict(beaten)


def _reversed(graph: Graph) -> Graph:
    back: dict[str, set[str]] = {player: set() for player in graph}
    for player, others in graph.items():
        for other in others:
            back[other].add(player)
    return back


def _reach(start: str, *graphs: Graph) -> set[str]:
    seen, waiting = {start}, [start]
    while waiting:
        player = waiting.pop()
        new = set().union(*(graph[player] for graph in graphs)) - seen
        seen |= new
        waiting += new
    return seen


def connected_groups(beaten: Graph) -> list[set[str]]:
    """Players linked by a chain of opponents, the largest group first."""
    back = _reversed(beaten)
    groups, left = [], set(beaten)
    while left:
        groups.append(_reach(min(left), beaten, back))
        left -= groups[-1]
    return sorted(groups, key=len, reverse=True)


def perfect_record(beaten: Graph) -> str | None:
    """Says who never dropped a point to the rest, if anyone; the likelihood then has no maximum."""
    back = _reversed(beaten)
    facts = [
        f"{listed(players)} {verb} every match"
        for graph, verb in ((back, "won"), (beaten, "lost"))
        if (players := [player for player, others in graph.items() if not others])
    ]
    if facts:
        return " and ".join(facts)
    everyone, start = set(beaten), min(beaten)
    for top in (_reach(start, back), everyone - _reach(start, beaten)):
        if top and top != everyone:
            return f"{listed(top)} won every match against the rest"
    return None
