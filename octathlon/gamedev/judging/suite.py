"""A task's `checks.js`, and the Node process that hosts it."""

import asyncio
import contextlib
import json
import os
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from games import InputError
from octathlon.gamedev.files import Record
from octathlon.gamedev.judging.node import BARE_ENVIRONMENT, SCRIPTS, confined
from octathlon.gamedev.oracle import oracle_names

MAX_MESSAGE_BYTES = 64 * 2**20
LOAD_SECONDS = 60
_HOUR_MS = 3_600_000


class BrowserCheck(BaseModel):
    id: str
    level: Literal["P0", "P1", "P2"]
    name: str
    timeoutMs: float = Field(gt=0, le=_HOUR_MS)
    weight: float = Field(default=1, gt=0)
    """In the graded score."""


class Timing(BaseModel, extra="forbid", validate_default=True):
    """GameASG-Bench's waits, unless the suite exports its own as `timing`."""

    loadMs: float = Field(default=8000, ge=0, le=_HOUR_MS)
    settleMs: float = Field(default=3500, ge=0, le=_HOUR_MS)
    commandMs: float = Field(default_factory=lambda: _command_ms(), gt=0, le=_HOUR_MS)


def _command_ms() -> float:
    try:
        return max(1000, int(os.environ.get("L2_CDP_TIMEOUT_MS") or 5000))
    except ValueError:
        raise InputError("L2_CDP_TIMEOUT_MS needs a whole number of milliseconds.") from None


class PageUse(BaseModel, extra="forbid"):
    """What a suite may export as `page`. By default each check gets a new tab, in real time, as in GameASG-Bench."""

    simulatedClock: bool = False
    reused: bool = False
    """Whether a check gets the page as the one before left it. After a failure it is loaded again all the same."""


class BrowserSuite(BaseModel):
    path: Path
    checks: list[BrowserCheck] = Field(min_length=1, max_length=1000)
    timing: Timing
    page: PageUse
    oracle: str | None = None
    """What makes its cases. Each check of such a suite gets `cases`, and gives a `score` from 0 to 1."""
    case_seed: int = 0

    @field_validator("oracle")
    @classmethod
    def _known(cls, name: str | None) -> str | None:
        if name is not None and name not in oracle_names():
            raise ValueError(f"should be one of {', '.join(oracle_names())}")
        return name


class SuiteProcessEnded(Exception):
    """The suite's process died or stopped making sense."""


class SuiteProcess:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout

    def send(self, message: Record) -> None:
        if not self._input.is_closing():
            self._input.write(json.dumps(message).encode() + b"\n")

    async def receive(self) -> Record:
        try:
            return dict(json.loads(await self._output.readline()))
        except (ValueError, TypeError):
            raise SuiteProcessEnded("the suite's process ended without a verdict") from None


@contextlib.asynccontextmanager
async def suite_process(path: Path) -> AsyncIterator[SuiteProcess]:
    """A suite may read the pack's tests/ folder. It gets none of our environment."""
    path = path.resolve()
    process = await asyncio.create_subprocess_exec(
        *confined(path.parent.parent),
        SCRIPTS / "host.cjs",
        path,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env=BARE_ENVIRONMENT,
        limit=MAX_MESSAGE_BYTES,
    )
    try:
        yield SuiteProcess(process)
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


async def read_suite(path: Path, case_seed: int = 0) -> BrowserSuite:
    """Lists the checks of the `checks.js` at `path`, without running one."""
    try:
        async with suite_process(path) as process, asyncio.timeout(LOAD_SECONDS):
            listing = await process.receive()
    except (SuiteProcessEnded, TimeoutError):
        listing = {"broken": "it exits or hangs"}
    if "broken" in listing:
        raise InputError(f"{path}: does not load: {listing['broken']}.")
    try:
        return BrowserSuite.model_validate(listing | {"path": path, "case_seed": case_seed})
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"])
        raise InputError(f"{path}: {key}: {first['msg']}.") from None
