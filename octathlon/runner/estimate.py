"""What matches will cost: from real usage already in the output folder, or else from scripted play."""

import asyncio
import contextlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, field, replace
from typing import Literal

import games
from agent_eval.records.conditions import full_settings, identity
from agent_eval.records.totals import Totals
from agent_eval.records.trajectory import Step, Summary, Usage, digest, total_cost
from agent_manager.agent.dialogue import Dialogue
from agent_manager.agent.options import AgentOptions
from agent_manager.config import LLMConfig
from agent_manager.prompts import dialogue
from games import Decision, EngineMissing, InputError, Seat
from games.game import AnyGame
from games.players import EXPERT
from octathlon.match.loop import SeatDriver, play
from octathlon.match.messages import SENT_BY_AGENT
from octathlon.match.recorder import Recorder
from octathlon.match.replies import FRAMING_TOKENS
from octathlon.match.seats import ScriptedSeat
from octathlon.runner.plan import Plan
from octathlon.store import spending
from octathlon.store.folder import Store
from octathlon.tasks.players import PlayerSpec
from octathlon.tasks.task import MatchSpec, Task

CHARACTERS_PER_TOKEN = 3.5
ASSUMED_OUTPUT_TOKENS = 100
"""Per call, besides reasoning, until a real reply has been seen."""
_REASONING_TOKENS = {
    None: (0, 0, 4_000),  # Some models reason unless they are told not to.
    "none": (0, 0, 0),
    "minimal": (0, 50, 300),
    "low": (100, 400, 1_500),
    "medium": (400, 1_500, 5_000),
    "high": (1_000, 4_000, 16_000),
    "xhigh": (2_000, 8_000, 32_000),
    "max": (2_000, 12_000, 64_000),
}
"""Our guesses at little, usual and much reasoning in one call, by effort. They are not measured."""
_LITTLE, _USUAL, _MUCH = range(3)
_ASSUMED_LATENCY = 2.0
_ASSUMED_REPLY = round(ASSUMED_OUTPUT_TOKENS * CHARACTERS_PER_TOKEN)
_ASSUMED_LOOK_UP = 500
"""Characters, once in each decision."""
_STAND_IN = "bot-noise30"
_CALLS_PER_REVIEW = 4
_SAMPLE_MATCHES = 4
_SAMPLE_CHARACTERS = 1_000_000  # Not a time limit, so that every machine quotes the same price.


@dataclass
class Estimate:
    """What the matches still to play are expected to use. Only calls to models count."""

    matches: int = 0
    calls: float = 0.0
    input_tokens: float = 0.0
    output_tokens: float = 0.0
    cost_usd: float | None = 0.0
    """`None` if any part of it is unknown."""
    basis: Literal["measured", "scripted", "unknown"] = "measured"
    """What the least certain part rests on: the model's own matches in the folder, scripted play, or nothing."""
    name: str = "total"
    tasks: list["Estimate"] = field(default_factory=list, repr=False)
    """The part of each task, under its name."""
    problems: list[str] = field(default_factory=list)
    """The missing keys and engines that would stop a real run."""
    games: list["Estimate"] = field(default_factory=list, repr=False)
    models: list["Estimate"] = field(default_factory=list, repr=False)
    low_cost_usd: float | None = 0.0
    high_cost_usd: float | None = 0.0
    """The cost with little and with much reasoning, where a model's has not been measured or given."""
    margins: dict[str, float] = field(default_factory=dict)
    """For a suite whose rubric can tell: half the expected width of each score's 95% interval."""

    def _add(self, other: "Estimate", share: float = 1) -> None:
        self.matches += other.matches
        self.calls += other.calls * share
        self.input_tokens += other.input_tokens * share
        self.output_tokens += other.output_tokens * share
        for name in ("cost_usd", "low_cost_usd", "high_cost_usd"):
            setattr(self, name, total_cost((getattr(self, name), (usd := getattr(other, name)) and usd * share)))
        self.basis = max(self.basis, other.basis)  # In alphabetical order, they grow less certain.


async def estimate(plan: Plan, store: Store, reasoning_tokens: int | None = None) -> Estimate:
    estimator = Estimator(store.summaries(), plan, reasoning_tokens)
    await estimator.prepare(dict.fromkeys(planned.task for planned in plan.todo))
    tasks = {task: Estimate(name=task.name) for task in plan.tasks}
    by_game = {task.game: Estimate(name=task.game) for task in plan.tasks}
    models = {who.label: Estimate(name=who.label) for task in plan.tasks for who in task.players if who.config}
    whole = Estimate(tasks=list(tasks.values()), games=list(by_game.values()), models=list(models.values()))
    for planned in plan.todo:
        match = estimator.match(planned.task, planned.spec)
        left = max(0.1, 1 - planned.spent_usd / match.cost_usd) if match.cost_usd else 1
        for part in (tasks[planned.task], by_game[planned.task.game], whole):
            part._add(match, left)
        for model in match.models:
            models[model.name]._add(model, left)
    whole.problems = list(dict.fromkeys(problem for task in plan.tasks for problem in _missing(task)))
    return whole


