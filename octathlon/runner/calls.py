"""The coordinator's `Scheduler`: it admits calls, journals replies, and decides what a failed call leads to."""

import asyncio
import contextlib
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from agent_eval.records.trajectory import Usage
from agent_manager.calls import Reply
from agent_manager.config import LLMConfig
from agent_manager.providers import PROVIDERS
from agent_manager.providers.model_names import same_model
from octathlon.match.messages import SENT_BY_AGENT, CallFailure, CallId, Halted
from octathlon.runner.budget import Budget
from octathlon.runner.limits import RateLimiter
from octathlon.store.journal import Journal
from octathlon.tasks.players import PlayerSpec

LONGEST_BACK_OFF = 60.0
LONGEST_RETRY_AFTER = 300.0
DOUBTFUL_RETRIES = 2
MOST_MATCHES_REFUSED = 3
_BYTES_PER_TOKEN = 4
_ROUNDING_USD = 1e-9


@dataclass
class ModelState:
    """How one model's calls have gone in this run."""

    label: str
    config: LLMConfig
    limiter: RateLimiter
    usage: Usage = field(default_factory=Usage)
    provider_faults: int = 0
    retrying: int = 0
    last_fault: str = ""
    failing: bool = False
    """No reply has come since `last_fault`."""
    dearest_overrun: float = 0.0
    """The most that a call has cost beyond its supposed worst case. Later calls set that much more aside."""
    matches_refused: int = 0
    """Matches stopped by a doubtful fault since the last reply."""
    answered_by: set[str] = field(default_factory=set)
    halt: Halted | None = None
    halted: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(frozen=True, slots=True)
class _Attempt:
    model: ModelState
    reserved: float
    bound: float
    """Its worst case by the config alone."""
    expected_tokens: int
    sent_at: float


@dataclass
class MatchAccount:
    """One match in flight."""

    journal: Journal
    priority: int
    models: list[ModelState]
    spent: float = 0.0
    replies: int = 0
    attempts: dict[str, _Attempt] = field(default_factory=dict)
    failures: Counter[str] = field(default_factory=Counter)
    failing_since: dict[str, float] = field(default_factory=dict)


