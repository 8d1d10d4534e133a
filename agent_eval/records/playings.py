"""Several files under one match's id: copies of one playing, or independent playings, which count as repeats."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from agent_eval.records.trajectory import Summary, digest
from agent_manager.calls import Reply


@dataclass
class Playing:
    summary: Summary
    path: Path


def independent_playings(
    copies: Sequence[tuple[Path, Summary]], replies_in: Callable[[Path], set[Reply]]
) -> tuple[list[Playing], list[str]]:
    """Those that count, oldest first, and a note on each that does not. The order of `copies` changes nothing.

    The first keeps the match's id, and the others get `-p2`, `-p3` and so on.
    """
    if len(copies) == 1:
        return [Playing(summary, path) for path, summary in copies], []
    first, *others = sorted(_distinct(copies), key=lambda one: (one.summary.finished_at or "", _identity(one.summary)))
    kept, notes = [first], []
    seen = replies_in(first.path) if others else set()
    for playing in others:
        replies = replies_in(playing.path)
        if reason := _dependence(playing.summary, replies, seen):
            notes.append(f"{playing.path} is another playing of {first.path}, and is left out: {reason}.")
            continue
        seen |= replies
        playing.summary.match_id += f"-p{len(kept) + 1}"
        kept.append(playing)
    return kept, notes


def _distinct(copies: Iterable[tuple[Path, Summary]]) -> Iterator[Playing]:
    """A later task may have marked more players as evaluated in one copy."""
    alike: dict[str, list[tuple[Path, Summary]]] = {}
    for path, summary in copies:
        alike.setdefault(_identity(summary), []).append((path, summary))
    for same in alike.values():
        same.sort(key=lambda copy: [seat.entrant.label for seat in copy[1].seats])
        merged = same[0][1].model_copy(deep=True)
        for number, seat in enumerate(merged.seats):
            seat.evaluated = any(summary.seats[number].evaluated for _, summary in same)
        yield Playing(merged, same[0][0])


def _identity(summary: Summary) -> str:
    return digest([seat.model_dump(exclude={"evaluated": True, "entrant": {"label"}}) for seat in summary.seats])


def _dependence(summary: Summary, replies: set[Reply], seen: set[Reply]) -> str | None:
    if summary.series:
        return "a series counts only once"
    if replies & seen:
        return "the two began from the same replies"
    if summary.deterministic and all(seat.entrant.kind == "scripted" for seat in summary.seats):
        return "scripted players cannot play one match in two ways"
    return None
