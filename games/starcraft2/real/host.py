"""The process that holds one real game. `process.RealGame` starts it and drives it."""

import asyncio
import contextlib
import json
import os
import sys
from enum import Enum
from importlib import metadata
from pathlib import Path
from typing import Any, TextIO

from sc2.bot_ai import BotAI
from sc2.data import AIBuild, Difficulty, Race
from sc2.main import run_game
from sc2.maps import Map
from sc2.player import Bot, Computer

from games.starcraft2.actions import ACTIONS
from games.starcraft2.figures import LOOPS_PER_TICK
from games.starcraft2.real import chores, orders, unknown_ids
from games.starcraft2.real.army import Army
from games.starcraft2.real.holdings import Holdings
from games.starcraft2.real.reporting import Reporter
from games.starcraft2.settings import StarCraftSettings

ORDER_LOOPS = 2
"""The game moves on by this much after an order, so that the next one meets its effects."""


class Commander(BotAI):
    """The game is always stepped. Real time is the layer's virtual clock, which asks for more ticks."""

    def __init__(self, channel: TextIO) -> None:
        super().__init__()
        self._channel = channel
        self._tick_ends = 0
        self._owes_a_tick = True

    async def on_step(self, iteration: int) -> None:
        if iteration == 0:
            self.army = Army(self)
            self.reporter = Reporter(self, self.army)
        holdings = await Holdings.taken(self, self.army)
        self.reporter.look(holdings)
        if self._owes_a_tick:
            self._owes_a_tick = False
            first = {"terrain": self.reporter.terrain, "versions": await self._versions()} if iteration == 0 else {}
            send(self._channel, self.reporter.message(holdings) | first)
        while line := await asyncio.to_thread(sys.stdin.readline):
            if (label := json.loads(line)) is None:
                await chores.run(self, self.army)
                self._tick_ends += LOOPS_PER_TICK
                self._owes_a_tick = True
                self.client.game_step = max(self._tick_ends - self.state.game_loop, 1)
                return
            refused = await orders.give(ACTIONS[label], self, holdings)
            send(self._channel, {"refusal": refused})
            if not refused:
                self.client.game_step = ORDER_LOOPS
                return
        await self.client.leave()

    async def _versions(self) -> dict[str, str]:
        ping = (await self.client.ping()).ping  # type: ignore[no-untyped-call]
        return {"starcraft2": ping.game_version, "burnysc2": metadata.version("burnysc2")}


def send(channel: TextIO, message: dict[str, Any]) -> None:
    with contextlib.suppress(BrokenPipeError):
        channel.write(json.dumps(message) + "\n")
        channel.flush()


def _member(options: type[Enum], name: str) -> Any:
    return next(option for option in options if option.name.casefold() == name)


def main(settings_json: str, seed: str, map_path: str, replay_path: str) -> None:
    # burnysc2 and the game both print, so our messages keep the real output and theirs goes to the log.
    channel = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    unknown_ids.tolerate()
    settings = StarCraftSettings.model_validate_json(settings_json)
    computer = Computer(
        _member(Race, settings.enemy_race),
        _member(Difficulty, settings.game_difficulty),
        _member(AIBuild, settings.game_ai_build),
    )
    players: list[Any] = [Bot(Race.Protoss, Commander(channel)), computer]
    result: Any = run_game(Map(Path(map_path)), players, False, save_replay_as=replay_path, random_seed=int(seed))
    send(channel, {"result": result.name})


if __name__ == "__main__":
    main(*sys.argv[1:])
