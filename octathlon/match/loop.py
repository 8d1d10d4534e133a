"""The one match loop. Runs, resumes and verification all go through it."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import games
from agent_eval.records.trajectory import Step
from games import Answer, Decision, TimedGame
from games.game import AnyGame
from octathlon.match.even_waits import EvenWaits
from octathlon.match.recorder import Recorder

SeatDriver = Callable[[Decision], Step | Awaitable[Step]]
"""Gives one seat's answer to a decision. The game stands still until all the seats asked have answered."""

_LONGEST_HOLD = 0.01
"""Seconds that scripted play may keep the event loop from other matches' replies."""

T = TypeVar("T")


async def play(
    game: AnyGame, drivers: Sequence[SeatDriver], recorder: Recorder, waits: EvenWaits | None = None
) -> None:
    """Play to the end. In real time an answer lands after its latency; answers land in order of time, then seat."""
    clock = game if isinstance(game, TimedGame) else None
    ready: dict[int, tuple[int, Step]] = {}
    held_since = time.monotonic()
    while True:
        decisions = {decision.seat: decision for decision in game.pending()}
        for seat in sorted(ready.keys() - decisions.keys()):
            recorder.steps.append(ready.pop(seat)[1].model_copy(update={"source": "late"}))
        if not decisions:
            recorder.capture()
            return
        now = clock.ticks if clock else 0
        due, seat = min(((due, seat) for seat, (due, _) in ready.items()), default=(None, 0))
        if due is not None and due <= now:
            step = ready.pop(seat)[1]
            step.tick = now if clock else None
            recorder.steps.append(step)
            await _land(game, step)
        elif unasked := [decision for seat, decision in decisions.items() if seat not in ready]:
            forced = {decision.seat: decision.only_answer() for decision in unasked}
            hidden = waits and waits.begin(unasked)
            if None in forced.values():
                recorder.capture()
            elif hidden:
                recorder.tell_watchers()
            steps = await _ask(unasked, forced, drivers)
            if waits:
                await waits.end(steps)
            for step in steps:
                delay = clock.ticks_in(step.latency) if clock and game.table.real_time else 0
                ready[step.seat] = (now + delay, step)
        elif clock and due is not None:
            await on_engine(game.table.external, clock.advance, (due - now) / clock.ticks_per_second)
        if time.monotonic() - held_since > _LONGEST_HOLD:
            await asyncio.sleep(0)
            held_since = time.monotonic()


def step_for(decision: Decision, answer: Answer, **details: object) -> Step:
    return Step.model_validate(
        {"seat": decision.seat, "kind": decision.kind, "question": decision.question, "answer": answer, **details}
    )


async def next_stage() -> None:
    """Let the other matches that are ready go through this stage of their calls first.

    One call's code does not fit in a processor's cache. Under load, calls that take each stage together find its code
    still there, which saves more CPU than the waits cost. No wait falls inside a call's measured latency.
    """
    await asyncio.sleep(0)


async def on_engine(external: bool, action: Callable[..., T], *args: object) -> T:
    """An outside program is waited for in a thread, which is never abandoned while it holds the engine."""
    if not external:
        return action(*args)
    thread = ThreadPoolExecutor(1)  # The loop's own few threads would make engines queue behind each other.
    working = asyncio.wrap_future(thread.submit(action, *args))
    thread.shutdown(wait=False)
    try:
        return await asyncio.shield(working)
    except asyncio.CancelledError:
        await asyncio.wait([working])
        raise


async def _land(game: AnyGame, step: Step) -> None:
    if step.source == "forfeit":
        game.forfeit(step.seat)
    else:
        await on_engine(game.table.external, game.apply, step.seat, step.answer)


async def _ask(
    decisions: Sequence[Decision], forced: Mapping[int, Answer | None], drivers: Sequence[SeatDriver]
) -> list[Step]:
    steps, waiting = [], []
    for decision in decisions:
        only = forced[decision.seat]
        step = drivers[decision.seat](decision) if only is None else step_for(decision, only, source="forced")
        if isinstance(step, Step):
            steps.append(step)
        else:
            waiting.append(step)
    if len(waiting) == 1:
        return [*steps, await waiting[0]]
    # One seat's failure must not abandon the replies that others are being paid for.
    for outcome in await asyncio.gather(*waiting, return_exceptions=True) if waiting else ():
        if isinstance(outcome, BaseException):
            raise outcome
        steps.append(outcome)
    return steps


@asynccontextmanager
async def started(name: str, seed: int, settings: Mapping[str, Any]) -> AsyncIterator[AnyGame]:
    """A game whose engine is closed afterwards, even if the match is cancelled while it starts."""
    game_type = games.load(name)
    external = game_type.table_for(game_type.settings_type.read(settings, name)).external
    opened: list[AnyGame] = []
    try:
        await on_engine(external, lambda: opened.append(games.new(name, seed, **settings)))
        yield opened[0]
    finally:
        for game in opened:
            await on_engine(external, game.close)
