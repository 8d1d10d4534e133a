"""What games cost. Each attempt has a journal, like a match's, in which a call is noted before it is sent."""

from pathlib import Path
from typing import Self

from agent_eval.records.trajectory import total_cost
from agent_manager.calls import Reply
from octathlon.gamedev.files import Record, read_if_there, within
from octathlon.gamedev.usage import is_amount, listed_cost
from octathlon.runner.budget import Budget
from octathlon.store.journal import Journal
from octathlon.store.spending import Spend, of_journal, total

ATTEMPTS = "generation-attempts"
_JOURNAL = "spending.jsonl"


class AttemptAccount:
    """The calls of the attempt in `records`, or the runs of its program, each of which may cost up to `most`.

    One that is still out when the block ends counts at that worst case.
    """

    def __init__(self, records: Path, budget: Budget, most: float) -> None:
        self._journal, self._budget, self._most = Journal(records / _JOURNAL), budget, most
        self.replies = list(self._journal.read().replies.values())
        self._out = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close(self._most)
        self._journal.close()

    @property
    def may_call_again(self) -> bool:
        """Room was set aside for one call, so another after a paid one needs room that no game has claimed."""
        return not self._budget.overdrawn

    def open(self) -> None:
        self._journal.reserve(self._key, self._most)
        self._out = True

    def settle(self, reply: Reply) -> None:
        self._journal.save(self._key, reply)
        self.replies.append(reply)
        self._close(self._most if reply.cost_usd is None else reply.cost_usd)

    def fail(self, *, maybe_billed: bool) -> None:
        if not maybe_billed:
            self._journal.release(self._key)
        self._close(self._most if maybe_billed else 0.0)

    @property
    def _key(self) -> str:
        return f"call-{len(self.replies) + 1}"

    def _close(self, cost: float) -> None:
        if self._out:
            self._out = False
            self._budget.settle(0.0, cost)


def combined(spends: list[Spend]) -> Spend:
    """If any cost is unknown, so is their sum, and what is known of it moves to `lost_usd`."""
    cost = total_cost(spend.cost_usd for spend in spends)
    return Spend(cost, total(spends) if cost is None else sum(spend.lost_usd for spend in spends))


def run_spend(folder: Path, summary: Record) -> Spend:
    """Of all the attempts in one game's `folder`, finished or not."""
    attempts = sorted(folder.glob(f"{ATTEMPTS}/attempt-*"))
    if summary and not any((attempt / _JOURNAL).is_file() for attempt in attempts):
        return Spend(0.0 if summary.get("status") == "UNFINISHED" else _stated_cost(summary), 0.0)
    return combined([_attempt_spend(attempt, summary) for attempt in attempts])


def _attempt_spend(records: Path, summary: Record) -> Spend:
    if (records / _JOURNAL).is_file():
        return of_journal(Journal(records / _JOURNAL).read())
    if not (detail := read_if_there(records / "attempt.json")):
        return Spend(0.0, 0.0)
    usage = within(detail, "token_usage")
    listed = None if summary.get("harness") == "api" else listed_cost(str(summary.get("model") or ""), usage)
    stated = usage.get("provider_cost_usd")
    return Spend(stated if listed is None and is_amount(stated) else listed, 0.0)


def _stated_cost(summary: Record) -> float | None:
    """From a record without journals."""
    if within(summary, "generation").get("usage_complete") is False:
        return None
    if is_amount(summary.get("cost_usd")):
        return float(summary["cost_usd"])
    return listed_cost(str(summary.get("model") or ""), summary)
