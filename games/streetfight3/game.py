"""Street Fighter III behind the common interface: one layer over either engine."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, cast

from games.forms import MOVE, Answer, Decision, SeveralOf, labels_in
from games.game import Metric, Snapshot, Table
from games.grading.evaluator import Evaluator
from games.players import Player
from games.result import Result
from games.streetfight3 import diambra_engine, drawing, rulebook, view
from games.streetfight3.bots.bot import Bot
from games.streetfight3.bots.evaluator import FightEvaluator
from games.streetfight3.bots.expert import Expert
from games.streetfight3.bots.stranger import Stranger
from games.streetfight3.bots.tricks import TRICKS
from games.streetfight3.bout import Bout, is_guess
from games.streetfight3.controller import Controller
from games.streetfight3.engine import (
    COLOURS,
    FPS,
    FULL_HEALTH,
    FULL_TIMER,
    SEATS,
    STEP,
    Contact,
    Engine,
    FightSeen,
    Guess,
    RoundEnd,
)
from games.streetfight3.moves import MOVES
from games.streetfight3.settings import StreetFightSettings
from games.streetfight3.sim.simulator import Simulator
from games.streetfight3.tally import METRICS, Tally
from games.timed import TimedGame

_NAMES = tuple(MOVES)


class StreetFight(TimedGame[StreetFightSettings]):
    name = "streetfight3"
    title = "Street Fighter III"
    version = 2
    settings_type = StreetFightSettings
    bots: ClassVar[Mapping[str, Callable[[], Player]]] = {"bot": Bot, "stranger": Stranger, "expert": Expert}
    tricks: ClassVar[Mapping[str, Callable[[], Player]]] = TRICKS
    metric_definitions: ClassVar[Mapping[str, Metric]] = METRICS
    log_lines = 12
    ticks_per_second = FPS / STEP
    ticks_per_frame = 2
    check_settings: ClassVar[Sequence[Mapping[str, Any]]] = (
        {"round_seconds": 20, "max_moves": 4},
        {"round_seconds": 10, "rounds_to_win": 2, "asynch_mode": True},
        {"round_seconds": 10, "max_moves": 3, "exchanges": True},
    )

    def __init__(self, seed: int, settings: StreetFightSettings) -> None:
        super().__init__(seed, settings)
        self.engine: Engine
        if settings.engine == "sim":
            self.engine = Simulator(self.stream("opening"), settings.round_seconds)
        else:
            self.engine = diambra_engine.DiambraEngine(seed, settings.round_seconds)
        self._bout = Bout(self.engine, settings.exchanges)
        self._controllers = self._bout.controllers
        self._tallies = [Tally() for _ in SEATS]
        self._asked = [True, True]
        self._answering = ["", ""]
        self._thinking = [0, 0]
        self._lags = [0, 0]
        self._round = 1
        self._wins = [0, 0]
        self._health_in_earlier_rounds = [0, 0]
        self._ending: RoundEnd | None = None
        field = SeveralOf(_NAMES, at_least=1, at_most=settings.max_moves, repeats=True, ordered=True)
        self._decisions = [
            Decision(seat, "Choose your next moves.", [field], "moves", sampler=self._sample) for seat in SEATS
        ]

    @classmethod
    def table_for(cls, settings: StreetFightSettings) -> Table:
        simulated = settings.engine == "sim"
        return Table(
            ("seat0", "seat1"),
            scene=settings.scene,
            engine=settings.engine,
            simulated=simulated,
            external=not simulated,
            deterministic=simulated,
            real_time=settings.asynch_mode,
        )

    @classmethod
    def require_engine(cls, settings: StreetFightSettings) -> None:
        if settings.engine == "diambra":
            diambra_engine.require()

    @classmethod
    def most_at_once(cls, settings: StreetFightSettings) -> int | None:
        return len(diambra_engine.addresses()) if settings.engine == "diambra" else None

    @classmethod
    def typical_load(cls, settings: StreetFightSettings) -> tuple[int, int] | None:
        if settings.engine == "sim":
            return None
        return (1 + settings.round_seconds // 3) * settings.most_rounds, len(rulebook.rules(settings)) + 2_000

    def _sample(self, rng: Random) -> Answer:
        """Short lists, or one fallback or one noisy choice would hand over seconds of the fight."""
        return {MOVE: tuple(rng.choices(_NAMES, k=min(rng.choice((1, 1, 2)), self.settings.max_moves)))}

    def _pending(self) -> Sequence[Decision]:
        return [] if self._ending else [self._decisions[seat] for seat in SEATS if self._asked[seat]]

    def _apply(self, seat: int, answer: Answer) -> None:
        self._controllers[seat].give(labels_in(answer[MOVE]), self.settings.asynch_mode)
        fighters = [self.engine.fighter(index) for index in SEATS]
        blind = is_guess(fighters, self.engine.fireballs())
        for index in SEATS:  # The next move of a long list has to be guessed too.
            guess: Guess = {"distance": view.distance(fighters), "after": self._answering[index], "moves": []}
            if index == seat or (blind and self._controllers[index].plan):
                self._tallies[index].choose(guess if blind else None)
        self._asked[seat] = False
        self._lags[seat], self._thinking[seat] = self._thinking[seat], 0

    def _over(self) -> bool:
        return self._ending is not None

    def _tick(self) -> bool:
        contacts, ending = self._bout.step()
        for seat in SEATS:
            self._thinking[seat] += STEP * self._asked[seat]
            self._note_move(seat, bool(contacts))
        for contact in contacts:
            self._note_contact(contact)
        if ending:
            self._end_round(ending)
            return True
        unplayed = [", ".join(controller.plan) for controller in self._controllers]
        due = self._bout.ask(self._asked, self._lags)
        for seat in SEATS:
            if unplayed[seat] and not self._controllers[seat].plan:
                self._tell([seat], f"{self.clock:.2f} s: The opponent is asked, which drops your {unplayed[seat]}.")
        for seat in due:
            self._asked[seat], self._answering[seat] = True, self._tallies[1 - seat].latest
        return bool(due)

    def _note_move(self, seat: int, touched: bool) -> None:
        controller, tally = self._controllers[seat], self._tallies[seat]
        if controller.move and controller.steps_taken == 1:
            self._name_move(seat)  # The move before, if a parry has ended it early.
            tally.begin(controller.move, self.ticks, self.engine.fighter(seat)["meter"], controller.moves_begun > 1)
        if touched or controller.readable():  # Any sooner, and the log would give it away.
            self._name_move(seat)

    def _name_move(self, seat: int) -> None:
        if move := self._tallies[seat].name():
            self._announce(f"{COLOURS[seat]} {'tries' if move.attack else 'does'} {move.name}.")

    def _note_contact(self, contact: Contact) -> None:
        attacker, target = COLOURS[contact.attacker], COLOURS[1 - contact.attacker]
        name = self._tallies[contact.attacker].credit(contact, self.ticks - contact.steps_ago) or "attack"
        events = {
            "hit": f"{attacker}'s {name} hits for {contact.damage}.",
            "blocked": f"{target} blocks {name}{f' and loses {contact.damage}' if contact.damage else ''}.",
            "parried": f"{target} parries {name}.",
            "missed": f"{attacker}'s {name} misses.",
            "cancelled": f"{attacker}'s {name} is cancelled by {target}'s.",
        }
        self._announce(events[contact.outcome])

    def _end_round(self, ending: RoundEnd) -> None:
        if ending.winner is not None:
            self._wins[ending.winner] += 1
        self._announce(f"Round {self._round}: {_verdict(ending)}.")
        for controller, tally in zip(self._controllers, self._tallies, strict=True):
            controller.clear()
            tally.forget_unseen()
        if self.settings.rounds_to_win in self._wins or self._round == self.settings.most_rounds:
            self._ending = ending
            return
        self._health_in_earlier_rounds = [self._health_kept(seat) for seat in SEATS]
        self._round += 1
        self._asked = [True, True]
        self.engine.next_round()

    def _announce(self, event: str) -> None:
        """Vision players read the log too, so it never says where anyone is."""
        self._tell(SEATS, f"{self.clock:.2f} s: {event}")

    def _health_kept(self, seat: int) -> int:
        return self._health_in_earlier_rounds[seat] + self.engine.fighter(seat)["health"]

    def _result(self) -> Result:
        scores = [self._health_kept(seat) for seat in SEATS]
        if self._ending is None:
            return Result.ranked(scores, "The fight is not over.", by=list(zip(self._wins, scores, strict=True)))
        cut_short = self._ending.timed_out and self.settings.round_seconds < FULL_TIMER
        return Result.ranked(scores, f"{self._summary()}.", by=self._wins, truncated=cut_short)

    def _summary(self) -> str:
        if self._ending is None:
            return ""
        if self.settings.most_rounds == 1:
            verdict = _verdict(self._ending)
            return verdict[0].upper() + verdict[1:]
        most, least = max(self._wins), min(self._wins)
        who = "A draw" if most == least else f"{COLOURS[self._wins.index(most)]} wins"
        return f"{who}, {most}-{least} in rounds"

    def rules(self) -> str:
        return rulebook.rules(self.settings)

    def hints(self) -> str:
        return rulebook.HINTS

    def explain(self, label: str) -> str:
        return rulebook.explain(label)

    def view(self, seat: int) -> str:
        return view.describe(self.snapshot(seat), seat, self.clock)

    def caption(self, seat: int) -> str:
        return view.caption(self.snapshot(seat), seat, self.clock)

    def picture(self, seat: int) -> bytes:
        return self.engine.picture() or super().picture(seat)

    def snapshot(self, seat: int | None) -> FightSeen:
        return {
            "engine": self.settings.engine,
            "seat": seat,
            "names": list(COLOURS),
            "timer": self.engine.timer(),
            "round": self._round,
            "rounds_to_win": self.settings.rounds_to_win,
            "wins": list(self._wins),
            "fighters": [self.engine.fighter(index) for index in SEATS],
            "fireballs": self.engine.fireballs(),
            "plans": [self._controllers[index].to_come() if seat in (None, index) else None for index in SEATS],
            "lag": 0 if seat is None else self._lags[seat],
            "exchanges": self.settings.exchanges,
            "guesses": [] if seat is None else self._tallies[1 - seat].guesses_seen(),
            "latest": "" if seat is None else self._tallies[seat].latest,
            "run": "" if seat is None else self._tallies[1 - seat].run,
            "banner": self._summary(),
        }

    @staticmethod
    def draw(snapshot: Snapshot) -> str:
        return drawing.draw(cast(FightSeen, snapshot))

    def resample(self, seat: int, rng: Random) -> None:
        plan = self._controllers[1 - seat].plan
        if plan:
            plan.clear()
            plan.extend(self._decisions[1 - seat].sample(rng)[MOVE])

    def _redraw_secrets(self, seat: int, rng: Random) -> None:
        other = 1 - seat
        cast(Simulator, self.engine).redraw(seat, rng)
        self._tallies[other].forget_unseen()
        self._controllers[other] = Controller(self.engine, other)
        self._thinking[other] = self._lags[other] = 0
        self._answering[other] = self._tallies[seat].latest
        self._asked[other] = not self._asked[seat]  # A match at rest always waits for someone.
        if self._asked[seat]:
            self._controllers[other].plan.extend(labels_in(self._sample(rng)[MOVE]))

    @classmethod
    def evaluator(cls) -> type[Evaluator]:
        return FightEvaluator

    def metrics(self, seat: int) -> Mapping[str, float | None]:
        tally = self._tallies[seat]
        return tally.rates() | {
            "margin": (self._health_kept(seat) - self._health_kept(1 - seat)) / (FULL_HEALTH * self._round),
            "HCR": self._health_kept(seat) / (FULL_HEALTH * self._round),
            "attacks": tally.thrown,
            "damage_dealt": tally.damage,
            "damage_taken": self._tallies[1 - seat].damage,
            "seconds": int(self.clock),
        }

    def engine_versions(self) -> Mapping[str, str]:
        return self.engine.versions()

    def close(self) -> None:
        self.engine.close()


def _verdict(ending: RoundEnd) -> str:
    if ending.winner is None:
        return "a draw on time" if ending.timed_out else "a draw by double knock-out"
    return f"{COLOURS[ending.winner]} wins {'on time' if ending.timed_out else 'by knock-out'}"
