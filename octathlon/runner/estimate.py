"""What matches will cost: from real usage already in the output folder, or else from scripted play."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import games
from agent_eval.records.conditions import full_settings, identity
from agent_eval.records.trajectory import Step, Summary, digest
from agent_manager.agent.options import AgentOptions
from agent_manager.config import LLMConfig
from agent_manager.prompts.builder import request_for
from games import Decision, EngineMissing, Seat
from games.game import AnyGame
from octathlon.match.loop import SeatDriver, play
from octathlon.match.recorder import Recorder
from octathlon.match.seats import ScriptedSeat
from octathlon.tasks.players import PlayerSpec
from octathlon.tasks.task import MatchSpec, Task

CHARACTERS_PER_TOKEN = 3.5
ASSUMED_OUTPUT_TOKENS = 100
"""Per call, until a real reply has been seen. A reasoning model can use a hundred times as many."""
_ASSUMED_LATENCY = 2.0
_STAND_IN = "bot-noise30"
_CALLS_PER_REVIEW = 4
_SAMPLE_MATCHES = 4
_SAMPLE_CHARACTERS = 1_000_000  # Not a time limit, so that every machine quotes the same price.


@dataclass
class Load:
    """Use of providers, summed over `parts` seats or matches."""

    calls: float = 0.0
    input_tokens: float = 0.0
    output_tokens: float = 0.0
    cost_usd: float | None = 0.0
    basis: Literal["measured", "scripted", "unknown"] = "measured"
    parts: int = 0
    cached_tokens: float = 0.0

    def add(self, other: "Load", times: float = 1) -> None:
        self.calls += other.calls * times
        self.input_tokens += other.input_tokens * times
        self.output_tokens += other.output_tokens * times
        self.cached_tokens += other.cached_tokens * times
        self.cost_usd = (
            None if self.cost_usd is None or other.cost_usd is None else self.cost_usd + other.cost_usd * times
        )
        self.basis = max(self.basis, other.basis)  # In alphabetical order, they grow less certain.
        self.parts += 1


class Estimator:
    def __init__(self, summaries: Iterable[Summary]) -> None:
        self._measured: dict[tuple[str, str], Load] = defaultdict(Load)
        self._anywhere: dict[str, Load] = defaultdict(Load)
        self._scripted: dict[str, tuple[float, float] | None] = {}
        self._scenes: dict[Task, str] = {}
        for summary in summaries:
            self.learn(summary)

    def learn(self, summary: Summary) -> None:
        for seat in summary.seats:
            if seat.entrant.kind == "model":
                used = Load(seat.usage.calls, seat.usage.input_tokens, seat.usage.output_tokens, seat.usage.cost_usd)
                used.cached_tokens = seat.usage.cached_tokens
                self._measured[seat.entrant.fingerprint, digest([summary.game, full_settings(summary)])].add(used)
                self._anywhere[identity(seat.entrant)[1]].add(used)

    async def prepare(self, tasks: Iterable[Task]) -> None:
        """Play the scripted matches that the estimates for these tasks need."""
        for task in tasks:
            self._scenes[task] = digest([task.game, task.settings.model_dump(mode="json")])
            for who in task.players:
                who = who
                measured = (who.entrant.fingerprint, self._scenes[task]) in self._measured
                if who.config and not measured and self._sample_key(task, who) not in self._scripted:
                    self._scripted[self._sample_key(task, who)] = None
                    with contextlib.suppress(Exception):  # A game that crashes is reported by its own matches.
                        self._scripted[self._sample_key(task, who)] = await _scripted_load(task, who)

    def match(self, task: Task, spec: MatchSpec) -> Load:
        load = Load()
        for who in spec.lineup:
            if who.config:
                load.add(self._seat(task, who, who.config))
        return load

    def _seat(self, task: Task, who: PlayerSpec, config: LLMConfig) -> Load:
        load = Load()
        if measured := self._measured.get((who.entrant.fingerprint, self._scenes[task])):
            load.add(measured, 1 / measured.parts)
            if config.price and (tariff := config.tariff()):  # It may have been corrected since the pilot.
                load.cost_usd = tariff.now(0).charge(load.input_tokens, load.output_tokens, load.cached_tokens, 0)
        # An advisor's calls depend on the sizes of the forms, so only its own matches can tell.
        elif not config.advisor and (scripted := self._scripted[self._sample_key(task, who)]):
            real = self._anywhere.get(identity(who.entrant)[1])
            assumed = min(ASSUMED_OUTPUT_TOKENS, config.max_tokens or ASSUMED_OUTPUT_TOKENS)
            per_call = real.output_tokens / real.calls if real and real.calls else assumed
            calls = scripted[0] * (_CALLS_PER_REVIEW if config.review else 1) + config.memory
            load = Load(calls, calls * scripted[1] / CHARACTERS_PER_TOKEN, calls * per_call, None, "scripted")
        else:
            return Load(cost_usd=None, basis="unknown")
        if load.cost_usd is None and load.calls:
            typical = config.cost(round(load.input_tokens / load.calls), round(load.output_tokens / load.calls))
            load.cost_usd = None if typical is None else typical * load.calls
        return load

    def _sample_key(self, task: Task, who: PlayerSpec) -> str:
        scripts = [who.script for who in task.players]
        return digest([self._scenes[task], _prompting(who).model_dump(), who.latency, scripts])


def _prompting(who: PlayerSpec) -> AgentOptions:
    assert who.config is not None
    return AgentOptions(hints=who.config.hints, history=who.config.history, prompt=who.config.prompt)


async def _scripted_load(task: Task, who: PlayerSpec) -> tuple[float, float] | None:
    """Decisions per seat and characters per prompt, with a scripted player standing in for every model."""
    if task.table.external:
        return task.game_type.typical_load(task.settings)
    sizes: list[int] = []
    seats = 0
    for seed in range(_SAMPLE_MATCHES):
        lineup = task.lineups[seed % len(task.lineups)]
        try:
            game = games.new(task.game, seed, **task.settings.model_dump(mode="json"))
        except EngineMissing:
            return task.game_type.typical_load(task.settings)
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


def _stand_in(game: AnyGame, index: int, who: PlayerSpec, sizes: list[int] | None) -> SeatDriver:
    latency = who.latency if who.script or who.latency is not None else _ASSUMED_LATENCY
    scripted = ScriptedSeat(game, index, who.script or _STAND_IN, latency)
    if sizes is None:
        return scripted
    seat, options = Seat(game, index), _prompting(who)

    def measure(decision: Decision) -> Step:
        request = request_for(seat, decision, options)
        sizes.append(len(request.system) + sum(len(message.text) for message in request.messages))
        return scripted(decision)

    return measure