def _missing(task: Task) -> Iterator[str]:
    checks = [lambda: task.game_type.require_engine(task.settings), *(who.with_key for who in task.players)]
    for check in checks:
        try:
            check()
        except InputError as error:
            yield str(error)


class Estimator:
    def __init__(self, summaries: Iterable[Summary], plan: Plan, reasoning_tokens: int | None = None) -> None:
        self._reasoning_tokens = reasoning_tokens
        self._never_metered = set(plan.unmetered)
        """Models whose replies give no token counts, so that the cap counts each call at its worst case."""
        self._measured: dict[tuple[str, str], Totals] = defaultdict(Totals)
        """By fingerprint and settings. Each seat counts as a match."""
        self._unmetered: dict[tuple[str, str], float] = defaultdict(float)
        """Likewise: the worst case of the calls whose replies gave no token counts."""
        self._anywhere: dict[str, Usage] = defaultdict(Usage)
        self._scripted: dict[str, tuple[float, float] | None] = {}
        self._scenes: dict[Task, str] = {}
        for fingerprint, usage in plan.journaled.items():
            self._anywhere[fingerprint].add(usage)
        for summary in summaries:
            self.learn(summary)

    def learn(self, summary: Summary) -> None:
        for number, (seat, spend) in enumerate(zip(summary.seats, spending.of_finished(summary, {}), strict=True)):
            unmetered = spend.lost_usd if spend.cost_usd is None else 0.0
            if spend.cost_usd is None and not seat.usage.output_tokens:
                self._never_metered.add(identity(seat.entrant))
            if seat.entrant.kind != "model" or (spend.cost_usd is None and not (unmetered or seat.usage.output_tokens)):
                continue
            key = seat.entrant.fingerprint, digest([summary.game, full_settings(summary)])
            self._measured[key].count(summary, [number])
            self._unmetered[key] += unmetered
            if seat.usage.output_tokens and not unmetered:
                self._anywhere[identity(seat.entrant)[1]].add(seat.usage)

    async def prepare(self, tasks: Iterable[Task]) -> None:
        """Play the scripted matches that the estimates for these tasks need."""
        for task in tasks:
            self._scenes[task] = digest([task.game, task.settings.model_dump(mode="json")])
            for who in task.players:
                measured = (who.entrant.fingerprint, self._scenes[task]) in self._measured
                if who.config and not measured and self._sample_key(task, who) not in self._scripted:
                    self._scripted[self._sample_key(task, who)] = None
                    with contextlib.suppress(Exception):  # A game that crashes is reported by its own matches.
                        self._scripted[self._sample_key(task, who)] = await _scripted_load(task, who)

    def match(self, task: Task, spec: MatchSpec) -> Estimate:
        models = {who.label: Estimate(matches=1, name=who.label) for who in spec.models()}
        expected = Estimate(matches=1, models=list(models.values()))
        for who in spec.lineup:
            if who.config:
                little, seat, much = (self._seat(task, who, who.config, amount) for amount in (_LITTLE, _USUAL, _MUCH))
                seat.low_cost_usd, seat.high_cost_usd = little.cost_usd, much.cost_usd
                expected._add(seat)
                models[who.label]._add(seat)
        return expected

    def _assumed_output(self, config: LLMConfig, amount: int) -> int:
        given = self._reasoning_tokens
        tokens = ASSUMED_OUTPUT_TOKENS + (
            _REASONING_TOKENS[config.reasoning_effort][amount] if given is None else given
        )
        return min(tokens, config.max_tokens or tokens)

    def _seat(self, task: Task, who: PlayerSpec, config: LLMConfig, amount: int) -> Estimate:
        key = who.entrant.fingerprint, self._scenes[task]
        if measured := self._measured.get(key):
            share = 1 / measured.matches
            calls, sent, received = (n * share for n in (measured.calls, measured.input_tokens, measured.output_tokens))
            expected = Estimate(0, calls, sent, received, measured.cost_per_match)
            if unmetered := self._unmetered[key] * share:  # As the cap will count them. Only `max_tokens` bounds them.
                metered = config.cost(round(sent), round(received)) or 0.0
                return replace(expected, cost_usd=metered + unmetered if config.max_tokens else None)
            # The price may have been corrected since the pilot. A user's agent may have stated costs of its own.
            own_costs = any(source.startswith(f"{SENT_BY_AGENT}/") for source in measured.answered_by)
            if config.price and not own_costs and (tariff := config.tariff()):
                cached, written = measured.cached_tokens * share, measured.cache_write_tokens * share
                expected.cost_usd = tariff.now(0).charge(sent, received, cached, written)
        # An advisor's calls depend on the sizes of the forms, so only its own matches can tell.
        elif not config.advisor and (scripted := self._scripted[self._sample_key(task, who)]):
            real = self._anywhere.get(identity(who.entrant)[1])
            per_call = real.output_tokens / real.calls if real and real.calls else self._assumed_output(config, amount)
            calls = scripted[0] * (_CALLS_PER_REVIEW if config.review else 1) + config.memory
            expected = Estimate(
                0, calls, calls * scripted[1] / CHARACTERS_PER_TOKEN, calls * per_call, None, "scripted"
            )
            if identity(who.entrant) in self._never_metered:
                worst = config.max_tokens and config.cost(round(scripted[1]) + FRAMING_TOKENS, config.max_tokens)
                return replace(expected, cost_usd=worst and worst * calls)
        else:
            return Estimate(cost_usd=None, basis="unknown")
        if expected.cost_usd is None and expected.calls:
            typical = config.cost(
                round(expected.input_tokens / expected.calls), round(expected.output_tokens / expected.calls)
            )
            expected.cost_usd = None if typical is None else typical * expected.calls
        return expected

    def _sample_key(self, task: Task, who: PlayerSpec) -> str:
        scripts = [who.script for who in task.players]
        return digest([self._scenes[task], _prompting(who).model_dump(), who.latency, scripts])


