"""One seat of any game as a Gymnasium environment."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar, cast

import gymnasium
from gymnasium.envs.registration import EnvSpec

from games._common.errors import InputError, NoAnswer, brief
from games.envs.gymnasium_ids import ENTRY_POINT, env_id
from games.envs.shaping import Shaping
from games.envs.text_match import RENDER_MODES, TextMatch, decision_of, observation
from games.envs.text_spaces import AnswerText, UnicodeText
from games.forms import Answer, Decision, Move
from games.game import AnyGame
from games.players import Player, Seat, scripted_player

Opponent = str | Player | Callable[[], Player]
T = TypeVar("T")


class GameEnv(gymnasium.Env[str, str]):
    """The caller plays `seat`, and `opponent` plays every other seat."""

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        name: str | type[AnyGame],
        opponent: Opponent = "bot",
        seat: int = 0,
        render_mode: str | None = None,
        shaping: Mapping[str, float] | None = None,
        **settings: Any,
    ) -> None:
        self._match = TextMatch(name, settings, render_mode)
        game, table = self._match.game_type, self._match.table
        if seat not in range(len(table.positions)):
            raise InputError(f"{game.name}: seat must be from 0 to {len(table.positions) - 1}, not {brief(seat)}.")
        self.seat = int(seat)
        self.render_mode = render_mode
        self.observation_space = UnicodeText()
        self.action_space = self._answers = AnswerText()
        arguments = {"name": name, "opponent": opponent, "seat": seat, "render_mode": render_mode, **settings}
        arguments |= {"shaping": shaping} if shaping else {}
        self._shaping = Shaping(game, shaping or {})
        self.spec = EnvSpec(env_id(game.name), ENTRY_POINT, nondeterministic=not table.deterministic, kwargs=arguments)
        self._new_opponent = _factory(game, opponent)
        self._opponents: dict[int, tuple[Player, Seat]] = {}
        self._loop = _PrivateLoop()
        self._running = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._answers.follow(seed, self.seat)
        self._running = False
        self._match.start(int(self.np_random.integers(2**31)) if seed is None else seed)
        game = self._match.game
        others = [seat for seat in range(game.seats) if seat != self.seat]
        self._opponents = {seat: (self._new_opponent(), Seat(game, seat)) for seat in others}
        self._run_to_own_turn()
        self._running = True
        info = self._match.info(self.seat)
        self._shaping.gain(info["metrics"])
        return observation(game, self.seat), info | {"rules": self.rules()}

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if not self._running:
            raise gymnasium.error.ResetNeeded("No match is running. Call reset() first.")
        # A match that ended before this seat's first decision is reported by the first step, whatever the action.
        if decision := decision_of(self._match.game, self.seat):
            self._match.answer(decision, action)
        self._run_to_own_turn()
        self._running = bool(self._match.game.pending())
        (reward, terminated, truncated), info = self._match.ending(self.seat), self._match.info(self.seat)
        reward += self._shaping.gain(info["metrics"])
        return observation(self._match.game, self.seat), reward, terminated, truncated, info

    def rules(self) -> str:
        return self._match.game.rules()

    def sample_action(self) -> str:
        """A random legal action. A vector env's own action space is a copy, so use `call("sample_action")` there."""
        return self._answers.sample()

    def render(self) -> Any:
        return self._match.render(self.seat)

    def close(self) -> None:
        self._running = False
        self._answers.decision = None
        self._match.close()
        self._loop.close()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if self._running:  # A copied space has lost its decision.
            self._answers.decision = decision_of(self._match.game, self.seat)

    def _run_to_own_turn(self) -> None:
        game = self._match.game
        while game.pending() and decision_of(game, self.seat) is None:
            self._match.play(self._ask_opponents(game.pending()))
        self._answers.decision = decision_of(game, self.seat)
        if self.render_mode == "human":
            self.render()

    def _ask_opponents(self, decisions: Sequence[Decision]) -> dict[int, Answer]:
        """Seats that decide together, and have to wait for their replies, wait together."""
        moves: dict[int, Move] = {}
        awaited: dict[int, Coroutine[Any, Any, Move]] = {}
        for decision in decisions:
            player, seat = self._opponents[decision.seat]
            try:
                move = player.decide(seat, decision)
            except NoAnswer as failure:
                move = decision.completed(failure.partial, seat.rng)
            if inspect.isawaitable(move):
                awaited[decision.seat] = _awaited(move, seat, decision)
            else:
                moves[decision.seat] = move
        if awaited:
            moves.update(zip(awaited, self._loop.gather(list(awaited.values())), strict=True))
        return {decision.seat: decision.checked(moves[decision.seat]) for decision in decisions}


async def _awaited(move: Awaitable[Move], seat: Seat, decision: Decision) -> Move:
    try:
        return await move
    except NoAnswer as failure:
        return decision.completed(failure.partial, seat.rng)


def _factory(game: type[AnyGame], opponent: Opponent) -> Callable[[], Player]:
    if isinstance(opponent, str):
        scripted_player(game, opponent)  # A wrong name is refused now rather than at reset.
        return partial(scripted_player, game, opponent)
    if hasattr(opponent, "decide") and not isinstance(opponent, type):
        return partial(_itself, cast(Player, opponent))
    if callable(opponent):
        return opponent
    raise InputError(f"opponent must be a scripted player's name, a Player or a factory, not {brief(opponent)}.")


def _itself(player: Player) -> Player:
    return player


class _PrivateLoop:
    """An event loop on its own thread, so that it also works where one is running already, as in a notebook."""

    def __init__(self) -> None:
        self._parts: tuple[ThreadPoolExecutor, asyncio.Runner] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {"_parts": None}  # A copy starts its own.

    def gather(self, jobs: Sequence[Coroutine[Any, Any, T]]) -> list[T]:
        async def together() -> list[T]:
            return await asyncio.gather(*jobs)

        thread, runner = self._parts = self._parts or (ThreadPoolExecutor(1), asyncio.Runner())
        return thread.submit(runner.run, together()).result()

    def close(self) -> None:
        if self._parts:
            (thread, runner), self._parts = self._parts, None
            with thread:
                thread.submit(runner.close).result()
