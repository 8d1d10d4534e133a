"""The game-building track: a coding agent writes a browser game, and checks judge it. See docs/gamedev.md."""

from collections.abc import Callable

from octathlon.events import Notice

NoticeListener = Callable[[Notice], None]


class FailureNotice(Notice):
    """A note of a bad result, such as a game that was not delivered. The command itself did its job."""
