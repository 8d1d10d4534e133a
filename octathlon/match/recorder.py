"""Turns what happens in a match into its trajectory."""

import base64
import functools
import pickle
import platform
import weakref
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from agent_eval.records import frames
from agent_eval.records.trajectory import (
    Call,
    Entrant,
    Frame,
    SavedMessage,
    SeatRecord,
    Step,
    Summary,
    Trajectory,
    Usage,
)
from agent_manager.calls import Exchange, Message, Request
from agent_manager.parsing.reader import READER_VERSION
from games import TimedGame
from games.game import AnyGame
from octathlon import __version__
from octathlon.commit import commit

_NO_REQUEST = Request("", ())


class Recorder:
    def __init__(self, game: AnyGame, *, with_frames: bool = True) -> None:
        self.steps: list[Step] = []
        self.note_calls: dict[int, Call] = {}
        self.watchers: list[Callable[[], None]] = []
        """Each is called after every frame, and wherever the lack of a frame would give a secret away."""
        self._game = game
        self._versions = _versions()  # Now, since the first asks git, which would hold up calls being timed.
        self._with_frames = with_frames
        self._frames: list[bytes] = []
        """Pickled: as objects, the frames of hundreds of matches would fill memory and busy the garbage collector."""
        self._system_prompts: dict[str, int] = {}
        self._last_requests: dict[tuple[int, int], Request] = {}
        """By seat and system prompt."""
        self._state: dict[str, Any] = {}
        self._lines_read: dict[int | None, int] = dict.fromkeys([None, *range(game.seats)], 0)
        if isinstance(game, TimedGame):
            game.on_frame = functools.partial(type(self).capture, weakref.proxy(self))  # No cycle outlives the match.

    def system(self, prompt: str) -> int:
        """Each system prompt is stored once, and calls refer to it by number."""
        return self._system_prompts.setdefault(prompt, len(self._system_prompts))

    def call(self, seat: int, exchange: Exchange, *, overruled: bool = False) -> Call:
        """A conversation is stored once: each call holds what it adds to the one before."""
        request = exchange.request
        system = self.system(request.system)
        last = self._last_requests.get((seat, system), _NO_REQUEST)
        self._last_requests[seat, system] = request
        earlier = _shared(last.messages, request.messages[:-1]) if request.ongoing or request.tools else 0
        return Call(
            purpose=exchange.purpose,
            system=system,
            messages=[_saved(message) for message in request.messages[earlier:]],
            earlier=earlier,
            tools=None if request.tools == last.tools else request.tools,
            explanation=exchange.explanation,
            fault=exchange.fault,
            reason=exchange.reason,
            overruled=overruled,
            **vars(exchange.reply),
        )

    def capture(self) -> None:
        """Add a frame of the match as it stands."""
        if not self._with_frames:
            return
        game = self._game
        seats = range(game.seats)
        state: dict[str, Any] = {frames.ALL_SEEING: game.snapshot(None)}
        state |= {str(seat): game.snapshot(seat) for seat in seats}
        state[frames.METRICS] = [{k: v and round(v, 3) for k, v in game.metrics(seat).items()} for seat in seats]
        events = self._new_lines(None)
        frame = {
            "steps": len(self.steps),
            "changes": frames.changes(self._state, state),
            "events": events,
            "seat_events": {str(seat): lines for seat in seats if (lines := self._new_lines(seat)) != events},
            "clock": round(game.clock, 3) if isinstance(game, TimedGame) else None,
        }
        self._frames.append(pickle.dumps(frame))
        self._state = state
        self.tell_watchers()

    def tell_watchers(self) -> None:
        for watcher in self.watchers:
            watcher()

    def trajectory(self, match_id: str, seated: Sequence[tuple[Entrant, bool]], on_invalid: str) -> Trajectory:
        """`seated` gives each seat's entrant, and whether it is evaluated."""
        game, result, table = self._game, self._game.result(), self._game.table
        seats = [
            SeatRecord(
                entrant=entrant,
                evaluated=evaluated,
                position=table.positions[game.position_of(seat)],
                side=game.side_of(seat),
                outcome=result.outcomes[seat],
                score=result.scores[seat],
                rank=result.ranks[seat],
                metrics=dict(game.metrics(seat)),
                usage=usage_of([step for step in self.steps if step.seat == seat], self.note_calls.get(seat)),
            )
            for seat, (entrant, evaluated) in enumerate(seated)
        ]
        summary = Summary(
            match_id=match_id,
            game=game.name,
            game_version=game.version,
            scene=table.scene,
            engine=table.engine,
            simulated=table.simulated,
            deterministic=table.deterministic,
            real_time=table.real_time,
            seed=game.seed,
            settings=game.settings.model_dump(mode="json"),
            on_invalid=on_invalid,
            seats=seats,
            reason=result.reason,
            truncated=result.truncated,
            forfeited=result.forfeited,
            versions=self._versions | dict(game.engine_versions()),
        )
        beliefs = [belief for belief in game.beliefs() if belief.stated]
        return Trajectory(
            summary=summary,
            system_prompts=list(self._system_prompts),
            steps=self.steps,
            frames=[Frame(**pickle.loads(frame)) for frame in self._frames],
            note_calls=dict(sorted(self.note_calls.items())),
            beliefs=beliefs,
            utterances=list(game.utterances()) if beliefs else [],
        )

    def _new_lines(self, seat: int | None) -> list[str]:
        lines = self._game.log(seat, self._lines_read[seat])
        self._lines_read[seat] += len(lines)
        return lines


def _shared(before: Sequence[Message], now: Sequence[Message]) -> int:
    differing = (at for at, (one, other) in enumerate(zip(before, now, strict=False)) if one != other)
    return next(differing, min(len(before), len(now)))


def _saved(message: Message) -> SavedMessage:
    """Its reasoning state is left out, since the call that brought it holds that."""
    png = base64.b64encode(message.png).decode() if message.png else None
    return SavedMessage(
        role=message.role, text=message.text, png=png, tool_calls=message.tool_calls, call_id=message.call_id
    )


def usage_of(steps: Sequence[Step], note_call: Call | None) -> Usage:
    calls = [call for step in steps for call in step.calls] + ([note_call] if note_call else [])
    usage = Usage.of_replies(calls)
    usage.decisions = sum(step.source != "forced" for step in steps)
    usage.faults = dict(Counter(call.fault for call in calls if call.fault))
    usage.fallbacks = sum(step.source in ("fallback", "forfeit") for step in steps)
    usage.latency = round(sum(step.latency for step in steps), 6)
    return usage


@functools.cache
def _versions() -> dict[str, str]:
    versions = {"octathlon": __version__, "python": platform.python_version(), "reader": str(READER_VERSION)}
    return versions | ({"commit": commit()} if commit() else {})
