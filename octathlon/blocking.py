"""Waits for a coroutine from ordinary code, even where an event loop is running, as it is in a notebook."""

import asyncio
import contextlib
import ctypes
import queue
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
E = TypeVar("E")

_THREADS = 256
"""For agents that wait in threads. The default would let only a few of their matches go on at once."""
_POLL_SECONDS = 0.1
"""Windows delivers Ctrl-C only between waits."""
PRESSES_THAT_CANCEL = 2
"""The first lets calls in flight arrive, and the second does not. A third breaks into code that never yields."""


def new_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    return loop


def result_of(coroutine: Coroutine[Any, Any, T]) -> T:
    return follow(lambda _: coroutine, lambda _: None)


def follow(start: Callable[[Callable[[E], None]], Coroutine[Any, Any, T]], listener: Callable[[E], None]) -> T:
    """Run `start(send)` on a loop and thread of its own. What it sends reaches `listener` on the calling thread.

    Each Ctrl-C cancels the coroutine once, and so does an error in the listener. Either is raised when it has ended.
    A third Ctrl-C is raised inside the thread. A fourth leaves it behind, as it must be stuck outside Python.
    """
    inbox: queue.SimpleQueue[tuple[E] | None] = queue.SimpleQueue()
    loop = new_loop()
    task = loop.create_task(start(lambda event: inbox.put((event,))))
    ended = threading.Event()

    def work() -> None:
        try:
            with contextlib.suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
        finally:
            ended.set()
            inbox.put(None)

    thread = threading.Thread(target=work, name="octathlon", daemon=True)
    thread.start()
    failure: BaseException | None = None
    listening, presses = True, 0
    while not (ended.is_set() and inbox.empty()):
        try:
            with contextlib.suppress(queue.Empty):
                if (sent := inbox.get(timeout=_POLL_SECONDS)) and listening:
                    listener(*sent)
        except BaseException as error:
            failure = failure or error
            listening = listening and isinstance(error, KeyboardInterrupt)
            presses += isinstance(error, KeyboardInterrupt)
            if presses <= PRESSES_THAT_CANCEL:
                with contextlib.suppress(RuntimeError):  # The loop has closed.
                    loop.call_soon_threadsafe(task.cancel)
            elif presses == PRESSES_THAT_CANCEL + 1 and not ended.is_set():
                _interrupt(thread)
            else:
                break
    if failure:
        raise failure
    return task.result()


def _interrupt(thread: threading.Thread) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(KeyboardInterrupt))
