"""What was paid for a finished match besides: in other playings and journals of it, where folders were merged."""

import contextlib
import filecmp
from collections.abc import Iterable, Sequence
from pathlib import Path

from agent_eval.records.files import read_trajectory, replies_in
from agent_manager.calls import Reply
from games import InputError
from octathlon.store.journal import Journal


def paid_besides(trajectories: Sequence[Path], journals: Sequence[Path], counted: Sequence[Path] = ()) -> float:
    """The most that these files show was spent, beyond what the first trajectory records. A call counts once.

    `counted` are other playings that stand in the books by themselves.
    """
    first, *copies = trajectories
    others = [path for path in copies if not filecmp.cmp(first, path, shallow=False)]
    if not others and not journals:
        return 0.0
    kept = read_trajectory(first)
    own = kept.replies()
    known, usd = own.union(*map(replies_in, counted)), 0.0
    for path in others:
        with contextlib.suppress(InputError):  # Readers report a damaged copy.
            other = read_trajectory(path)
            if unseen := other.replies() - known:
                usd += _cost(unseen) + other.summary.lost_usd
                known |= unseen
    if journals:
        journaled = Journal(*journals).read()
        saved = {*journaled.replies.values(), *journaled.repeated}
        unrecorded = _cost(saved - known) + journaled.unsettled_usd
        # Journals with its every reply are those that it was played from, so it has counted what they lost.
        usd += max(0.0, unrecorded - kept.summary.lost_usd) if own <= saved else unrecorded
    return round(usd, 9)


def _cost(replies: Iterable[Reply]) -> float:
    return sum(reply.cost_usd or 0.0 for reply in replies)
