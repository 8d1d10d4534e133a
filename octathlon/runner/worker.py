"""A worker plays many matches on one event loop. It touches no file, so it can as well be on another machine."""

import traceback
from contextlib import aclosing, nullcontext, suppress
from datetime import UTC, datetime

from agent_eval.records.files import encode
from agent_manager.providers import Client, connect
from games import InputError
from games.game import AnyGame
from games.players import EXPERT
from octathlon.match.custom_seat import CustomAgentSeat, CustomPlayerSeat
from octathlon.match.earlier_readings import Readings, Rehearsal, recovered
from octathlon.match.even_waits import EvenWaits
from octathlon.match.expert_seat import Compute, ExpertSeat
from octathlon.match.loop import SeatDriver, on_engine, play, started
from octathlon.match.messages import Finished, Halted, Journaled, Scheduler
from octathlon.match.recorder import Recorder
from octathlon.match.replies import MatchReplies, Send
from octathlon.match.seats import AgentSeat, HumanPlayer, HumanSeat, ProgramDrivers, Programs, ScriptedSeat
from octathlon.match.series import concluded, notes_for
from octathlon.reports.transcript import transcript
from octathlon.runner.compute import ComputePool, computed
from octathlon.tasks.players import PROGRAM_OPTIONS, PlayerSpec
from octathlon.tasks.task import MatchSpec


class Worker:
    compute = staticmethod(computed)
    """For work that is no match and calls no model."""

    def __init__(
        self, scheduler: Scheduler, human: HumanPlayer | None = None, programs: Programs | None = None
    ) -> None:
        self._scheduler = scheduler
        self._human, self._programs = human, programs
        self._clients: dict[str, Client] = {}
        self._compute = ComputePool(1)

    async def play(self, spec: MatchSpec, journaled: Journaled) -> Finished:
        """Play from the start; journaled replies stand in for calls already made. Raises only `Halted`."""
        try:
            readings = await self._earlier_readings(spec, journaled)
            replies = MatchReplies(spec.match_id, journaled, self._scheduler, readings)
            async with started(spec.game, spec.seed, spec.settings) as game, aclosing(replies):
                return await self._play(game, spec, replies, read_earlier=bool(readings))
        except InputError as error:
            raise Halted("setup", f"{spec.game}: {error}") from None
        except (Exception, SystemExit) as error:
            raise Halted("crash", f"{spec.game} crashed: {error!r:.300}", traceback.format_exc()) from None

    async def close(self) -> None:
        for client in self._clients.values():
            await client.aclose()
        await self._compute.close()

    async def _earlier_readings(self, spec: MatchSpec, journaled: Journaled) -> Readings:
        earlier = {key: journaled.replies[key] for key in journaled.read_earlier}

        async def rehearse(readings: Readings) -> tuple[list[str], int]:
            replies = MatchReplies(
                spec.match_id, Journaled(earlier, starts=journaled.starts), rehearsal := Rehearsal(), readings
            )
            async with started(spec.game, spec.seed, spec.settings) as game:
                if not game.table.deterministic:
                    return [], 0
                recorder = Recorder(game, with_frames=False)
                players = [spec.lineup[game.position_of(seat)] for seat in range(game.seats)]
                unserved = dict.fromkeys(range(game.seats), lambda new_agent: new_agent(rehearsal.send))
                drivers = [
                    self.driver(game, n, who, spec, replies, recorder, unserved) for n, who in enumerate(players)
                ]
                with suppress(Halted):
                    await play(game, drivers, recorder)
            return replies.used, rehearsal.unanswered

        with_human = any(who.entrant.kind == "human" for who in spec.lineup)
        return await recovered(earlier, rehearse) if earlier and not with_human else {}

    async def _play(self, game: AnyGame, spec: MatchSpec, replies: MatchReplies, *, read_earlier: bool) -> Finished:
        recorder = Recorder(game)
        players = [spec.lineup[game.position_of(seat)] for seat in range(game.seats)]
        with self._programs.seated(game, players) if self._programs else nullcontext({}) as served:
            drivers = [self.driver(game, n, who, spec, replies, recorder, served) for n, who in enumerate(players)]
            people = [n for n, driver in enumerate(drivers) if isinstance(driver, HumanSeat)]
            waits = EvenWaits(game, people, served, lambda: bool(replies.unused)) if people or served else None
            try:
                await play(game, drivers, recorder, waits)
            except (Halted, Exception):  # An agent's other calls may still be in flight.
                await replies.count_abandoned()
                raise
        series = await concluded(spec.series, [who.entrant for who in players], drivers)
        await replies.count_abandoned()
        seated = [(who.entrant, who.evaluated) for who in players]
        trajectory = recorder.trajectory(spec.match_id, seated, spec.on_invalid)
        trajectory.summary.lost_usd, trajectory.summary.series = replies.lost_usd, series
        if read_earlier:
            trajectory.summary.versions["reader"] = "mixed"
        if with_models := any(who.is_model for who in players):
            trajectory.summary.finished_at = datetime.now(UTC).isoformat(timespec="seconds")
        files = {**await on_engine(game.table.external, game.artifacts), ".json": encode(trajectory)}
        if with_models:
            files[".log"] = "\n".join([*transcript(trajectory, prompts=True), ""]).encode()
        uncalled = {step.seat for step in trajectory.steps if step.source != "forced" and not step.calls}
        silent = {players[seat].key for seat in uncalled if players[seat].config}
        return Finished(trajectory.summary, files, len(replies.unused), silent)

    def driver(
        self,
        game: AnyGame,
        seat: int,
        who: PlayerSpec,
        spec: MatchSpec,
        replies: MatchReplies,
        recorder: Recorder,
        served: ProgramDrivers,
    ) -> SeatDriver:
        if who.script == EXPERT:
            return ExpertSeat(game, seat, who.latency, self._for_searches)
        if who.script:
            return ScriptedSeat(game, seat, who.script, who.latency)
        if who.config:
            client, notes = self._client(who), notes_for(who.entrant, spec.series)
            if who.user_class or who.config.agent:
                return CustomAgentSeat(game, seat, who, client, replies, recorder, spec.on_invalid, notes)
            source = replies.source(who.key, client.complete, seat)
            return AgentSeat(game, seat, who.config, who.latency, source, recorder, spec.on_invalid, notes)
        if who.program:

            def new_agent(send: Send) -> AgentSeat:
                source = replies.source(who.key, send, seat)
                return AgentSeat(game, seat, PROGRAM_OPTIONS, who.latency, source, recorder, spec.on_invalid)

            return served[seat](new_agent)
        if who.user_class:
            return CustomPlayerSeat(game, seat, who, spec.on_invalid)
        assert self._human is not None
        human = HumanSeat(game, seat, who.key, who.latency, replies, self._human)
        recorder.watchers.append(human.watch)
        return human

    def _for_searches(self) -> Compute | None:
        """Among scripted players alone, a search keeps nobody waiting."""
        return self._compute.call if self._clients or self._programs else None

    def _client(self, who: PlayerSpec) -> Client:
        """Made as a match starts, since loading an SDK would hold up the calls being timed."""
        if who.key not in self._clients:
            assert who.config is not None
            self._clients[who.key] = connect(who.config)
        return self._clients[who.key]
