"""StarCraft II behind the common interface: one layer of plans, views and metrics over two engines."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, cast

from games.forms import MOVE, Answer, Decision, SeveralOf
from games.game import Metric, Snapshot, Table
from games.grading.evaluator import Evaluator
from games.players import Player
from games.result import Outcome, Result
from games.starcraft2 import drawing, rulebook, view
from games.starcraft2.actions import LABELS
from games.starcraft2.bots import BOTS, TRICKS
from games.starcraft2.bots.evaluator import StarCraftEvaluator
from games.starcraft2.engine import Engine
from games.starcraft2.figures import TICKS_PER_SECOND
from games.starcraft2.plan import Plan
from games.starcraft2.real.installation import find_map
from games.starcraft2.real.process import RealGame
from games.starcraft2.report import ALERT, StarCraftSnapshot, Terrain, army_supply, clock_text
from games.starcraft2.settings import StarCraftSettings
from games.starcraft2.sim.simulator import Simulator
from games.starcraft2.tally import METRICS, Tally, margin, score, share
from games.timed import TimedGame

_PROMPT_CHARACTERS = 12_500


class StarCraft(TimedGame[StarCraftSettings]):
    name = "starcraft2"
    title = "StarCraft II"
    version = 2
    settings_type = StarCraftSettings
    bots: ClassVar[Mapping[str, Callable[[], Player]]] = BOTS
    tricks: ClassVar[Mapping[str, Callable[[], Player]]] = TRICKS
    metric_definitions: ClassVar[Mapping[str, Metric]] = METRICS
    log_lines = 12
    ticks_per_second = TICKS_PER_SECOND
    ticks_per_frame = 7
    harder_settings = tuple({"game_difficulty": level} for level in ("hard", "veryhard", "cheatmoney", "cheatinsane"))
    check_settings: ClassVar[Sequence[Mapping[str, Any]]] = (
        {"game_ai_build": "rush", "max_minutes": 6, "decision_seconds": 20},
        {"game_ai_build": "randombuild", "asynch_mode": True, "max_minutes": 3, "decision_seconds": 30, "alerts": True},
        {"players": 2, "max_minutes": 3, "decision_seconds": 15},
        {"players": 2, "asynch_mode": True, "max_minutes": 2},
    )

    def __init__(self, seed: int, settings: StarCraftSettings) -> None:
        super().__init__(seed, settings)
        self._last_tick = self.ticks_in(settings.max_minutes * 60)
        self._plans = [Plan() for _ in range(self.seats)]
        self._tallies = [Tally() for _ in range(self.seats)]
        self._alerted = [False] * self.seats
        """Of something that has happened since the seat was last asked."""
        self._asked_at = [0] * self.seats
        self._latencies = [0] * self.seats
        self._names = ["Seat 0", "Seat 1" if self.seats == 2 else "Computer"]
        orders = SeveralOf(LABELS, at_most=settings.plan_length, repeats=True, ordered=True, listed_in_rules=True)
        question = f"Give your orders for the next {settings.decision_seconds} seconds."
        self._forms = [Decision(seat, question, [orders], "plan") for seat in range(self.seats)]
        self.engine: Engine = (
            RealGame(settings, seed) if self.table.external else Simulator(settings, seed, self.stream)
        )

    @classmethod
    def table_for(cls, settings: StarCraftSettings) -> Table:
        real = settings.engine == "sc2"
        return Table(
            tuple(f"seat{seat}" for seat in range(settings.players)),
            scene=settings.scene,
            engine=settings.engine,
            simulated=not real,
            external=real,
            deterministic=not real,
            real_time=settings.asynch_mode,
        )

    @classmethod
    def seating(cls, players: int) -> Mapping[str, Any]:
        return {"players": min(players, 2)}

    @classmethod
    def require_engine(cls, settings: StarCraftSettings) -> None:
        if settings.engine == "sc2":
            find_map(settings.game_map)

    @classmethod
    def typical_load(cls, settings: StarCraftSettings) -> tuple[int, int] | None:
        if settings.engine == "sim":
            return None
        return math.ceil(min(settings.max_minutes, 15) * 60 / settings.decision_seconds), _PROMPT_CHARACTERS

    @classmethod
    def skipped_checks(cls, settings: StarCraftSettings) -> Mapping[str, str]:
        return {"no_leak": "The real game keeps what its fog hides."} if settings.engine == "sc2" else {}

    def _pending(self) -> Sequence[Decision]:
        return [] if self._over() else [form for form in self._forms if self._plans[form.seat].ticks_left == 0]

    def _apply(self, seat: int, answer: Answer) -> None:
        self._latencies[seat] = round((self.ticks - self._asked_at[seat]) / TICKS_PER_SECOND)
        self._plans[seat] = Plan(answer[MOVE], self.ticks_in(self.settings.decision_seconds))

    def _tick(self) -> bool:
        running = [(seat, plan) for seat, plan in enumerate(self._plans) if plan.ticks_left]
        for seat, plan in running:
            for _, failure in plan.tick(functools.partial(self.engine.order, seat)):
                self._tallies[seat].orders += 1
                self._tallies[seat].carried_out += not failure
        for side, event in self.engine.tick():
            self._note(side, event)
            if self.settings.alerts and side < self.seats and event.startswith(ALERT):
                self._alerted[side] = True
        asks = False
        for seat, plan in running:
            if self._alerted[seat]:
                plan.cut_short()
            if not plan.ticks_left:
                asks, self._asked_at[seat], self._alerted[seat] = True, self.ticks, False
        for seat, tally in enumerate(self._tallies):
            tally.tick(self.engine.ledger(seat), self.engine.enemy_worth(seat))
        if self._over():
            self._tell(range(self.seats), f"{clock_text(self.clock)} {self._ending()}")
            self.engine.finish()
        return asks or self._over()

    def _note(self, side: int, event: str) -> None:
        """A seat's own log does not name it; the all-seeing one does."""
        time = clock_text(self.clock)
        self._tell((), f"{time} {self._names[side]}: {event}")
        self._logs.setdefault(side, []).append(f"{time} {event}")

    def _over(self) -> bool:
        return bool(self.engine.defeated) or self.ticks >= self._last_tick

    def _ending(self) -> str:
        match self.engine.defeated:
            case [side]:
                return f"{self._names[1 - side]} won."
            case []:
                return "Time ran out." if self._over() else ""
        return "Neither side is left."

    def _result(self) -> Result:
        losers = self.engine.defeated if self._forfeited is None else [self._forfeited]
        outcomes = tuple[Outcome, ...](
            "draw" if len(losers) != 1 else "loss" if seat in losers else "win" for seat in range(self.seats)
        )
        shares = [share(self.engine.ledger(seat).worth, self.engine.enemy_worth(seat)) for seat in range(self.seats)]
        scores = tuple(
            score(outcome, self._tallies[seat], self._last_tick, shares[seat]) for seat, outcome in enumerate(outcomes)
        )
        ranks = tuple(2 if outcome == "loss" else 1 for outcome in outcomes)
        reason = self._ending() or "The game is not over."
        return Result(outcomes, scores, ranks, reason, truncated=self._over() and not losers)

    def rules(self) -> str:
        return rulebook.rules(self.settings)

    def hints(self) -> str:
        return rulebook.HINTS

    def explain(self, label: str) -> str:
        return rulebook.explain(label)

    def view(self, seat: int) -> str:
        return view.describe(self.snapshot(seat), seat)

    def snapshot(self, seat: int | None) -> StarCraftSnapshot:
        shown = [seat in (None, side) for side in range(2)]
        terrain = self.engine.terrain
        return StarCraftSnapshot(
            simulated=self.table.simulated,
            clock=int(round(self.clock, 6)),
            limit=int(self.settings.max_minutes * 60),
            window=self.settings.decision_seconds,
            plan_length=self.settings.plan_length,
            latency=0 if seat is None else self._latencies[seat],
            terrain=Terrain(size=list(terrain["size"]), sites=[list(site) for site in terrain["sites"]]),
            names=list(self._names),
            seat=seat,
            sides=[self.engine.report(side) if shown[side] else None for side in range(2)],
            orders=[self._orders(side) if shown[side] and side < self.seats else [] for side in range(2)],
            ending=self._ending(),
        )

    def _orders(self, seat: int) -> list[list[str]]:
        plan = self._plans[seat]
        settled = [[label, failure or "done"] for label, failure in plan.outcomes]
        return settled + [[label, "waiting" if plan.ticks_left else "dropped"] for label in plan.waiting]

    @staticmethod
    def draw(snapshot: Snapshot) -> str:
        return drawing.draw(cast(StarCraftSnapshot, snapshot))

    @staticmethod
    def standings(snapshot: Snapshot) -> Mapping[str, Sequence[float | None]]:
        sides = snapshot["sides"]
        return {
            "Army supply": [army_supply(side["units"]) if side else None for side in sides],
            "Probes": [side["units"].get("Probe", 0) if side else None for side in sides],
        }

    @staticmethod
    def answer_outcomes(snapshot: Snapshot) -> Sequence[str]:
        time = clock_text(snapshot["clock"])
        return [f"{time} {line}" for line in view.order_outcomes(snapshot["orders"][snapshot["seat"]])]

    def resample(self, seat: int, rng: Random) -> None:
        self.engine.resample(seat, rng)
        if self.seats == 2:
            other = self._plans[1 - seat]
            self._plans[1 - seat] = Plan(rng.choices(LABELS, k=len(other.waiting)), other.ticks_left)

    def _redraw_secrets(self, seat: int, rng: Random) -> None:
        cast(Simulator, self.engine).redraw(seat, self.settings, rng)
        if self.seats == 2:
            self._plans[1 - seat], self._tallies[1 - seat] = Plan(), Tally(ticks=self.ticks)
            self._asked_at[1 - seat], self._latencies[1 - seat], self._alerted[1 - seat] = self.ticks, 0, False
        for tally in self._tallies:
            tally.standing = self.ticks / 2

    @classmethod
    def evaluator(cls) -> type[Evaluator]:
        return StarCraftEvaluator

    def metrics(self, seat: int) -> Mapping[str, float | None]:
        return {"margin": margin(self._result().scores[seat])} | self._tallies[seat].metrics(self.engine.ledger(seat))

    def artifacts(self) -> Mapping[str, bytes]:
        return self.engine.artifacts()

    def engine_versions(self) -> Mapping[str, str]:
        return self.engine.versions()

    def close(self) -> None:
        self.engine.close()
