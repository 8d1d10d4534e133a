"""What Ctrl-C does to a command."""

import asyncio
import contextlib
import signal
import threading
from collections.abc import Callable, Coroutine, Iterator
from types import FrameType
from typing import Any, TypeVar

from octathlon.blocking import PRESSES_THAT_CANCEL, new_loop, result_of

T = TypeVar("T")
Handler = Callable[[int, FrameType | None], object]


def complete(coroutine: Coroutine[Any, Any, T], *, as_service: bool = False) -> T:
    """Run it on this thread, or on another if this one has an event loop already. Ctrl-C cancels it.

    A service is usually stopped by `kill`, so `as_service` lets that cancel it too.
    """
    if _loop_is_running():
        return result_of(coroutine)
    with asyncio.Runner(loop_factory=new_loop) as runner:
        loop = runner.get_loop()
        task = loop.create_task(coroutine)
        presses = 0

        def cancel(number: int, frame: FrameType | None) -> None:
            nonlocal presses
            presses += 1
            if presses > PRESSES_THAT_CANCEL:
                raise KeyboardInterrupt
            loop.call_soon_threadsafe(task.cancel)

        with on_ctrl_c(cancel), _handling(signal.SIGTERM, cancel if as_service else None):
            try:
                return loop.run_until_complete(task)
            except asyncio.CancelledError:
                raise KeyboardInterrupt from None


def on_ctrl_c(handler: Handler) -> contextlib.AbstractContextManager[None]:
    """A process that was started deaf to Ctrl-C stays so."""
    return _handling(signal.SIGINT, handler if callable(signal.getsignal(signal.SIGINT)) else None)


@contextlib.contextmanager
def _handling(number: int, handler: Handler | None) -> Iterator[None]:
    """Only the main thread gets signals."""
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, earlier)


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
