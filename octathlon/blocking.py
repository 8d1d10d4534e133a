"""Waits for a coroutine from ordinary code, even where an event loop is running, as it is in a notebook."""

import asyncio
import contextlib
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


def new_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    return loop


def result_of(coroutine: Coroutine[Any, Any, T]) -> T:
    return follow(lambda _: coroutine, lambda _: None)


def follow(start: Callable[[Callable[[E], None]], Coroutine[Any, Any, T]], listener: Callable[[E], None]) -> T:
    """Run `start(send)` on a loop and thread of its own. What it sends reaches `listener` on the calling thread.

    Each Ctrl-C cancels the coroutine once, and so does an error in the listener. Either is raised when it has ended.
    """
    inbox: queue.SimpleQueue[tuple[E] | None] = queue.SimpleQueue()
    loop = new_loop()
    task = loop.create_task(start(lambda event: inbox.put((event,))))
    ended = threading.Event()

    def work() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
        finally:
            ended.set()
            inbox.put(None)

    threading.Thread(target=work, name="octathlon", daemon=True).start()
    failure: BaseException | None = None
    listening = True
    while not (ended.is_set() and inbox.empty()):
        try:
            with contextlib.suppress(queue.Empty):
                if (sent := inbox.get(timeout=_POLL_SECONDS)) and listening:
                    listener(*sent)
        except BaseException as error:
            failure = failure or error
            listening = listening and isinstance(error, KeyboardInterrupt)
            with contextlib.suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(task.cancel)
    if failure:
        raise failure
    return task.result()
