"""A saved match as an animated GIF, drawn from its frames without the engine."""

import io
import itertools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

import games
from agent_eval.records import frames
from agent_eval.records.seen import frames_seen
from agent_eval.records.trajectory import Frame, Trajectory
from games import InputError
from games.raster import png

MOST_PIXELS = 400_000_000
"""Over all pictures. The writer holds a byte of each in memory, so a longer match keeps only every nth picture."""
_STEP_MS, _LAST_MS = 500, 2_000
_SHORTEST_MS, _LONGEST_MS = 20, 500


def write_gif(trajectory: Trajectory, path: Path, seat: int | None = None) -> int:
    """Show what one seat saw, or everything. Returns the number of pictures."""
    game, summary = games.load(trajectory.summary.game), trajectory.summary
    if game.version != summary.game_version:
        raise InputError(f"--gif: the match is of {game.name} version {summary.game_version}, not {game.version}.")
    key = frames.ALL_SEEING if seat is None else str(seat)
    states = list(frames.states(trajectory.frames))
    seen = range(len(states)) if seat is None else frames_seen(trajectory, states, game, seat)
    held = _durations([trajectory.frames[number] for number in seen])
    shown = [(states[number][key], ms) for number, ms in zip(seen, held, strict=True) if ms]
    ending = _picture(game.draw(shown[-1][0]))
    stride = math.ceil(len(shown) * ending.width * ending.height / MOST_PIXELS)
    kept = shown[:-1:stride]
    pictures = itertools.chain((_picture(game.draw(snapshot)) for snapshot, _ in kept), [ending])
    path.parent.mkdir(parents=True, exist_ok=True)
    durations = [*(ms for _, ms in kept), _LAST_MS]
    next(pictures).save(path, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0)
    return len(durations)


def _durations(shown: Sequence[Frame]) -> Iterator[int]:
    """A game with a clock runs at its own speed, and of its frames at one instant only the last is shown."""
    for frame, following in itertools.pairwise(shown):
        if frame.clock is None or following.clock is None:
            yield _STEP_MS
        else:
            ms = 10 * (round(following.clock * 100) - round(frame.clock * 100))
            yield ms and min(max(ms, _SHORTEST_MS), _LONGEST_MS)
    yield _LAST_MS


def _picture(drawing: str) -> Image.Image:
    return Image.open(io.BytesIO(png(drawing))).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
