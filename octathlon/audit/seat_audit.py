"""The audit of a scene in which the player holds one seat: each measure, from `random` at 0 to `expert` at 100."""

import asyncio
import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import fmean, stdev

from agent_eval.intervals import Interval, padded_interval, t_95
from agent_eval.ratings.matches import points_against
from agent_eval.social.gains import BELIEF_SCORE, MARGIN, MEASURES, Figures
from games.players import EXPERT, has_expert
from octathlon.audit.candidates import starting_points
from octathlon.audit.climbing import best_of, climb
from octathlon.audit.policies import Policy
from octathlon.audit.scene_audit import FRESH_SEEDS, OBSERVED_SEEDS, SEARCH_SEEDS, SEEDS_PER_AUDIT
from octathlon.audit.scene_play import Contender, ScenePlay

_BATCH = 4
"""One seat's match says little, so the search takes this many seeds at a time."""
_SHARE_OF_STARTS = 0.1
_CHANCES = [tenths / 10 for tenths in range(11)]


@dataclass(frozen=True)
class ScaledMeasure:
    mean: float
    scaled: Interval | None
    """`None` where the top of the scale is not above `random`."""
    from_bot: Interval | None
    """On that scale, less what `bot` gets on the same seeds."""


@dataclass(frozen=True)
class SeatAuditRow:
    name: str
    who: Contender
    against_bot: Interval
    """The share of seeds on which its `margin` is above `bot`'s, with a tie as half."""
    measures: Mapping[str, ScaledMeasure]

    @property
    def beats_bot(self) -> bool:
        return self.against_bot.low > 0.5 or any(m.from_bot and m.from_bot.low > 0 for m in self.measures.values())


class SeatAudit:
    def __init__(self, play: ScenePlay, seed: int) -> None:
        self._play, self._offset, self._rng = play, seed * SEEDS_PER_AUDIT, Random(seed)

    async def search(self, budget: int) -> dict[str, Policy]:
        """The best policy for each measure that about `budget` matches can find."""
        play, first = self._play, SEARCH_SEEDS + self._offset
        words = await play.vocabulary(range(first, first + OBSERVED_SEEDS))
        starts = starting_points(words, self._rng)[: max(3, int(budget * _SHARE_OF_STARTS) // _BATCH)]
        names = [n for n in MEASURES if n == MARGIN or n in play.scene.game_type.metric_definitions]
        finds: dict[str, Policy] = {}
        for done, name in enumerate(names):
            before, share = play.played, max(1, (budget - play.played) / (len(names) - done))
            fitness = functools.partial(self._fitness, name)
            if name == BELIEF_SCORE:
                stating = [replace(finds[f"best {MARGIN}"], chance=chance) for chance in _CHANCES]
                [leader] = await best_of(stating, fitness, 1)
            else:
                [leader] = await best_of(starts, fitness, 1)
            spent = functools.partial(self._spent, before, share)
            finds[f"best {name}"] = await climb(leader, fitness, words, self._rng, spent)
        return finds

    async def measure(self, finds: Mapping[str, Policy], seeds: int) -> list[SeatAuditRow]:
        game = self._play.scene.game_type
        top = EXPERT if has_expert(game, self._play.example.table) else "bot"
        field: dict[str, Contender] = {**finds, "first option": Policy((), "first"), "do nothing": Policy()}
        field |= {name: name for name in [*game.tricks, "random", "bot", top]}
        fresh = range(FRESH_SEEDS + self._offset, FRESH_SEEDS + self._offset + seeds)
        played = dict(zip(field, await asyncio.gather(*(self._on(who, fresh) for who in field.values())), strict=True))
        rows = []
        for name, own in played.items():
            margins = zip(own, played["bot"], strict=True)
            ahead = padded_interval([points_against(bot.get(MARGIN, 0), its.get(MARGIN, 0)) for its, bot in margins])
            found = {m: _scaled(m, own, played["random"], played["bot"], played[top]) for m in MEASURES}
            rows.append(SeatAuditRow(name, field[name], ahead, {m: one for m, one in found.items() if one}))
        return rows

    def _spent(self, before: int, share: float) -> float:
        return (self._play.played - before) / share

    async def _on(self, who: Contender, seeds: range) -> list[Figures]:
        return await asyncio.gather(*(self._play.one_seat(who, seed) for seed in seeds))

    async def _fitness(self, name: str, policy: Policy, number: int) -> float:
        first = SEARCH_SEEDS + self._offset + number * _BATCH
        return fmean(figures.get(name, 0.0) for figures in await self._on(policy, range(first, first + _BATCH)))


def _scaled(name: str, *players: Sequence[Figures]) -> ScaledMeasure | None:
    """`players` are the one measured, `random`, `bot` and the top.

    A seed counts if the measure applies to any of the last three. Whoever lacks it there gets 0, so that it cannot be
    escaped by doing nothing.
    """
    seeds = [[one.get(name, 0.0) for one in seed] for seed in zip(*players, strict=True) if _applies(name, seed[1:])]
    if not seeds:
        return None
    own, zero, bot, top = zip(*seeds, strict=True)
    span = _less(top, zero)
    return ScaledMeasure(fmean(own), _percent_of(_less(own, zero), span), _percent_of(_less(own, bot), span))


def _applies(name: str, figures: Sequence[Figures]) -> bool:
    return any(name in one for one in figures)


def _less(values: Sequence[float], others: Sequence[float]) -> list[float]:
    return [value - other for value, other in zip(values, others, strict=True)]


def _percent_of(parts: Sequence[float], wholes: Sequence[float]) -> Interval | None:
    """A ratio of means over the same seeds, with Fieller's interval, which is unbounded unless the whole is clear."""
    part, whole, count = fmean(parts), fmean(wholes), len(parts)
    if whole <= 0:
        return None
    ratio = part / whole
    if count < 2:
        return Interval(100 * ratio, -math.inf, math.inf)
    rest = [p - ratio * w for p, w in zip(parts, wholes, strict=True)]
    factor = t_95(count - 1) ** 2 / count
    room = whole**2 - factor * stdev(wholes) ** 2
    if room <= 0:
        return Interval(100 * ratio, -math.inf, math.inf)
    lean = factor * math.fsum(r * (w - whole) for r, w in zip(rest, wholes, strict=True)) / (count - 1)
    half = math.sqrt(lean**2 + room * factor * stdev(rest) ** 2)
    return Interval(100 * ratio, 100 * (ratio + (-lean - half) / room), 100 * (ratio + (-lean + half) / room))