def _prompting(who: PlayerSpec) -> AgentOptions:
    assert who.config is not None
    shaping = ("hints", "history", "prompt", "conversation", "conversation_length", "tools", "look_ups")
    return AgentOptions(**{name: getattr(who.config, name) for name in shaping})


async def _scripted_load(task: Task, who: PlayerSpec) -> tuple[float, float] | None:
    """Calls per seat and characters per request, with a scripted player standing in for every model."""
    if task.table.external:
        return _typical_load(task, who)
    sizes: list[int] = []
    seats = 0
    for seed in range(_SAMPLE_MATCHES):
        lineup = task.lineups_on(seed)[seed % len(task.lineups)]
        try:
            game = games.new(task.game, seed, **task.settings.model_dump(mode="json"))
        except EngineMissing:
            return _typical_load(task, who)
        with game:
            seated = [lineup[game.position_of(seat)] for seat in range(game.seats)]
            drivers = [
                _stand_in(game, seat, other, sizes if other.key == who.key else None)
                for seat, other in enumerate(seated)
            ]
            await play(game, drivers, Recorder(game, with_frames=False))
        seats += sum(other.key == who.key for other in seated)
        await asyncio.sleep(0)
        if sum(sizes) > _SAMPLE_CHARACTERS:
            break
    return len(sizes) / max(seats, 1), sum(sizes) / max(len(sizes), 1)


def _typical_load(task: Task, who: PlayerSpec) -> tuple[float, float] | None:
    """The game does not say how much of a prompt is its rules, so a conversation is taken to repeat them."""
    if (typical := task.game_type.typical_load(task.settings)) is None:
        return None
    decisions, characters = typical
    growth = _Growth(_prompting(who))
    sizes = [size for _ in range(decisions) for size in growth.requests(0, characters)]
    return len(sizes), sum(sizes) / max(len(sizes), 1)


class _Growth:
    """How one seat's requests grow, under `conversation` and `tools`."""

    def __init__(self, options: AgentOptions) -> None:
        self._options = options
        self._earlier = 0

    def requests(self, stable: int, question: int) -> Iterator[int]:
        """The characters in each request of the next decision."""
        options = self._options
        if self._earlier and self._earlier + question > options.conversation_length:
            yield stable + self._earlier + len(dialogue.SUM_UP)
            self._earlier = dialogue.MAX_SUMMARY_LENGTH
        said = self._earlier + question
        yield stable + said
        if options.tools and options.look_ups:
            said += _ASSUMED_LOOK_UP
            yield stable + said
        self._earlier = said + _ASSUMED_REPLY if options.conversation else 0


def _stand_in(game: AnyGame, index: int, who: PlayerSpec, sizes: list[int] | None) -> SeatDriver:
    latency = who.latency if who.script or who.latency is not None else _ASSUMED_LATENCY
    scripted = ScriptedSeat(game, index, "bot" if who.script == EXPERT else who.script or _STAND_IN, latency)
    if sizes is None:
        return scripted
    seat, options = Seat(game, index), _prompting(who)
    growth, asker = _Growth(options), Dialogue(options)

    def measure(decision: Decision) -> Step:
        request = asker.unanswered(seat, decision)
        tools = sum(len(json.dumps(astuple(tool))) for tool in request.tools)
        sizes.extend(growth.requests(len(request.system) + tools, len(request.messages[-1].text)))
        return scripted(decision)

    return measure
