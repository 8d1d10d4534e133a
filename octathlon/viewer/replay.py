"""One saved match as a seat saw it, or as nobody did: with everything showing."""

import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agent_eval.records import frames
from agent_eval.records.conditions import Identity, identity
from agent_eval.records.files import read_trajectory
from agent_eval.records.seen import frames_seen
from games import Game, InputError
from games.game import AnyGame, Snapshot
from games.players import TRIES
from octathlon.viewer.curves import curves
from octathlon.viewer.folder import SavedMatch, installed
from octathlon.viewer.overview import Json
from octathlon.viewer.shown_grades import ShownGrades

CHUNK_SIZE = 40
"""Pictures in one file. A page loads only the chunk that it shows and those beside it."""
_OPAQUE = {"calls": {"__all__": {"reasoning_state"}}}


@dataclass(frozen=True, slots=True)
class _Moment:
    """A step of the replay: a board, with the decisions and the events that led to it."""

    frame: int
    steps: list[int]
    """By their numbers in the trajectory."""
    events: list[str]


class Replay:
    def __init__(self, saved: SavedMatch) -> None:
        self._path, self._trajectory = saved.path, read_trajectory(saved.path)
        self._summary = summary = self._trajectory.summary
        self._game = installed(summary.game)
        self.views = [frames.ALL_SEEING, *map(str, range(len(summary.seats)))]
        try:
            self._states = list(frames.states(self._trajectory.frames))
            self._moments = {view: self._moments_seen(view) for view in self.views}
            self._curves = {view: [*self._standings(view), *self._metrics(view)] for view in self.views}
            whole = bool(self._states) and all(0 <= step.seat < len(summary.seats) for step in self._trajectory.steps)
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            whole = False
        if not whole:
            raise InputError(f"{saved.path}: is damaged: its frames do not fit together. Restore it, or delete it.")

    def chunk_count(self, view: str) -> int:
        return -(-len(self._moments[view]) // CHUNK_SIZE)

    def timeline(self, view: str, names: Mapping[Identity, str]) -> Json:
        """All but the pictures. A seat's holds no number that counts the other seats' decisions."""
        summary, steps, everything = self._summary, self._trajectory.steps, view == frames.ALL_SEEING
        grades = ShownGrades(self._path, summary, self._seats_in(view))
        moments = [
            {
                "at": at,
                "clock": self._trajectory.frames[moment.frame].clock,
                "steps": [
                    steps[number].model_dump(exclude=_OPAQUE)
                    | {"number": number if everything else None, "grade": grades.by_step.get(number)}
                    for number in moment.steps
                ],
                "events": moment.events,
                "chat": chat,
            }
            for at, (moment, chat) in enumerate(zip(self._moments[view], self._chat(view), strict=True))
        ]
        notes = {seat: call for seat, call in self._trajectory.note_calls.items() if _sees(view, seat)}
        calls = [call for moment in self._moments[view] for number in moment.steps for call in steps[number].calls]
        used = {call.system for call in [*calls, *notes.values()]}
        return {
            **summary.model_dump(include={"game", "scene", "simulated", "real_time", "reason"}),
            "seed": summary.seed if everything else None,
            "seats": [self._seat(seat, view, names) for seat in range(len(summary.seats))],
            "moments": moments,
            "seat_steps": [self._steps_within_all(seat) for seat in self.views[1:]] if everything else None,
            "notes": [{"seat": seat, "call": call.model_dump()} for seat, call in notes.items()],
            "systems": {n: prompt for n, prompt in enumerate(self._trajectory.system_prompts) if n in used},
            "sides": names_in(self._states[0][view]),
            "metrics": self._curves[view],
            "grades": grades.overall(),
            "tries": TRIES,
            "reel": CHUNK_SIZE,  # The key of the first release, which its routes and reports keep.
        }

    def chunk(self, view: str, number: int) -> Json:
        """Pictures differ little, so each is cut at every `<`, and is a list of the numbers of its distinct tags."""
        tags: dict[str, int] = {}
        pictures: list[list[int] | str] = []
        last = None
        for moment in self._moments[view][number * CHUNK_SIZE : (number + 1) * CHUNK_SIZE]:
            snapshot = self._states[moment.frame][view]
            pictures.append(pictures[-1] if pictures and snapshot is last else self._picture(snapshot, tags))
            last = snapshot
        return {"tags": list(tags), "pictures": pictures}

    def _picture(self, snapshot: Snapshot, tags: dict[str, int]) -> list[int] | str:
        """A text says why there is none."""
        summary = self._summary
        if self._game is None:
            return f"The game {summary.game} is not installed here, so its board cannot be drawn."
        try:
            return [tags.setdefault(tag, len(tags)) for tag in self._game.draw(snapshot).split("<")]
        except Exception:
            return f"This step, saved by version {summary.game_version} of the game, cannot be drawn."

    def _moments_seen(self, view: str) -> list[_Moment]:
        """A seat's replay also skips the frames in which it saw nothing happen, since their number is a secret too."""
        trajectory, states, last = self._trajectory, self._states, len(self._states) - 1
        everything = view == frames.ALL_SEEING
        shown = range(len(states)) if everything else frames_seen(trajectory, states, self._game, int(view))
        moments: list[_Moment] = []
        done, before = 0, -1
        for index in shown:
            passed = trajectory.frames[before + 1 : index + 1]
            events = [event for frame in passed for event in frame.seat_events.get(view, frame.events)]
            decided = enumerate(trajectory.steps[done : passed[-1].steps], done)
            steps = [number for number, step in decided if step.source != "forced" and _sees(view, step.seat)]
            if not moments or states[index][view] != states[before][view] or steps or events or index == last:
                moments.append(_Moment(index, steps, events))
            done, before = passed[-1].steps, index
        return moments

    def _steps_within_all(self, view: str) -> list[int]:
        """For each step of a seat's view, the all-seeing one that shows the same moment."""
        every = [moment.frame for moment in self._moments[frames.ALL_SEEING]]
        return [bisect.bisect(every, moment.frame) - 1 for moment in self._moments[view]]

    def _seats_in(self, view: str) -> Sequence[int]:
        return range(len(self._summary.seats)) if view == frames.ALL_SEEING else [int(view)]

    def _chat(self, view: str) -> Iterator[list[Json]]:
        """What was newly said at each step."""
        before: Snapshot = {}
        for moment in self._moments[view]:
            now = self._states[moment.frame][view]
            yield newly_said(self._game, moment.events, before, now)
            before = now

    def _seat(self, seat: int, view: str, names: Mapping[Identity, str]) -> Json:
        record = self._summary.seats[seat]
        called = names_in(self._states[0][view])
        shown: Json = {"name": called[seat] if len(called) == len(self._summary.seats) else None}
        if _sees(view, seat) or not deals_positions(self._game):
            shown["player"] = names.get(identity(record.entrant), record.entrant.label)
            shown["position"] = position_name(record.position, seat)
        return shown | {"outcome": record.outcome, "score": record.score}

    def _standings(self, view: str) -> list[Json]:
        if self._game is None:
            return []
        try:
            rows = [self._game.standings(self._states[moment.frame][view]) for moment in self._moments[view]]
        except LookupError:  # A snapshot of another version of the game.
            return []
        return [
            {"name": name, "about": "", **drawn}
            for name, sides in rows[-1].items()
            if (drawn := curves({side: [row[name][side] for row in rows] for side in range(len(sides))}))
        ]

    def _metrics(self, view: str) -> list[Json]:
        defined = self._game.metric_definitions if self._game else {}
        rows = [self._states[moment.frame][frames.METRICS] for moment in self._moments[view]]
        everything = view == frames.ALL_SEEING
        return [
            {"name": name, "about": defined[name].about if name in defined else "", **drawn}
            for name in (rows[-1][0] if rows else ())
            if everything or (name in defined and not defined[name].secret)
            if (drawn := curves({seat: [row[seat].get(name) for row in rows] for seat in self._seats_in(view)}))
        ]


def _sees(view: str, seat: int) -> bool:
    return view in (frames.ALL_SEEING, str(seat))


def deals_positions(game: type[AnyGame] | None) -> bool:
    """Then a seat's position is a secret, and so is its player, who gives the side away."""
    return game is None or game.position_of is not Game.position_of


def position_name(position: str, seat: int) -> str | None:
    """`None` if it says no more than the seat's number."""
    return None if position == f"seat{seat}" else position


def names_in(snapshot: Snapshot) -> list[str]:
    names = snapshot.get("names") if isinstance(snapshot, dict) else None
    return [str(name) for name in names] if isinstance(names, list) else []


def chat_of(snapshot: Snapshot) -> list[Json]:
    chat = snapshot.get("chat") if isinstance(snapshot, dict) else None
    return [message for message in chat if isinstance(message, dict)] if isinstance(chat, list) else []


def newly_said(game: type[AnyGame] | None, events: Sequence[str], before: Snapshot, now: Snapshot) -> list[Json]:
    """Between two snapshots, with the `events` that came between them."""
    logged = game.chat_in(events) if game else None
    return new_messages(chat_of(before), chat_of(now)) if logged is None else logged


def new_messages(before: Sequence[Any], now: list[Any]) -> list[Any]:
    """A snapshot holds only the latest messages, so two in a row overlap."""
    overlaps = (size for size in range(min(len(before), len(now)), 0, -1) if before[-size:] == now[:size])
    return now[next(overlaps, 0) :]
