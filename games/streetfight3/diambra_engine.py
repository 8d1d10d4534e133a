"""The real game, through the `diambra-arena` client. The user runs the engine and brings the ROM."""

import hashlib
import importlib
import importlib.metadata
import io
import logging
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from games._common.errors import EngineMissing
from games._common.extras import how_to_install
from games.streetfight3.engine import (
    FULL_HEALTH,
    FULL_TIMER,
    STEP,
    TAP,
    Contact,
    FighterSeen,
    FireballSeen,
    Input,
    RoundEnd,
)

if TYPE_CHECKING:
    from filelock import BaseFileLock

GAME_ID = "sfiii3n"
CONNECT_SECONDS = 60
COSTUMES = ((248, 0, 0), (88, 176, 40))
"""A colour of Ken's first and third outfits. DIAMBRA reports no positions, so the fighters are found by these."""
_OUTFITS = (1, 3)
"""How many outfits each fighter's is drawn from. DIAMBRA has no way to name one."""
_MOST_DRAWS = 40
_BODY_ROWS = slice(100, 200)
_FEWEST_PIXELS = 10
_STOCK = 80
"""The length of a bar of meter under the third super art."""
_MOST_CHIP = 2
_SEED_RANGE = 2**30


def addresses() -> list[str]:
    """`diambra run` lists its engines here."""
    return os.environ.get("DIAMBRA_ENVS", "").split()


def require() -> None:
    _client()
    if not addresses():
        raise EngineMissing(
            "no DIAMBRA engine is named in DIAMBRA_ENVS. Start this command with `diambra run -r ROM_FOLDER`, which "
            f"needs DIAMBRA's command line, Docker, a DIAMBRA account and your own {GAME_ID}.zip; or set "
            "DIAMBRA_ENVS=HOST:PORT to a running engine. engine=sim needs none of these."
        )


def _client() -> Any:
    try:
        return importlib.import_module("diambra.arena")
    except ImportError as error:
        if (error.name or "").startswith("diambra"):
            raise EngineMissing(
                "engine=diambra needs the `diambra` extra, which breaks sc2, ray and wandb; in a clone, "
                f"`make setup-diambra` gives it an environment of its own. Or add it here: {how_to_install('diambra')} "
                "engine=sim needs nothing."
            ) from None
        raise EngineMissing(
            f"diambra-arena cannot be loaded: {error}. On Debian its OpenCV needs `apt install libgl1 libglib2.0-0`."
        ) from None


