"""How long an agent waited for its calls in one decision, when some of them may have been in flight together."""

from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class _Branch:
    """A call, with all that were made in its wake: by the same task, or by tasks that it then started."""

    timeline: "Timeline"
    parent: "_Branch | None"
    end: float
    """When the last of them to be answered so far was answered."""


_LATEST: ContextVar[_Branch | None] = ContextVar("latest_call", default=None)


class Timeline:
    """Only the calls' own seconds pass on it, so our queues and retries add nothing.

    A call starts when its task's last call, and all that followed from that, has been answered. Which of two tasks
    happens to get its reply first changes nothing.
    """

    def __init__(self) -> None:
        self._root = _Branch(self, None, 0.0)

    @property
    def seconds(self) -> float:
        return self._root.end

    def now(self) -> float:
        """When a call that the current task makes would start."""
        return self._latest().end

    def answered(self, at: float) -> None:
        """The current task's call has been answered."""
        branch: _Branch | None = _Branch(self, self._latest(), at)
        _LATEST.set(branch)
        while branch:
            branch.end = max(branch.end, at)
            branch = branch.parent

    def _latest(self) -> _Branch:
        latest = _LATEST.get()
        return latest if latest and latest.timeline is self else self._root
