"""Plays one scene of a suite among scripted players, through the real match loop, and keeps only summaries."""

import asyncio
import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from agent_eval.records.trajectory import Entrant, Summary, digest
from agent_eval.social.gains import Figures, figures_of
from games.players import scripted_player
from octathlon.audit.policies import Policy, PolicyPlayer
from octathlon.audit.vocabulary import Observer, Vocabulary
from octathlon.match.expert_seat import Compute
from octathlon.match.loop import SeatDriver, play, started
from octathlon.match.recorder import Recorder
from octathlon.match.seats import ClassSeat, ScriptedSeat
from octathlon.tasks.players import PlayerSpec, player_named
from octathlon.tasks.rotation import positions_on
from octathlon.tasks.suites import Suite, SuiteScene
from octathlon.tasks.task import MatchSpec, Overrides, Task
from octathlon.tasks.user_classes import UserClass

Contender = Policy | str
"""A policy, or a scripted player's name."""


class ScenePlay:
    """No match is played twice. `on_match` is called after each one that is new."""

    def __init__(
        self, suite: Suite, scene: SuiteScene, overrides: Overrides, compute: Compute, on_match: Callable[[], None]
    ) -> None:
        self.suite, self.scene = suite, scene.model_copy(update={"seeds": 1})
        self.opponents = suite.opponents_in(scene)
        self.played = 0
        self._overrides, self._compute, self._on_match = overrides, compute, on_match
        self._matches: dict[str, asyncio.Future[Summary]] = {}
        self.example = self._task(self.player("bot"), "bot", 0)

    def player(self, who: Contender) -> PlayerSpec:
        if isinstance(who, str):
            return player_named(who, self.scene.game_type, [])
        config = {"policy": repr(who)}
        entrant = Entrant(label=f"policy {digest(config)}", fingerprint=digest(config), kind="scripted", config=config)
        return PlayerSpec(entrant, user_class=UserClass(PolicyPlayer, {"policy": who}))

    async def seed(self, who: Contender, opponent: str, seed: int) -> tuple[list[Summary], str]:
        """The seed's matches, from every seat or side, and the key under which `who` played them."""
        task = self._task(self.player(who), opponent, seed)
        return await asyncio.gather(*(self._match(spec) for _, spec in task.specs())), task.players[0].key

    async def one_seat(self, who: Contender, seed: int) -> Figures:
        """What `who` gets on this seed, in a scene in which it holds one seat."""
        task = self._task(self.player(who), "bot", seed)
        [(_, spec)] = task.specs()
        [position] = positions_on(seed, seed, 1, task.table.positions)
        # Copies of one player cannot be told apart in a summary, so the seat is found from the position.
        name = task.table.positions[position or 0]
        holders = [seat for seat in (await self._match(spec)).seats if seat.position == name]
        own = [seat for seat in holders if seat.entrant.key == task.players[0].key]
        return figures_of(own[0] if len(own) == 1 else holders[task.table.positions[:position].count(name)])

    async def vocabulary(self, seeds: Sequence[int]) -> Vocabulary:
        words = Vocabulary()
        for seed in seeds:
            spec = next(self._task(self.player("bot"), "bot", seed).specs())[1]
            words = await self._compute(_observed, spec, words)
        words.drop_lone_stars()
        return words

    async def close(self) -> None:
        for match in self._matches.values():
            match.cancel()
        await asyncio.gather(*self._matches.values(), return_exceptions=True)

    def _task(self, player: PlayerSpec, opponent: str, seed: int) -> Task:
        scene = self.scene if self.scene.among else self.scene.against(opponent)
        return next(self.suite.tasks(scene, player, replace(self._overrides, seed=seed)))

    def _match(self, spec: MatchSpec) -> asyncio.Future[Summary]:
        if spec.match_id not in self._matches:
            self.played += 1
            self._matches[spec.match_id] = asyncio.ensure_future(self._compute(scripted_match, spec))
            self._matches[spec.match_id].add_done_callback(lambda _: self._on_match())
        return self._matches[spec.match_id]


async def scripted_match(spec: MatchSpec) -> Summary:
    async with started(spec.game, spec.seed, spec.settings) as game:
        players = [spec.lineup[game.position_of(seat)] for seat in range(game.seats)]
        drivers: list[SeatDriver] = [
            ClassSeat(game, seat, who.user_class(), who.latency, spec.on_invalid)
            if who.user_class
            else ScriptedSeat(game, seat, str(who.script), who.latency)
            for seat, who in enumerate(players)
        ]
        await play(game, drivers, recorder := Recorder(game, with_frames=False))
        seated = [(who.entrant, who.evaluated) for who in players]
        return recorder.trajectory(spec.match_id, seated, spec.on_invalid).summary


async def _observed(spec: MatchSpec, words: Vocabulary) -> Vocabulary:
    async with started(spec.game, spec.seed, spec.settings) as game:
        observer = functools.partial(Observer, vocabulary=words)
        drivers = [
            ClassSeat(game, seat, observer(scripted_player(type(game), "bot")), spec.lineup[0].latency, "random")
            for seat in range(game.seats)
        ]
        await play(game, drivers, Recorder(game, with_frames=False))
    return words
