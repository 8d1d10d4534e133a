"""One saved match as a seat saw it, or as nobody did: with everything showing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agent_eval.records import frames
from agent_eval.records.conditions import Identity, identity
from agent_eval.records.files import read_trajectory
from agent_eval.records.trajectory import Step
from games import Game, InputError
from games.game import AnyGame, Snapshot
from octathlon.viewer.curves import curves
from octathlon.viewer.folder import SavedMatch, installed
from octathlon.viewer.overview import Json

CHUNK_SIZE = 40
"""Pictures in one file. A page loads only the chunk that it shows and those beside it."""
_OPAQUE = {"calls": {"__all__": {"reasoning_state"}}}


@dataclass(frozen=True, slots=True)
class _Moment:
    frame: int
    steps: list[Step]
    events: list[str]


class Replay:
    def __init__(self, saved: SavedMatch) -> None:
        self._trajectory = read_trajectory(saved.path)
        self._summary = summary = self._trajectory.summary
        self._game = installed(summary.game)
        self.views = [frames.ALL_SEEING, *map(str, range(len(summary.seats)))]
        try:
            self._states = list(frames.states(self._trajectory.frames))
            self._moments = {view: self._moments_seen(view) for view in self.views}
            self._curves = {view: self._metrics(view) for view in self.views}
            whole = bool(self._states) and all(0 <= step.seat < len(summary.seats) for step in self._trajectory.steps)
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            whole = False
        if not whole:
            raise InputError(f"{saved.path}: is damaged: its frames do not fit together. Restore it, or delete it.")

    def chunk_count(self, view: str) -> int:
        return -(-len(self._moments[view]) // CHUNK_SIZE)

    def timeline(self, view: str, names: Mapping[Identity, str]) -> Json:
        """All but the pictures."""
        summary, moments = self._summary, []
        earlier_chat: list[Json] = []
        for moment in self._moments[view]:
            chat = chat_of(self._states[moment.frame][view])
            moments.append(
                {
                    "at": moment.frame,
                    "clock": self._trajectory.frames[moment.frame].clock,
                    "steps": [step.model_dump(exclude=_OPAQUE) for step in moment.steps],
                    "events": moment.events,
                    "chat": new_messages(earlier_chat, chat),
                }
            )
            earlier_chat = chat
        notes = {seat: call for seat, call in self._trajectory.note_calls.items() if _sees(view, seat)}
        calls = [call for moment in self._moments[view] for step in moment.steps for call in step.calls]
        used = {call.system for call in [*calls, *notes.values()]}
        return {
            **summary.model_dump(include={"game", "scene", "simulated", "real_time", "reason"}),
            "seed": summary.seed if view == frames.ALL_SEEING else None,
            "seats": [self._seat(seat, view, names) for seat in range(len(summary.seats))],
            "moments": moments,
            "notes": [{"seat": seat, "call": call.model_dump()} for seat, call in notes.items()],
            "systems": {n: prompt for n, prompt in enumerate(self._trajectory.system_prompts) if n in used},
            "metrics": self._curves[view],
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
        """A seat's replay skips the frames in which it saw nothing happen, since their number is a secret too."""
        moments: list[_Moment] = []
        done, last = 0, len(self._states) - 1
        for index, frame in enumerate(self._trajectory.frames):
            steps = [
                step
                for step in self._trajectory.steps[done : frame.steps]
                if step.source != "forced" and _sees(view, step.seat)
            ]
            done, events = frame.steps, frame.seat_events.get(view, frame.events)
            changed = not index or self._states[index][view] != self._states[index - 1][view]
            if changed or steps or events or index == last:
                moments.append(_Moment(index, steps, events))
        return moments

    def _seat(self, seat: int, view: str, names: Mapping[Identity, str]) -> Json:
        record = self._summary.seats[seat]
        called = names_in(self._states[0][view])
        shown: Json = {"name": called[seat] if len(called) == len(self._summary.seats) else None}
        if _sees(view, seat) or not deals_positions(self._game):
            shown["player"] = names.get(identity(record.entrant), record.entrant.label)
            shown["position"] = position_name(record.position, seat)
        return shown | {"outcome": record.outcome, "score": record.score}

    def _metrics(self, view: str) -> list[Json]:
        defined = self._game.metric_definitions if self._game else {}
        rows = [self._states[moment.frame][frames.METRICS] for moment in self._moments[view]]
        everything = view == frames.ALL_SEEING
        seats = range(len(self._summary.seats)) if everything else [int(view)]
        return [
            {"name": name, "about": defined[name].about if name in defined else "", **drawn}
            for name in (rows[-1][0] if rows else ())
            if everything or (name in defined and not defined[name].secret)
            if (drawn := curves({seat: [row[seat].get(name) for row in rows] for seat in seats}))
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


def new_messages(before: Sequence[Any], now: list[Any]) -> list[Any]:
    """A snapshot holds only the latest messages, so two in a row overlap."""
    overlaps = (size for size in range(min(len(before), len(now)), 0, -1) if before[-size:] == now[:size])
    return now[next(overlaps, 0) :]
