"""Plays a saved match again from its seed and its recorded replies, and compares everything."""

import contextlib
import functools
import json
import math
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

import games
from agent_eval.records.consistency import Mismatch, require_consistent, require_fits_game, require_id
from agent_eval.records.frames import patched
from agent_eval.records.trajectory import Step, Summary, Trajectory
from agent_manager.agent.options import PROMPT_VERSION, AgentOptions
from agent_manager.calls import Reply, Request
from agent_manager.parsing.reader import READER_VERSION
from agent_manager.providers.prices import Rates
from games import Decision, EngineMissing, IllegalMove, InputError
from games._common.errors import brief
from games.game import AnyGame
from octathlon.match.earlier_readings import read_alike
from octathlon.match.loop import SeatDriver, play, started
from octathlon.match.recorder import Recorder, usage_of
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


async def verify(recorded: Trajectory) -> None:
    """All that needs no replay is checked first, so that no claim in the record can excuse it from a check."""
    summary = recorded.summary
    require_consistent(summary)
    _check_totals(recorded)
    _check_costs(recorded)
    try:
        game_type = games.load(summary.game)
    except InputError:
        raise Unverifiable(f"the game {brief(summary.game)} is not installed, or does not load") from None
    require_fits_game(summary, game_type)
    if summary.game_version != game_type.version:
        raise Unverifiable(
            f"it was played on {summary.game} version {summary.game_version}, and this is {game_type.version}. "
            f"Verify it with {_release(summary)}"
        )
    try:
        game_type.settings_type.read(summary.settings, "settings")
        if not summary.deterministic:
            raise Unverifiable(f"the engine {summary.engine!r} is not deterministic")
        replayed = await _replay(recorded)
    except EngineMissing as error:
        raise Unverifiable(str(error)) from None
    except InputError as error:
        raise Mismatch(str(error).removesuffix(".")) from None
    except IllegalMove as error:
        raise Mismatch(f"a recorded decision is illegal: {error}") from None
    _compare(_comparable(recorded), _comparable(replayed))


async def _replay(recorded: Trajectory) -> Trajectory:
    summary = recorded.summary
    async with started(summary.game, summary.seed, summary.settings) as game:
        _check_engine(game, summary)
        lineup = [summary.seats[seat].entrant.key for seat in sorted(range(game.seats), key=game.position_of)]
        require_id(summary, lineup, [game.settings.model_dump(mode="json", exclude_defaults=True)])
        recorder = Recorder(game)
        drivers = [_driver(game, seat, recorded, recorder) for seat in range(game.seats)]
        await play(game, drivers, recorder)
        series = await concluded(summary.series, [seat.entrant for seat in summary.seats], drivers)
        seated = [(seat.entrant, seat.evaluated) for seat in summary.seats]
        replayed = recorder.trajectory(summary.match_id, seated, summary.on_invalid)
        replayed.summary.series = series
        return replayed


def _release(summary: Summary) -> str:
    commit = summary.versions.get("commit")
    return f"Octathlon {summary.versions.get('octathlon')}" + (f" at commit {commit}" if commit else "")


def _check_totals(recorded: Trajectory) -> None:
    for number, seat in enumerate(recorded.summary.seats):
        steps = [step for step in recorded.steps if step.seat == number]
        summed = usage_of(steps, recorded.note_calls.get(number)).model_dump()
        for name, then in seat.usage.model_dump().items():
            if _rounded(then) != _rounded(now := summed[name]):
                raise Mismatch(f"seat {number}, {name}: recorded {brief(then)}, but its steps give {brief(now)}")


def _check_costs(recorded: Trajectory) -> None:
    for call in (*(call for step in recorded.steps for call in step.calls), *recorded.note_calls.values()):
        if not call.rates:
            continue
        if len(call.rates) != len(fields(Rates)):
            raise Mismatch(f"a call cannot have the rates {brief(call.rates)}")
        tokens = call.input_tokens, call.output_tokens, call.cached_tokens, call.cache_write_tokens
        due = Rates(*call.rates).charge(*tokens)
        if call.cost_usd is None or not math.isclose(call.cost_usd, due):
            raise Mismatch(f"a call's cost is recorded as {call.cost_usd}, but its tokens and rates give {due:.6g}")


def _check_engine(game: AnyGame, summary: Summary) -> None:
    engines = game.engine_versions()
    for name in sorted({summary.engine, *engines}):
        if (name in engines) != (name in summary.versions):
            raise Mismatch(f"a version of {name} is {'missing' if name in engines else 'recorded, but it has none'}")
        if (then := summary.versions.get(name)) != engines.get(name):
            raise Unverifiable(f"it was played on {name} {then}; this is {engines[name]}")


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
        same = (at for at, call in enumerate(calls) if [m.text for m in call.messages] == asked[call.earlier :])
        return calls.pop(next(same, 0)).reply

    options = AgentOptions.read({key: value for key, value in config.items() if key in AgentOptions.model_fields})
    notes = notes_for(entrant, recorded.summary.series)
    agent = AgentSeat(game, seat, options, config.get("latency"), reply, recorder, recorded.summary.on_invalid, notes)
    if recorded.summary.versions.get("reader") == str(READER_VERSION):
        return agent
    return _UnderEarlierReader(agent, _AsRecorded(seat, iter(steps), recorded, recorder))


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


class _UnderEarlierReader:
    """Decides afresh where all versions of the reader agree, and takes any other reading as recorded."""

    def __init__(self, agent: AgentSeat, as_recorded: _AsRecorded) -> None:
        self._agent, self._as_recorded = agent, as_recorded
        self.revised_notes = agent.revised_notes

    async def __call__(self, decision: Decision) -> Step:
        if read_alike(decision, step := self._as_recorded(decision)):
            return await self._agent(decision)
        with contextlib.suppress(Mismatch):
            await self._agent(decision)  # It counts its decisions.
        return step


def _comparable(trajectory: Trajectory) -> dict[str, Any]:
    """Plain data, with each call's system prompt in place, and each frame's state in full."""
    data: dict[str, Any] = _rounded(trajectory.model_dump(exclude=_NOT_COMPARED))
    prompts = dict(enumerate(data.pop("system_prompts")))
    for call in (*(call for step in data["steps"] for call in step["calls"]), *data["note_calls"].values()):
        call["system"] = prompts.get(call["system"])
        del call["overruled"]  # Release 0.1 did not record it.
    state: dict[str, Any] = {}
    for number, frame in enumerate(data["frames"], 1):  # The same states can be stored as different changes.
        try:
            frame["state"] = state = functools.reduce(patched, frame.pop("changes"), state)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise Mismatch(f"the changes of frame {number} do not fit the frame before") from None
    return data


def _rounded(data: object) -> Any:
    """Sums of floats differ between Pythons."""
    return json.loads(json.dumps(data), parse_float=lambda text: round(float(text), 7))


def _compare(recorded: dict[str, Any], replayed: dict[str, Any]) -> None:
    for part, noun in (("steps", "decision"), ("frames", "frame")):
        for number, (then, now) in enumerate(zip(recorded[part], replayed[part], strict=False), 1):
            _require_equal(then, now, f"{noun} {number}")
        if len(recorded[part]) != len(replayed[part]):
            raise Mismatch(f"{len(recorded[part])} {part} are recorded, but the replay has {len(replayed[part])}")
    _require_equal(recorded["note_calls"], replayed["note_calls"], "the call for notes")
    _require_equal(recorded["beliefs"], replayed["beliefs"], "the beliefs")
    _require_equal(recorded["utterances"], replayed["utterances"], "the utterances")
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
