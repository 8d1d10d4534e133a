"""Plays a saved match again from its seed and its recorded replies, and compares everything."""

import functools
import json
from collections.abc import Iterator
from typing import Any

import games
from agent_eval.records.frames import patched
from agent_eval.records.trajectory import Step, Trajectory, digest
from agent_manager.agent.options import PROMPT_VERSION, AgentOptions
from agent_manager.calls import Reply, Request
from games import Decision, IllegalMove, InputError
from games._common.errors import brief
from games.game import AnyGame
from octathlon.match.loop import SeatDriver, play, started
from octathlon.match.recorder import Recorder
from octathlon.match.seats import AFTER_THE_MATCH, AgentSeat, ScriptedSeat
from octathlon.match.series import concluded, notes_for
from octathlon.tasks.user_classes import CODE_HASH

# These say how the record was made, not what happened. Images are left out since rasterisers differ by a pixel.
_NOT_COMPARED: Any = {
    "format": True,
    "summary": {"versions", "lost_usd", "settings", "finished_at"},
    "steps": {"__all__": {"calls": {"__all__": {"messages": {"__all__": {"png"}}}}}},
}


class Unverifiable(Exception):
    """Nothing is known to be wrong, but this installation cannot replay the match."""


class Mismatch(Exception):
    """Something recorded does not follow from what came before."""


async def verify(recorded: Trajectory) -> None:
    summary = recorded.summary
    if not summary.deterministic:
        raise Unverifiable(f"the engine {summary.engine!r} is not deterministic")
    for seat in summary.seats:
        if digest(seat.entrant.config) != seat.entrant.fingerprint:
            raise Mismatch(f"the fingerprint of {brief(seat.entrant.label)} is not that of its recorded config")
    try:
        if (version := games.load(summary.game).version) != summary.game_version:
            raise Unverifiable(f"it was played on {summary.game} version {summary.game_version}; this is {version}")
        async with started(summary.game, summary.seed, summary.settings) as game:
            _check_engine(game, recorded)
            recorder = Recorder(game)
            drivers = [_driver(game, seat, recorded, recorder) for seat in range(game.seats)]
            await play(game, drivers, recorder)
            series = await concluded(summary.series, [seat.entrant for seat in summary.seats], drivers)
            seated = [(seat.entrant, seat.evaluated) for seat in summary.seats]
            replayed = recorder.trajectory(summary.match_id, seated, summary.on_invalid)
            replayed.summary.series = series
    except InputError as error:
        raise Unverifiable(str(error)) from None
    except IllegalMove as error:
        raise Mismatch(f"a recorded decision is illegal: {error}") from None
    _compare(_comparable(recorded), _comparable(replayed))


def _check_engine(game: AnyGame, recorded: Trajectory) -> None:
    if game.seats != len(recorded.summary.seats):
        raise Mismatch(f"the settings give {game.seats} seats, but {len(recorded.summary.seats)} are recorded")
    for name, version in game.engine_versions().items():
        if (then := recorded.summary.versions.get(name)) != version:
            raise Unverifiable(f"it was played on {name} {then}; this is {version}")


def _driver(game: AnyGame, seat: int, recorded: Trajectory, recorder: Recorder) -> SeatDriver:
    """Scripted players and our own agent decide afresh. A trajectory never gets to run a user's class."""
    entrant = recorded.summary.seats[seat].entrant
    config, steps = entrant.config, [step for step in recorded.steps if step.seat == seat and step.source != "forced"]
    if entrant.kind == "scripted" and CODE_HASH not in config:
        return ScriptedSeat(game, seat, str(config.get("player")), config.get("latency"))
    if entrant.kind != "model" or "agent" in config or config.get("prompt_version") != PROMPT_VERSION:
        return _AsRecorded(seat, iter(steps), recorded, recorder)
    unused = {decision: list(step.calls) for decision, step in enumerate(steps, 1)}
    unused[AFTER_THE_MATCH] = [recorded.note_calls[seat]] if seat in recorded.note_calls else []

    async def reply(decision: int, request: Request) -> Reply:
        if not (calls := unused.get(decision)):
            raise Mismatch(f"seat {seat} has no recorded reply for its decision {decision}")
        asked = [message.text for message in request.messages]
        call = calls.pop(next((i for i, c in enumerate(calls) if [m.text for m in c.messages] == asked), 0))
        return call.reply

    options = AgentOptions.read({key: value for key, value in config.items() if key in AgentOptions.model_fields})
    notes = notes_for(entrant, recorded.summary.series)
    return AgentSeat(game, seat, options, config.get("latency"), reply, recorder, recorded.summary.on_invalid, notes)


class _AsRecorded:
    def __init__(self, seat: int, steps: Iterator[Step], recorded: Trajectory, recorder: Recorder) -> None:
        self._seat, self._steps, self._recorded, self._recorder = seat, steps, recorded, recorder

    async def revised_notes(self) -> str:
        summary = self._recorded.summary
        if (call := self._recorded.note_calls.get(self._seat)) is None or summary.series is None:
            raise Mismatch(f"seat {self._seat} has memory, but no recorded call for its notes")
        system = self._recorder.system(self._recorded.system_prompts[call.system])
        self._recorder.note_calls[self._seat] = call.model_copy(update={"system": system})
        return summary.series.written.get(summary.seats[self._seat].entrant.key, "")

    def __call__(self, decision: Decision) -> Step:
        if (step := next(self._steps, None)) is None:
            raise Mismatch(f"seat {decision.seat} has no recorded answer to {brief(decision.question)}")
        prompts = self._recorded.system_prompts
        calls = [call.model_copy(update={"system": self._recorder.system(prompts[call.system])}) for call in step.calls]
        return step.model_copy(update={"kind": decision.kind, "question": decision.question, "calls": calls})


def _comparable(trajectory: Trajectory) -> dict[str, Any]:
    """Plain data, with each call's system prompt in place, and floats rounded as sums differ between Pythons."""
    dumped = json.dumps(trajectory.model_dump(exclude=_NOT_COMPARED))
    data: dict[str, Any] = json.loads(dumped, parse_float=lambda text: round(float(text), 7))
    prompts = dict(enumerate(data.pop("system_prompts")))
    for call in (*(call for step in data["steps"] for call in step["calls"]), *data["note_calls"].values()):
        call["system"] = prompts.get(call["system"])
    state: dict[str, Any] = {}
    for frame in data["frames"]:  # The same states can be stored as different changes.
        frame["state"] = state = functools.reduce(patched, frame.pop("changes"), state)
    return data


def _compare(recorded: dict[str, Any], replayed: dict[str, Any]) -> None:
    for part, noun in (("steps", "decision"), ("frames", "frame")):
        for number, (then, now) in enumerate(zip(recorded[part], replayed[part], strict=False), 1):
            _require_equal(then, now, f"{noun} {number}")
        if len(recorded[part]) != len(replayed[part]):
            raise Mismatch(f"{len(recorded[part])} {part} are recorded, but the replay has {len(replayed[part])}")
    _require_equal(recorded["note_calls"], replayed["note_calls"], "the call for notes")
    _require_equal(recorded["summary"], replayed["summary"], "the result")


def _require_equal(then: Any, now: Any, where: str, path: tuple[object, ...] = ()) -> None:
    """Fail at the first innermost difference."""
    if then == now:
        return
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            _require_equal(then.get(key), now.get(key), where, (*path, key))
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, item in enumerate(then):
            _require_equal(item, now[index], where, (*path, index))
    raise Mismatch(f"{where}, {'.'.join(map(str, path))}: recorded {brief(then)}, but the replay gives {brief(now)}")
