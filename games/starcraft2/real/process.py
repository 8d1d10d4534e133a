"""The real game as an engine. burnysc2 takes over signals and ends every game in its process, so each gets its own."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from random import Random
from typing import IO, Any, cast

from games.starcraft2.actions import Action
from games.starcraft2.engine import Ledger
from games.starcraft2.real.installation import find_game, find_map
from games.starcraft2.refusals import Refusal
from games.starcraft2.report import Report, Terrain
from games.starcraft2.settings import StarCraftSettings

ANSWER_SECONDS = 300
LEAVING_SECONDS = 30
_LOSERS = {"Victory": [1], "Defeat": [0], "Tie": [0, 1]}
_ROOT = Path(__file__).parents[3]


class RealGame:
    """Talks to `host` in lines of JSON: an order's label or `null` for a tick, each answered by one message."""

    def __init__(self, settings: StarCraftSettings, seed: int) -> None:
        self.defeated: list[int] = []
        map_path = find_map(settings.game_map)
        self._folder = tempfile.TemporaryDirectory(prefix="octathlon-sc2-", ignore_cleanup_errors=True)
        self._log, self._replay_path = (Path(self._folder.name) / name for name in ("host.log", "match.SC2Replay"))
        self._artifacts: dict[str, bytes] = {}
        self._known: dict[str, Any] = {}
        arguments = [settings.model_dump_json(), str(seed % 2**32), str(map_path), str(self._replay_path)]
        # Our SC2PATH may be relative to another folder, and a host that is killed cannot remove its temporary files.
        places = {"SC2PATH": str(find_game()), "TMPDIR": self._folder.name}
        with self._log.open("wb") as log:
            self._host = subprocess.Popen(
                [sys.executable, "-m", "games.starcraft2.real.host", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=_ROOT,
                env=os.environ | places,
                start_new_session=True,
            )
        self._requests, self._answers = cast(IO[bytes], self._host.stdin), cast(IO[bytes], self._host.stdout)
        try:
            self._listen()
            if "terrain" not in self._known:
                raise self._failure()
        except BaseException:
            self.close()
            raise
        self.terrain: Terrain = self._known["terrain"]

    def order(self, side: int, action: Action) -> Refusal | None:
        refused = self._ask(action.label).get("refusal", ["the game is over"])
        return Refusal(*refused) if refused else None

    def tick(self) -> list[tuple[int, str]]:
        return [(0, event) for event in self._ask(None).get("events", ())]

    def report(self, side: int) -> Report | None:
        return None if side else cast(Report, deepcopy(self._known["report"]))

    def ledger(self, side: int) -> Ledger:
        return Ledger(*self._known["ledger"])

    def enemy_worth(self, side: int) -> float:
        """The game hides it, so the enemy is taken to have spent as much as the player."""
        ledger = self.ledger(side)
        return ledger._replace(lost=ledger.destroyed).worth

    def resample(self, side: int, rng: Random) -> None:
        raise NotImplementedError("The real game's hidden state cannot be redrawn.")

    def artifacts(self) -> Mapping[str, bytes]:
        self.finish()
        return self._artifacts

    def versions(self) -> Mapping[str, str]:
        return dict(self._known["versions"])

    def finish(self) -> None:
        """The end of its input makes the host save the replay and quit. So does the death of this process."""
        if self._host.returncode is not None:
            return
        with contextlib.suppress(OSError):
            self._requests.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._host.wait(LEAVING_SECONDS)
        if self._host.returncode != 0:  # A host that hung or crashed has not ended its game.
            self._kill()
            self._host.wait()
        if self._replay_path.exists():
            self._artifacts = {".SC2Replay": self._replay_path.read_bytes()}

    def close(self) -> None:
        self.finish()
        self._answers.close()
        self._folder.cleanup()

    def _ask(self, label: str | None) -> dict[str, Any]:
        if self.defeated:
            return {}
        with contextlib.suppress(OSError):  # A host that has ended leaves its last message, or none, to be read.
            self._requests.write(json.dumps(label).encode() + b"\n")
            self._requests.flush()
        return self._listen()

    def _listen(self) -> dict[str, Any]:
        watchdog = threading.Timer(ANSWER_SECONDS, self._kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            line = self._answers.readline()
        finally:
            watchdog.cancel()
        if not line.endswith(b"\n"):
            raise self._failure()
        message: dict[str, Any] = json.loads(line)
        self._known |= message
        if "result" in message:
            if message["result"] not in _LOSERS:
                raise self._failure()
            self.defeated = _LOSERS[message["result"]]
        return message

    def _failure(self) -> RuntimeError:
        """A crash is never a result: the match stops, and can be taken up again."""
        self.finish()
        said = self._log.read_text(encoding="utf-8", errors="replace")[-4000:]
        last_line = said.strip().rpartition("\n")[2]
        failure = RuntimeError(f"StarCraft II stopped, or gave no answer in {ANSWER_SECONDS} s. {last_line}")
        failure.add_note(f"Its log ends:\n{said}")
        return failure

    def _kill(self) -> None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._host.pid)], capture_output=True, check=False)
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):  # macOS gives the second for the dead.
                os.killpg(self._host.pid, signal.SIGKILL)
