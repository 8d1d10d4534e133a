"""How wide a player's intervals will be, before it has played."""

import math
from collections import defaultdict
from collections.abc import Iterable

from agent_eval.intervals import t_95
from agent_eval.scores.anchors import Feed, ScoredScene
from agent_eval.scores.rubric import Rubric
from agent_eval.scores.scoreboard import over_games, over_metrics
from agent_eval.scores.weighted_sums import Term


def expected_margins(rubric: Rubric, planned: Iterable[tuple[ScoredScene, int]]) -> dict[str, float]:
    """Half the width of each score's 95% interval, in points, for so many seeds of each scene."""
    fed: dict[str, list[tuple[Feed, Term]]] = defaultdict(list)
    seeds: dict[Term, float] = {}
    for scene, count in planned:
        for metric, feed in scene.metrics.items():
            if anchor := feed.anchor:
                term = Term(scene.game, metric, (), anchor.scaled_spread)
                fed[scene.game].append((feed, term))
                seeds[term] = count * anchor.defined
    margins = {}
    for name, terms in over_games({game: over_metrics(own, rubric) for game, own in fed.items()}, rubric).items():
        parts = {term: (share * (term.spread or 0)) ** 2 / seeds[term] for term, share in terms.items()}
        variance = sum(parts.values())
        freedom = variance**2 / sum(part**2 / seeds[term] for term, part in parts.items())
        margins[name] = 100 * t_95(freedom) * math.sqrt(variance)
    return margins
