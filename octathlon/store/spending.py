"""What a match has cost, seat by seat. The budget and `results.csv` both count by this."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from agent_eval.records.trajectory import Summary
from agent_manager.calls import Reply
from agent_manager.config import LLMConfig
from octathlon.match.messages import Journaled
from octathlon.tasks.task import MatchSpec, Task


class Spend(NamedTuple):
    cost_usd: float | None
    """Of the seat's replies; `None` if the price of any is unknown."""
    lost_usd: float
    """The most that was spent besides."""


def total(spends: Iterable[Spend]) -> float:
    return sum((spend.cost_usd or 0.0) + spend.lost_usd for spend in spends)


def of_finished(summary: Summary, configs: Mapping[str, LLMConfig | None]) -> list[Spend]:
    """By seat. `configs`, by entrant's key, price the tokens of a seat whose cost is unknown."""
    shares = _shares([seat.entrant.kind == "model" for seat in summary.seats])
    spends = []
    for seat, share in zip(summary.seats, shares, strict=True):
        used, config = seat.usage, configs.get(seat.entrant.key)
        priced = config.cost(used.input_tokens, used.output_tokens) if config and used.cost_usd is None else None
        spends.append(Spend(used.cost_usd, summary.lost_usd * share + (priced or 0.0)))
    return spends


def of_unfinished(task: Task, spec: MatchSpec, journaled: Journaled) -> list[Spend]:
    """By position. A journal knows seats, so where sides may be dealt, the models share its replies evenly."""
    configs = [who.config for who in spec.models() if who.config]
    spends = []
    for position, share in enumerate(_shares([who.is_model for who in spec.lineup])):
        if task.table.sides:
            cost, besides = _of_replies(list(journaled.replies.values()) if share else [], configs)
            cost, besides = cost and cost * share, besides * share
        else:
            own = [reply for key, reply in journaled.replies.items() if key.startswith(f"{position}/")]
            cost, besides = _of_replies(own, configs)
        spends.append(Spend(cost, besides + journaled.lost_usd * share))
    return spends


def of_journal(journaled: Journaled) -> Spend:
    """For a match of which nothing else is known."""
    cost, besides = _of_replies(list(journaled.replies.values()), [])
    return Spend(cost, besides + journaled.lost_usd)


def _of_replies(replies: Sequence[Reply], configs: Sequence[LLMConfig]) -> Spend:
    """A reply saved before its model had a price counts at the dearest price in the match."""
    known = sum((reply.cost_usd or 0.0 for reply in replies), 0.0)
    bounds = [
        max((config.cost(reply.input_tokens, reply.output_tokens) or 0.0 for config in configs), default=0.0)
        for reply in replies
        if reply.cost_usd is None
    ]
    return Spend(None, known + sum(bounds)) if bounds else Spend(known, 0.0)


def _shares(is_model: Sequence[bool]) -> list[float]:
    models = sum(is_model) or 1
    return [model / models for model in is_model]
