"""Stores a match's successive states as differences, so that any step can be drawn without the engine.

A state maps `all` and each seat's number to its snapshot, and `metrics` to a list with each seat's metrics.
A change is `[path, value]` to set, `[path]` to delete a key, or `[path, drop, items]` to cut `drop` items from the
front of a list and append `items`.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from operator import ne
from typing import Any

from agent_eval.records.trajectory import Frame

ALL_SEEING = "all"
METRICS = "metrics"
_MOST_DROPPED = 4
_ABSENT = object()
_FEW = 10
_NESTED = frozenset({dict, list})
_NUMBERS = frozenset({int, float, type(None)})

Change = list[Any]
Where = tuple[str | int, ...]


def changes(old: Any, new: Any, path: Where = ()) -> list[Change]:
    found = None
    if isinstance(old, dict) and isinstance(new, dict):
        found = _in_mapping(old, new, path)
    elif isinstance(old, list) and isinstance(new, list) and old:
        found = _in_list(old, new, path)
    return [[[*path], new]] if found is None else found


def _in_mapping(old: dict[str, Any], new: dict[str, Any], path: Where) -> list[Change] | None:
    """`None` where the mapping is better replaced whole."""
    found: list[Change] = []
    before: Iterable[Any] = old.values()
    if (keys := [*new]) != [*old]:
        # Drawings follow a mapping's order, which patching must restore.
        if keys != [key for key in old if key in new] + [key for key in new if key not in old]:
            return None
        found = [[[*path, key]] for key in old if key not in new]
        before = [old.get(key, _ABSENT) for key in new]
    for key in compress(keys, map(ne, before, new.values())):
        if type(value := new[key]) in _NESTED and key in old and not _is_small(value):
            found += changes(old[key], value, (*path, key))
        else:
            found.append([[*path, key], value])
    mostly_changed = path and len(found) * 2 > len(new)
    return None if mostly_changed and _NESTED.isdisjoint(map(type, new.values())) else found


def _is_small(value: dict[str, Any] | list[Any]) -> bool:
    """A few counts, which take no more room than the paths to some of them."""
    return len(value) <= _FEW and isinstance(value, dict) and _NUMBERS.issuperset(map(type, value.values()))


def _in_list(old: list[Any], new: list[Any], path: Where) -> list[Change] | None:
    for drop in range(min(_MOST_DROPPED + 1, len(old))):
        if new[: len(old) - drop] == old[drop:]:
            return [[[*path], drop, new[len(old) - drop :]]]
    if len(old) != len(new):
        return None
    differing = [*compress(count(), map(ne, old, new))]
    if len(differing) * 4 > len(new) and not isinstance(new[0], dict | list):
        return None
    return [change for index in differing for change in changes(old[index], new[index], (*path, index))]


def patched(state: Any, change: Sequence[Any]) -> Any:
    """A new state. It shares whatever did not change with the old one."""
    path, *rest = change
    if not path:
        return rest[0] if len(rest) == 1 else state[rest[0] :] + rest[1]
    copy = state.copy()
    if len(path) == 1 and not rest:
        del copy[path[0]]
    elif len(path) == 1 and len(rest) == 1:
        copy[path[0]] = rest[0]
    else:
        copy[path[0]] = patched(state[path[0]], [path[1:], *rest])
    return copy


def states(frames: Iterable[Frame]) -> Iterator[dict[str, Any]]:
    """The whole state at each of a trajectory's `frames`: snapshots under `all` and each seat, and `metrics`."""
    state: dict[str, Any] = {}
    for frame in frames:
        for change in frame.changes:
            state = patched(state, change)
        yield state
