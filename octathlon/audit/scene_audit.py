"""One scene's audit: search on some seeds, then measure the finds beside the game's own players on others."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean, pstdev

from agent_eval.intervals import Interval, padded_interval
from agent_eval.records.conditions import identity
from agent_eval.records.trajectory import POINTS, Summary
from agent_eval.scores.rubric import OVERALL, Rubric
from agent_eval.scores.scoreboard import score
from games.players import EXPERT, has_expert
from octathlon.audit.candidates import starting_points
from octathlon.audit.climbing import Fitness, best_of, climb, simplified
from octathlon.audit.policies import Policy
from octathlon.audit.scene_play import Contender, ScenePlay
from octathlon.tasks.ladder import seed_points
from octathlon.tasks.suites import evaluating

SEARCH_SEEDS, FRESH_SEEDS = 5 * 10**8, 6 * 10**8
"""Far from the seeds of any suite, and from each other."""
SEEDS_PER_AUDIT = 10**5
OBSERVED_SEEDS = 4
_STARTS = 3
_SHARES = {"starts": 0.15, "short climbs": 0.25, "long climb": 0.4}
"""Of the budget. The rest goes on simplifying the best policy, and on a climb by score."""


@dataclass(frozen=True)
class AuditRow:
    """One policy or scripted player on the fresh seeds."""

    name: str
    who: Contender
    against_bot: Interval
    """Points from 0 to 1. In a one-seat game they go to the higher score on each seed."""
    against_expert: Interval | None
    outcomes: float
    """Its own wins against `bot` or the game's computer, with a draw as half."""
    score: Interval | None
    """The rubric's score for the game, against the suite's opponents."""

    @property
    def beats_bot(self) -> bool:
        return self.against_bot.low > 0.5


class SceneAudit:
    def __init__(self, play: ScenePlay, rubric: Rubric, target: str, seed: int) -> None:
        """The search plays against `target`."""
        self._play, self._rubric, self._target = play, rubric, target
        self._offset = seed * SEEDS_PER_AUDIT
        self._rng = Random(seed)
        self._spread = 1.0
        """Of the margins of victory."""

    async def search(self, budget: int) -> dict[str, Policy]:
        """The best policy by result and the best by score that about `budget` matches can find."""
        play, first = self._play, SEARCH_SEEDS + self._offset
        words = await play.vocabulary(range(first, first + (1 if play.example.table.external else OBSERVED_SEEDS)))
        per_seed = 1 if len(play.example.table.positions) == 1 else len(play.example.lineups)
        starts = starting_points(words, self._rng)[: max(_STARTS, int(budget * _SHARES["starts"]) // per_seed)]
        margins = [
            _margin(*played) for played in await asyncio.gather(*(play.seed(p, self._target, first) for p in starts))
        ]
        self._spread = max(pstdev(margins), fmean(map(abs, margins))) or 1.0

        async def climbed(start: Policy, fitness: Fitness, matches: float) -> Policy:
            before = play.played
            return await climb(start, fitness, words, self._rng, lambda: (play.played - before) / max(matches, 1))

        leaders = await best_of(starts, self._by_result, _STARTS)
        left = (budget - play.played) / (1 - _SHARES["starts"])
        peaks = [await climbed(start, self._by_result, left * _SHARES["short climbs"] / _STARTS) for start in leaders]
        [best] = await best_of(peaks, self._by_result, 1)
        best = await climbed(best, self._by_result, left * _SHARES["long climb"])
        best = await simplified(best, self._by_result, lambda: play.played / budget)
        [pleaser] = await best_of(list(dict.fromkeys([best, *peaks, *starts])), self._by_score, 1, most=4)
        pleaser = await climbed(pleaser, self._by_score, budget - play.played)
        return {"best by result": best} | ({"best by score": pleaser} if pleaser != best else {})

    async def measure(self, finds: dict[str, Policy], seeds: int) -> list[AuditRow]:
        game = self._play.scene.game_type
        expert = has_expert(game, self._play.example.table)
        cheap: dict[str, Contender] = {**finds, "first option": Policy((), "first"), "do nothing": Policy()}
        cheap |= {name: name for name in game.tricks}
        own: dict[str, Contender] = {name: name for name in ["random", "bot", *[EXPERT] * expert]}
        fresh = range(FRESH_SEEDS + self._offset, FRESH_SEEDS + self._offset + seeds)
        # An expert's matches are dear, so it meets only those whose figures decide the audit.
        meets_expert = {*finds, *game.tricks, "bot"} if expert else set()
        rows = (self._measured(name, who, fresh, name in meets_expert) for name, who in (cheap | own).items())
        return list(await asyncio.gather(*rows))

    async def _measured(self, name: str, who: Contender, seeds: range, meets_expert: bool) -> AuditRow:
        opponents = dict.fromkeys(["bot", *self._play.opponents, *[EXPERT] * meets_expert])
        met = {other: await asyncio.gather(*(self._play.seed(who, other, s) for s in seeds)) for other in opponents}
        points = {other: padded_interval([_points(*played) for played in met[other]]) for other in opponents}
        key = met["bot"][0][1]
        outcomes = [
            POINTS[s.outcome] for matches, _ in met["bot"] for m in matches for s in m.seats if s.entrant.key == key
        ]
        scored = [match for other in self._play.opponents for matches, _ in met[other] for match in matches]
        return AuditRow(name, who, points["bot"], points.get(EXPERT), fmean(outcomes), self._score(scored, key))

    async def _by_result(self, policy: Policy, number: int) -> float:
        """The margin shows the way while every match is lost."""
        matches, key = await self._play.seed(policy, self._target, SEARCH_SEEDS + self._offset + number)
        return _points(matches, key) + math.tanh(_margin(matches, key) / self._spread) / 2

    async def _by_score(self, policy: Policy, number: int) -> float:
        opponent = self._target if self._target in self._play.opponents else self._play.opponents[0]
        found = self._score(*await self._play.seed(policy, opponent, SEARCH_SEEDS + self._offset + number))
        return found.mean if found else 0.0

    def _score(self, matches: Sequence[Summary], key: str) -> Interval | None:
        own = {match.match_id: match for match in matches if any(seat.entrant.key == key for seat in match.seats)}
        player = {identity(seat.entrant) for match in own.values() for seat in match.seats if seat.entrant.key == key}
        board = score([evaluating(match, player) for match in own.values()], self._rubric)
        return board.players[0].scores[OVERALL] if board.players else None


def _points(matches: Sequence[Summary], key: str) -> float:
    """Against itself, a player takes half."""
    alone = all(seat.entrant.key == key for match in matches for seat in match.seats)
    return 0.5 if alone else seed_points(matches, key)


def _margin(matches: Sequence[Summary], key: str) -> float:
    seats = [seat for match in matches for seat in match.seats]
    own, others = ([seat.score for seat in seats if (seat.entrant.key == key) == ours] for ours in (True, False))
    return fmean(own) - fmean(others)