def _lease() -> tuple[int, "BaseFileLock"]:
    """An engine holds one fight, and would mix up the inputs of two."""
    from filelock import FileLock, Timeout

    for rank, address in enumerate(addresses()):
        name = f"octathlon-diambra-{hashlib.sha256(address.encode()).hexdigest()[:16]}.lock"
        lock = FileLock(Path(tempfile.gettempdir()) / name, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        return rank, lock
    raise EngineMissing("every engine in DIAMBRA_ENVS is in another fight. Wait, or start more: `diambra run -s N`.")


class DiambraEngine:
    def __init__(self, seed: int, round_seconds: int) -> None:
        require()
        self._unused_seconds = FULL_TIMER - round_seconds
        self._health = [FULL_HEALTH, FULL_HEALTH]
        self._timer = FULL_TIMER
        self._env: Any = None
        rank, self._lock = _lease()
        try:
            self._env = _connect(rank)
            dressed = self._start_in_costume(seed)
        except Exception as error:
            self.close()
            raise _explained(error, addresses()[rank]) from error
        if not dressed:
            self.close()
            raise EngineMissing(
                f"DIAMBRA did not give the second fighter the green outfit in {_MOST_DRAWS} draws, so the fighters "
                "cannot be told apart. Use the engine that docker-compose.yml names, or engine=sim."
            )

    def _start_in_costume(self, seed: int) -> bool:
        """Start over until the second fighter draws green: players are told so, and it is found by that colour."""
        seeds = Random(seed)
        for _ in range(_MOST_DRAWS):
            self._read(self._env.reset(seed=seeds.randrange(_SEED_RANGE))[0])
            red, green = self._places
            if green is not None or red is None:  # A frame without Red, who has one outfit, says nothing of Green.
                return True
        return False

    def step(self, inputs: Sequence[Input]) -> tuple[Sequence[Contact], RoundEnd | None]:
        wins, timer = self._both("wins"), self._timer
        actions = {
            f"agent_{seat}": [stick, 0 if button == TAP else button] for seat, (stick, button) in enumerate(inputs)
        }
        seen, reward, done, _, info = self._env.step(actions)
        self._read(seen)
        before, now = self._health, [max(0, health) for health in self._both("health")]
        ending = None
        if info["round_done"] or done:
            # What is reported with the end of a round may already belong to the next.
            now, self._timer = list(map(min, before, now)), min(timer, self._timer)
            ending = RoundEnd(_winner(wins, self._both("wins"), reward), self._timer <= 1 and all(now))
            if ending.winner is not None and not ending.timed_out:
                now[1 - ending.winner] = 0
        elif self._unused_seconds and self._timer <= self._unused_seconds:
            ending = RoundEnd(None if now[0] == now[1] else int(now[1] > now[0]), True)
        self._health = now
        losses = [(1 - seat, before[seat] - now[seat]) for seat in (0, 1) if now[seat] < before[seat]]
        return [Contact(seat, "hit" if loss > _MOST_CHIP else "blocked", loss) for seat, loss in losses], ending

    def next_round(self) -> None:
        """The engine goes on by itself."""
        self._health, self._timer = [FULL_HEALTH, FULL_HEALTH], FULL_TIMER

    def facing(self, seat: int) -> int:
        return -1 if self._value(seat, "side") else 1

    def busy(self, seat: int) -> None:
        return None

    def striking(self, seat: int) -> bool:
        return False

    def fighter(self, seat: int) -> FighterSeen:
        return {
            "x": self._places[seat],
            "y": 0,
            "facing": self.facing(seat),
            "health": self._health[seat],
            "meter": self._value(seat, "super_count") * _STOCK + self._value(seat, "super_bar"),
            "state": "stunned" if self._value(seat, "stunned") else "unknown",
            "attack": None,
            "frame": 0,
            "spent": False,
            "busy": 0,
            "drift": 0,
            "slide": 0,
        }

    def fireballs(self) -> list[FireballSeen]:
        return []

    def timer(self) -> int:
        return max(0, self._timer - self._unused_seconds)

    def picture(self) -> bytes:
        from PIL import Image

        png = io.BytesIO()
        Image.fromarray(self._seen["frame"]).save(png, "PNG")
        return png.getvalue()

    def versions(self) -> Mapping[str, str]:
        return {package: importlib.metadata.version(package) for package in ("diambra-arena", "diambra-engine")}

    def close(self) -> None:
        env, self._env = self._env, None
        try:
            if env is not None:
                # Not `env.close()`, which first closes OpenCV's windows and is called here from any thread.
                env.unwrapped.arena_engine.close()
        except importlib.import_module("grpc").RpcError:
            pass  # The engine has gone already.
        finally:
            self._lock.release()

    def _read(self, seen: Mapping[str, Any]) -> None:
        self._seen = seen
        self._timer = int(seen["timer"][0])
        self._places = [locate(seen["frame"], colour) for colour in COSTUMES]

    def _value(self, seat: int, key: str) -> int:
        value = self._seen[f"P{seat + 1}"][key]
        return value if isinstance(value, int) else int(value[0])

    def _both(self, key: str) -> list[int]:
        return [self._value(seat, key) for seat in (0, 1)]


def locate(frame: Any, colour: tuple[int, int, int]) -> int | None:
    """Where a costume is, in pixels from the middle of the frame."""
    import numpy as np

    rows = frame[_BODY_ROWS]
    columns = np.nonzero((rows[..., 0] == colour[0]) & (rows[..., 1] == colour[1]) & (rows[..., 2] == colour[2]))[1]
    return int(np.median(columns)) - frame.shape[1] // 2 if len(columns) >= _FEWEST_PIXELS else None


def _winner(before: Sequence[int], after: Sequence[int], reward: float) -> int | None:
    gained = [seat for seat in (0, 1) if after[seat] > before[seat]]
    if len(gained) == 1:
        return gained[0]
    if sum(after) < sum(before):  # The counts were cleared with the end of the match. The reward is seat 0's.
        return 0 if reward > 0 else 1
    return None


def _connect(rank: int) -> Any:
    arena = _client()
    settings = arena.EnvironmentSettingsMultiAgent(
        step_ratio=STEP,
        action_space=(arena.SpaceTypes.MULTI_DISCRETE,) * 2,
        role=(arena.Roles.P1, arena.Roles.P2),
        characters=("Ken", "Ken"),
        outfits=_OUTFITS,
        super_art=(3, 3),
        splash_screen=False,
        grpc_timeout=CONNECT_SECONDS,
    )
    return arena.make(GAME_ID, settings, rank=rank, log_level=logging.WARNING)


def _explained(error: Exception, address: str) -> EngineMissing:
    """The client words every failure alike, so the cause is read from what lies under it."""
    cause = error.__context__ or error
    if isinstance(cause, importlib.import_module("grpc").FutureTimeoutError):
        return EngineMissing(f"no DIAMBRA engine answers at {address}. Start one, or correct DIAMBRA_ENVS.")
    said = cause.details() if hasattr(cause, "details") else repr(cause)
    return EngineMissing(
        f"the DIAMBRA engine at {address} could not start the game ({said:.200}). Check that its ROM folder holds "
        f"your own {GAME_ID}.zip (`diambra arena check-roms FILE`), and that it has logged in."
    )
