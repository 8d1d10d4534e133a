"""Octathlon as a taskset for verifiers v1. A task is a seed, and a trace is one seat's part in that match."""

import asyncio
import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import Any

import aiohttp
import verifiers.v1 as vf
from verifiers.v1.dialects.chat import message_to_wire
from verifiers.v1.runtimes import ProgramResult, SubprocessConfig

import octathlon

__all__ = ["OctathlonEnv", "OctathlonHarness", "OctathlonTaskset"]

_NO_TIMEOUT = aiohttp.ClientTimeout()
"""verifiers has time limits of its own."""


class OctathlonConfig(vf.TasksetConfig):
    game: str = "dominion"
    arguments: dict[str, Any] = {}  # noqa: RUF012 (Pydantic copies it)
    """Any others of `octathlon.chat_env`, the game's settings included."""
    seed: int = 0
    """Another gives other matches."""


class OctathlonData(vf.TaskData):
    game: str
    arguments: dict[str, Any]
    seed: int


class OctathlonTask(vf.Task[OctathlonData, vf.State, vf.TaskConfig]):
    pass


class OctathlonTaskset(vf.Taskset[OctathlonTask, OctathlonConfig]):
    INFINITE = True

    def load(self) -> Iterator[OctathlonTask]:
        game, arguments, rng = self.config.game, self.config.arguments, Random(self.config.seed)
        if self.system_prompt is not None:
            raise octathlon.InputError("system_prompt: the game writes its own. Give `agent.prompt` in `arguments`.")
        if (opponent := arguments.get("opponent", "self")) != "self":
            try:
                octathlon.scripted_player(game, opponent)
            except octathlon.InputError as error:
                advice = "Or write 'self'. Octathlon cannot call a model with the openai that verifiers installs."
                raise octathlon.InputError(f"opponent: {error} {advice}") from None
        octathlon.chat_env(game, **arguments)  # A mistake stops the run here, before any call.
        for number in itertools.count():
            data = OctathlonData(name=f"{game}#{number}", game=game, arguments=arguments, seed=rng.getrandbits(48))
            yield OctathlonTask(data, self.config.task)


class OctathlonHarness(vf.Harness[vf.HarnessConfig]):
    """It sends each turn's messages as they are. The usual harnesses would put all the earlier turns before them."""

    EXECUTES_CODE = False
    NEEDS_CONTAINER = False
    SUPPORTS_RESUME = True

    async def launch(self, ctx, trace, runtime, endpoint, secret, mcp_urls, data) -> ProgramResult:
        return await self.resume(ctx, trace, runtime, endpoint, secret, mcp_urls, data, data.prompt)

    async def resume(
        self, ctx, trace, runtime, endpoint, secret, mcp_urls, data, messages, tool_interception_url=None
    ) -> ProgramResult:
        body = {"model": ctx.model, "messages": [message_to_wire(message) for message in messages]}
        async with (
            aiohttp.ClientSession(headers={"Authorization": f"Bearer {secret}"}, timeout=_NO_TIMEOUT) as session,
            session.post(f"{endpoint}/chat/completions", json=body) as response,
        ):
            text = await response.text()
        return ProgramResult(exit_code=int(not response.ok), stdout="", stderr="" if response.ok else text)


class OctathlonEnvConfig(vf.EnvConfig):
    player: vf.AgentConfig = vf.AgentConfig(runtime=SubprocessConfig())


class OctathlonEnv(vf.Env[OctathlonEnvConfig]):
    async def run(self, task, agents) -> None:
        data, seats = task.data, {}
        earned, refused = defaultdict(list), defaultdict(int)
        graded = data.arguments.get("reward") == "grade"
        async with contextlib.AsyncExitStack() as stack:
            env = stack.enter_context(octathlon.chat_env(data.game, **data.arguments))
            messages, info = await asyncio.to_thread(env.reset, seed=data.seed)
            while messages:
                if (seat := info["seat"]) not in seats:
                    seats[seat] = await stack.enter_async_context(agents.player.interaction(task))
                if (segment := await seats[seat].turn(messages)).terminated:
                    break
                cut_off = seats[seat].trace.calls[-1].finish_reason == "length"
                messages, reward, _, _, info = await asyncio.to_thread(env.step, segment.last_reply, cut_off=cut_off)
                refused[seat] += bool(info["error"])
                if info["error"] or info["grade"]:
                    earned[seat].append(reward)
        for seat, interaction in seats.items():
            trace = interaction.trace
            trace.info["seat"] = seat
            trace.record_metric("invalid_replies", refused[seat])
            if not messages:
                trace.record_reward("octathlon", fmean(earned[seat] or [0.0]) if graded else info["rewards"][seat])
                trace.info["ending"] = info["reason"]
            elif seat == info["seat"] and trace.ok:  # It ran into a limit. Stalling must not pay better than losing.
                trace.record_reward("octathlon", -1.0)