class CallScheduler:
    def __init__(self, players: Iterable[PlayerSpec], budget: Budget, warn: Callable[[str], None]) -> None:
        self.budget = budget
        self.halt: Halted | None = None
        """Set when no match at all can go on."""
        self.models = _model_states(players)
        self._warn = warn
        self._warned: set[tuple[str, str]] = set()
        self._accounts: dict[str, MatchAccount] = {}
        for model in self.models.values() if budget.cap is not None else ():
            if not PROVIDERS[model.config.provider_name].bounds_reasoning:
                risk = "so calls in flight may take the run past its budget"
                self._warn_once(model, "overrun", f"its provider does not limit reasoning by `max_tokens`, {risk}.")
        self._jitter = random.Random()

    @contextlib.contextmanager
    def account(self, match_id: str, account: MatchAccount) -> Iterator[None]:
        """Calls still out when the match stops count as spent."""
        self._accounts[match_id] = account
        try:
            yield
        finally:
            del self._accounts[match_id]
            account.journal.close()
            for key in list(account.attempts):
                self._close_attempt(account, key, account.attempts[key].reserved)

    @property
    def calls_in_flight(self) -> int:
        return sum(len(account.attempts) for account in self._accounts.values())

    def reason_to_stop(self, models: Iterable[ModelState]) -> Halted | None:
        """A match with a stopped model cannot finish, so its other seats stop spending too."""
        return self.halt or next((model.halt for model in models if model.halt), None)

    async def admit(self, call: CallId, most_input_tokens: int) -> None:
        self._check(account := self._account(call))
        if (model := self.models.get(call.player)) is None:  # An outside program, whose calls are its own affair.
            return
        worst = model.config.cost(most_input_tokens, model.config.max_tokens or 0) or 0.0
        await model.limiter.acquire()
        worst += (overrun := model.dearest_overrun)
        reserved = 0.0
        try:
            self._check(account)
            await self.budget.reserve(worst, account.priority)
            reserved = worst
            output = used.output_tokens // used.calls if (used := model.usage).calls else model.config.max_tokens or 0
            expected_tokens = most_input_tokens // _BYTES_PER_TOKEN + output
            await model.limiter.pace(expected_tokens)
        except BaseException:
            model.limiter.release()
            self.budget.settle(reserved, 0.0)
            raise
        account.attempts[call.key] = _Attempt(model, worst, worst - overrun, expected_tokens, time.monotonic())
        try:
            self._account(call)
            self._check(account)
            if worst:
                self._write(account.journal.reserve, call.key, worst)
        except Halted:
            self._close_attempt(account, call.key, 0.0)
            raise

    async def settle(self, call: CallId, reply: Reply) -> float:
        account = self._account(call)
        self._write(account.journal.save, call.key, reply, call.start)
        account.replies += 1
        if (attempt := account.attempts.get(call.key)) is None:  # The answer of a person or an outside program.
            self.budget.settle(0.0, reply.cost_usd or 0.0)
            return 0.0
        unpriced = attempt.reserved if reply.cost_usd is None else 0.0
        self._close_attempt(account, call.key, reply.cost_usd or unpriced)
        model, tokens = attempt.model, reply.input_tokens + reply.output_tokens
        model.limiter.succeeded(tokens - attempt.expected_tokens if tokens else 0)
        if unpriced:
            counted_as = "counts at its worst case" if model.config.max_tokens else "has an unknown cost"
            self._warn_once(model, "usage", f"a reply lacks its token counts. Each such call {counted_as}.")
        elif self.budget.cap is not None and (overrun := (reply.cost_usd or 0.0) - attempt.bound) > _ROUNDING_USD:
            model.dearest_overrun = max(model.dearest_overrun, overrun)
            advice = "so calls in flight may take the run past its budget. Check `price` and `max_tokens`."
            self._warn_once(model, "overrun", f"a call cost more than was set aside for it, {advice}")
        model.usage.add(Usage.of_replies([reply]))
        model.matches_refused, model.failing = 0, False
        if reply.model:  # An error that stands for a reply names none.
            self.note_answer(model, f"{reply.provider}/{reply.model}")
            # An agent may call any model, so long as that one is not priced as ours.
            own_choice = reply.provider.partition("/")[0] == SENT_BY_AGENT and not reply.rates
            if not own_choice and not same_model(asked := model.config.model_name, reply.model):
                self._warn_once(model, "other", f"you asked for {asked}, but {reply.model} answered.")
        if reply.stop == "cut_off":
            length = f" after {reply.output_tokens:,} tokens" if reply.output_tokens else ""
            advice = "Such replies are paid for and count as invalid; if there are many, raise `max_tokens`."
            self._warn_once(model, "cut_off", f"a reply was cut off{length}. {advice}")
        for name in reply.dropped:
            self._warn_once(model, name, f"the provider refuses `{name}`, so calls go without it; each records that.")
        return unpriced

    async def fail(self, call: CallId, failure: CallFailure) -> float:
        account = self._account(call)
        attempt = account.attempts[call.key]
        model, lost = attempt.model, attempt.reserved if failure.maybe_billed else 0.0
        if attempt.reserved and not lost:
            self._write(account.journal.release, call.key)
        self._close_attempt(account, call.key, lost)
        if not failure.retry:
            return lost
        if failure.permanent:
            self._halt_unless_in_doubt(model, failure, account.failures[call.key])
        model.provider_faults += 1
        model.failing = True
        model.last_fault = failure.message.removeprefix(f"{model.config.provider}: ")
        self._warn_once(model, "fault", f"{failure.message} Retrying; such faults are never scored.")
        if failure.rate_limited:
            model.limiter.throttled(attempt.sent_at, min(failure.retry_after or 0.0, LONGEST_RETRY_AFTER))
        await self._back_off(account, model, call.key, failure)
        return lost

    def note_answer(self, model: ModelState, answered_by: str) -> None:
        if answered_by not in model.answered_by and not answered_by.startswith(f"{SENT_BY_AGENT}/"):
            model.answered_by.add(answered_by)
            if len(model.answered_by) > 1:
                several = ", ".join(sorted(model.answered_by))
                self._warn_once(model, "drift", f"replies come from more than one model or provider: {several}.")

    def disk_failed(self, error: OSError) -> Halted:
        self.halt = self.halt or Halted("disk", f"the output folder cannot be written ({error.strerror})")
        for model in self.models.values():  # Or the run would first sit out every back-off.
            model.halted.set()
            model.limiter.disable()
        return self.halt

    def _halt_unless_in_doubt(self, model: ModelState, failure: CallFailure, retries: int) -> None:
        """From a model that has been answering, an odd refusal is retried, and then stops only its own match."""
        halt = Halted("setup", f"{model.label}: {failure.message.removeprefix(f'{model.config.model_name}: ')}")
        if not (failure.doubtful and model.usage.calls):
            raise self._stop(model, halt)
        if retries >= min(DOUBTFUL_RETRIES, model.config.max_retries):
            model.matches_refused += 1
            raise self._stop(model, halt) if model.matches_refused >= MOST_MATCHES_REFUSED else halt

    async def _back_off(self, account: MatchAccount, model: ModelState, key: str, failure: CallFailure) -> None:
        alive = model.limiter.last_success > account.failing_since.setdefault(key, time.monotonic())
        if failure.rate_limited and alive:  # Others are getting through: this call is queueing, not failing.
            account.failures[key] = 0
            account.failing_since[key] = time.monotonic()
        account.failures[key] += 1
        if account.failures[key] > model.config.max_retries:
            halt = Halted("provider", f"{model.label}: the provider kept failing. {failure.message}")
            raise halt if alive else self._stop(model, halt)
        doubled = model.config.retry_delay * 2 ** min(account.failures[key] - 1, 30)
        wait = min(doubled, LONGEST_BACK_OFF) * self._jitter.uniform(0.75, 1.25)
        model.retrying += 1
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(
                    model.halted.wait(), max(wait, min(failure.retry_after or 0, LONGEST_RETRY_AFTER))
                )
        finally:
            model.retrying -= 1

    def _stop(self, model: ModelState, halt: Halted) -> Halted:
        if model.halt is None:
            model.halt = halt
            model.halted.set()
            if all(other.halt for other in self.models.values() if other.limiter is model.limiter):
                model.limiter.disable()
        return _copy(model.halt)

    def _check(self, account: MatchAccount) -> None:
        if halt := self.reason_to_stop(account.models):
            raise _copy(halt)

    def _account(self, call: CallId) -> MatchAccount:
        if call.match_id not in self._accounts:  # A user's agent left a call running beyond its match.
            raise Halted("interrupted", "the match is over")
        return self._accounts[call.match_id]

    def _close_attempt(self, account: MatchAccount, key: str, cost: float) -> None:
        attempt = account.attempts.pop(key)
        account.spent += cost
        attempt.model.limiter.release()
        self.budget.settle(attempt.reserved, cost)

    def _write(self, append: Callable[..., None], *args: object) -> None:
        try:
            append(*args)
        except OSError as error:
            raise _copy(self.disk_failed(error)) from None

    def _warn_once(self, model: ModelState, topic: str, message: str) -> None:
        if (model.label, topic) not in self._warned:
            self._warned.add((model.label, topic))
            self._warn(f"{model.label}: {message}")


def _copy(halt: Halted) -> Halted:
    """Raising one object again and again would keep every frame that it passed through alive."""
    return Halted(halt.cause, halt.message)


def _model_states(players: Iterable[PlayerSpec]) -> dict[str, ModelState]:
    """Entrants that call the same model share its limiter, under the strictest of their limits."""
    configs = {who.key: (who.label, who.config) for who in players if who.config}
    sharing: dict[tuple[object, ...], list[str]] = {}
    for key, (_, config) in configs.items():
        sharing.setdefault((config.api_url, config.model_name), []).append(key)
    states: dict[str, ModelState] = {}
    for keys in sharing.values():
        limiter = RateLimiter(configs[key][1] for key in keys)
        states |= {key: ModelState(*configs[key], limiter) for key in keys}
    return states
