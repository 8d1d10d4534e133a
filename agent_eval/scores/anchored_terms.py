"""A player's matches as terms on the scale from `random` to `expert`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from agent_eval.records.trajectory import Summary
from agent_eval.scores.anchors import REFERENCE, Anchor, ScoredScene, script_of
from agent_eval.scores.measurements import Observation, Sample, observation
from agent_eval.scores.weighted_sums import MatchValue, Term
from games._common.wording import counted

LEAD = "lead"
"""A metric of every game with several seats: the seat's score less the best of the others."""


class AnchoredScenes:
    """`summaries` are searched for the matches of the reference player."""

    def __init__(self, scenes: Sequence[ScoredScene], summaries: Iterable[Summary]) -> None:
        self._scenes = scenes
        self._references = {
            (id(scene), summary.seed, number): observation(summary, [number])
            for summary in summaries
            for number, seat in enumerate(summary.seats)
            if script_of(seat.entrant) == REFERENCE and (scene := self._scene(summary, (number,))) and scene.one_seat
        }

    def scene_of(self, sample: Sample) -> ScoredScene:
        scene = self._scene(sample.observations[0].summary, sample.observations[0].seats)
        assert scene is not None
        return scene

    def regrouped(self, player: str, samples: Iterable[Sample]) -> tuple[list[Sample], list[str]]:
        """One sample for each scene, whichever sides the player held; and a note on the matches outside them all."""
        kept: dict[tuple[int, str, str], Sample] = {}
        outside: Counter[str] = Counter()
        for sample in samples:
            conditions = sample.conditions._replace(side="")
            for seen in sample.observations:
                if scene := self._scene(seen.summary, seen.seats):
                    key = id(scene), conditions.release, conditions.on_invalid
                    kept.setdefault(key, Sample(conditions, among_peers=False)).add(seen)
                else:
                    outside[conditions.game] += 1
        games = ", ".join(f"{counted(count, 'match')} of {game}" for game, count in sorted(outside.items()))
        return list(kept.values()), [f"{player}: left out {games}, in scenes that the rubric does not have."] * bool(
            games
        )

    def terms(self, sample: Sample) -> dict[str, Term]:
        scene, found = self.scene_of(sample), {}
        for metric, feed in scene.metrics.items():
            if (anchor := feed.anchor) and (values := tuple(self._values(scene, metric, anchor, sample))):
                found[metric] = Term(scene.game, metric, values, anchor.scaled_spread)
        return found

    def _values(self, scene: ScoredScene, metric: str, anchor: Anchor, sample: Sample) -> Iterator[MatchValue]:
        for seen in sample.observations:
            position = position_of(seen)
            if anchor.by_position and position not in anchor.by_position:
                continue
            reference = self._references.get((id(scene), seen.seed, seen.seats[0]))
            # A player that never had the occasion has gained nothing.
            own = anchor.worst if seen.forfeited else metric_in(seen, metric) or 0.0
            value = anchor.without_luck(
                own, position, None if reference is None else metric_in(reference, metric) or 0.0
            )
            yield MatchValue(seen.match_id, seen.seed, anchor.scaled(value))

    def _scene(self, summary: Summary, seats: tuple[int, ...]) -> ScoredScene | None:
        return next((scene for scene in self._scenes if scene.holds(summary, seats)), None)


def metric_in(seen: Observation, metric: str) -> float | None:
    if metric != LEAD:
        return seen.values.get(metric)
    scores = [seat.score for seat in seen.summary.seats]
    return fmean(scores[own] - max(scores[:own] + scores[own + 1 :], default=0) for own in seen.seats)


def position_of(seen: Observation) -> str:
    return seen.summary.seats[seen.seats[0]].position
