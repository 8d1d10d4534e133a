"""Freeciv behind the common interface."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from games._common.text import printable
from games.civ import drawing, journeys, metrics, rulebook, scenes, treaties, view
from games.civ.agenda import Agenda
from games.civ.atlas import Atlas
from games.civ.bots.ruler import Ruler, bot
from games.civ.bots.tricks import TRICKS
from games.civ.freeciv import install
from games.civ.knowledge import known_to
from games.civ.realm import Realm
from games.civ.settings import CivSettings
from games.civ.turn_form import TurnForm
from games.forms import Answer, Decision
from games.game import Game, Metric, Snapshot, Table
from games.players import Player
from games.result import Outcome, Result


class Civilization(Game[CivSettings]):
    name = "civ"
    title = "Civilization"
    version = 2
    settings_type = CivSettings
    bots: ClassVar[Mapping[str, Callable[[], Player]]] = {"bot": bot, "expert": Ruler}
    tricks: ClassVar[Mapping[str, Callable[[], Player]]] = TRICKS
    log_lines = 20
    metric_definitions: ClassVar[Mapping[str, Metric]] = metrics.DEFINITIONS
    harder_settings = ({"ai_level": "hard"}, {"ai_level": "cheating"})
    check_settings: ClassVar[Sequence[Mapping[str, Any]]] = (
        {"map": "generated", "map_size": 1, "rivals": 2, "max_turns": 12, "review_every": 4},
        {"start": "war", "rivals": 1, "max_turns": 4},
    )

    def __init__(self, seed: int, settings: CivSettings) -> None:
        super().__init__(seed, settings)
        self.realm = Realm(settings, self.stream("server"))
        self._release = weakref.finalize(self, self.realm.close)
        self._atlas = Atlas(self.realm.world, self.realm.true_terrain)
        self._agenda = Agenda(self.realm, settings.review_every)
        self._at_first = metrics.holdings(self.realm.world)
        self._rules = rulebook.rules(settings, self.realm.world)
        self._form = TurnForm(self.realm, self._agenda.due(), first=True)
        self._take_stock()

    @classmethod
    def table_for(cls, settings: CivSettings) -> Table:
        return Table(("seat0",), scene=settings.scene, engine="freeciv", external=True)

    @classmethod
    def require_engine(cls, settings: CivSettings) -> None:
        installation = install.find()
        if settings.map in scenes.SCENARIOS and not settings.mid_game:
            installation.scenario(scenes.SCENARIOS[settings.map])

    @classmethod
    def typical_load(cls, settings: CivSettings) -> tuple[int, int]:
        if settings.mid_game:
            return settings.max_turns, 21_000
        return round(0.75 * settings.max_turns), 12_000 + 30 * min(settings.max_turns, 300)

    def engine_versions(self) -> Mapping[str, str]:
        return {"freeciv": self.realm.installation.version}

    def _pending(self) -> Sequence[Decision]:
        return [] if self._is_over() or self._form.decision is None else [self._form.decision]

    def _apply(self, seat: int, answer: Answer) -> None:
        realm = self.realm
        realm.failures.clear()
        self._form = TurnForm(realm, self._form.carry_out(answer), first=False)
        while self._form.decision is None and not self._is_over():
            self._next_turn()
        self._take_stock()

    def _next_turn(self) -> None:
        realm = self.realm
        journeys.travel_on(realm)
        for rival in sorted(realm.world.meetings):
            if not treaties.offer(realm.world, rival):
                treaties.leave(realm, rival)
        realm.end_turn()
        if not self._is_over():
            # Settlers that have arrived found their cities first, so that this turn's form can ask what to build.
            journeys.travel_on(realm, arrived_only=True)
            self._form = TurnForm(realm, self._agenda.due(), first=True)

    def _take_stock(self) -> None:
        world = self.realm.world
        self._atlas.refresh()
        for turn, message in world.messages:
            self._tell([0], f"Turn {turn}: {printable(message)}")
        world.messages.clear()

    def _is_over(self) -> bool:
        world = self.realm.world
        return world.turn > self.settings.max_turns or world.over or not world.me.alive

    def _result(self) -> Result:
        world = self.realm.world
        score, rivals = self.realm.census.scores[world.player_id], metrics.rival_scores(self.realm)
        rank, best = 1 + sum(other > score for other in rivals), max(rivals, default=0)
        outcome: Outcome = "loss" if score < best or not world.me.alive else "draw" if score == best else "win"
        if self._forfeited is not None:
            outcome = "loss"
        reason = (
            f"Scored {score} in {world.turn - 1} turns, place {rank} of {len(rivals) + 1}; the best rival has {best}."
        )
        if not world.me.alive:
            reason = f"The nation was destroyed by turn {world.turn}."
        limited = world.turn > self.settings.max_turns and world.me.alive
        return Result((outcome,), (self._margin(),), (1,), reason, truncated=limited)

    def rules(self) -> str:
        return self._rules

    def hints(self) -> str:
        return rulebook.HINTS

    def explain(self, label: str) -> str:
        return rulebook.explain(self.realm.world, label)

    def view(self, seat: int) -> str:
        catalogue = rulebook.catalogue(self.realm, self._form.cities if self.pending() else [])
        return view.describe(self.snapshot(seat), self.realm.failures, catalogue)

    def snapshot(self, seat: int | None) -> Snapshot:
        return known_to(self.realm, self._atlas, self.settings.max_turns, all_seeing=seat is None)

    @staticmethod
    def draw(snapshot: Snapshot) -> str:
        return drawing.draw(snapshot)

    def resample(self, seat: int, rng: Random) -> None:
        """The server keeps the other secrets. These are all that ever reach this process."""
        world, census = self.realm.world, self.realm.census
        tiles = world.grid.width * world.grid.height
        census.scores |= {rival: rng.randrange(500) for rival in census.scores if rival != world.player_id}
        census.cities = {
            n: (city[0], rng.randrange(tiles), rng.randint(1, 9), city[3]) for n, city in census.cities.items()
        }
        self._atlas.shuffle_unseen(rng)

    def metrics(self, seat: int) -> Mapping[str, float | None]:
        return metrics.measure(self.realm, self._at_first) | {"margin": self._margin()}

    def _margin(self) -> int:
        return metrics.margin(self.realm, self.settings.max_turns, forfeited=self._forfeited is not None)

    def close(self) -> None:
        self._release()
