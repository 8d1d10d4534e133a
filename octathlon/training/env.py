"""`chat_env`: messages out and reply text in, through the agent and the match loop of an evaluation."""

import math
import warnings
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from random import Random
from typing import Any, Literal, Self, TypeVar

from agent_manager.calls import Reply
from agent_manager.providers.config import DOTENV
from games import InputError
from games._common.errors import brief
from games.copying import copied_generator
from games.envs.text_match import REWARDS
from games.puzzles.puzzle import Puzzle
from octathlon.api.experiment import read_dotenv
from octathlon.tasks.lineups import GivenPlayer
from octathlon.tasks.task import MatchSpec, OnInvalid
from octathlon.training import seeds
from octathlon.training.dealing import Arguments, Dealer
from octathlon.training.open_match import Ending, OpenMatch, Question

Messages = list[dict[str, str]]
Info = dict[str, Any]
T = TypeVar("T")

_MOST_DEALS = 100


def chat_env(
    game: str,
    opponent: GivenPlayer = "bot",
    *,
    reward: Literal["result", "grade"] = "result",
    seat: int | str | None = None,
    agent: Mapping[str, Any] | None = None,
    scenes: str | Path | None = None,
    puzzles: bool | Iterable[Puzzle] = False,
    latency: float | None = None,
    on_invalid: OnInvalid | None = None,
    suite_seeds: bool = False,
    **settings: Any,
) -> "ChatEnv":
    """An environment that gives your policy the messages of an evaluation, and reads its replies as one does.

    Args:
        `game`: A name from `games.names()`.
        `opponent`: Who holds the other seats: a player as for `play`, or `"self"` for the policy.
        `reward`: `"result"` pays 1, 0 or -1 at the end. `"grade"` pays from 0 down to -1 for each decision.
        `seat`: The policy's, by number or name, or `"any"`. The default is 0 at a table of two, and otherwise any.
        `agent`: Options as in an LLM config, such as `{"conversation": True}`.
        `scenes`: A suite whose settings, opponents and seats to use, on other seeds.
        `puzzles`: `True` makes each episode one fresh puzzle. Or give the puzzles to deal.
        `latency`: In real time, the seconds charged to every seat for each reply.
        `on_invalid`: What follows the last try, `"random"` or `"forfeit"`.
        `suite_seeds`: Deal a seed as given, even if a suite tests on it.
        `**settings`: The game's settings.
    """
    if isinstance(puzzles, str | Path):
        raise InputError("puzzles: needs True, or the puzzles themselves. Read a file with `octathlon.puzzles.load`.")
    given = {"reward": reward, "seat": seat, "agent": agent, "scenes": scenes, "puzzles": puzzles, "latency": latency}
    arguments = Arguments.read(given | {"on_invalid": on_invalid, "suite_seeds": suite_seeds})
    return ChatEnv(game, opponent, arguments, settings)


class ChatEnv:
    """Made by `chat_env`. A copy or a pickle holds the seed and the replies, and plays the match up to there again.

    `info` has these keys.

    - `seed` is the seed that was dealt. `seat` is the seat that the messages are for or, at the end, the last to reply.
    - `error` says why the last reply was refused, or is empty.
    - `grade` holds the last move's `best`, `loss`, `error` and `blunder` under `reward="grade"`, or is `None`.
    - Until the end, `purpose` says what the call is for, and `schema` is the JSON schema of a good reply.
    - At the end, `outcome`, `score` and `metrics` are those of `seat`, and `reason` says why the match ended.
      `scores` has every seat's score, and `rewards` the result of each seat that the policy held. `cost_usd` is what
      an opposing model cost, or `None` if that is unknown.
    """

    def __init__(self, game: str, opponent: GivenPlayer, arguments: Arguments, settings: Mapping[str, Any]) -> None:
        self._dealer = Dealer(game, opponent, arguments, settings)
        self._given = {"game": game, "opponent": opponent, **dict(arguments), **settings}
        self._rng: Random | None = None
        self._seed = 0
        self._spec: MatchSpec | None = None
        self._replies: list[Reply] = []
        self._paid: dict[str, Reply] = {}
        self._messages: Messages = []
        self._open: _Open | None = None
        if self._dealer.models:
            token = DOTENV.set(read_dotenv())
            try:
                for who in self._dealer.models:
                    who.with_key()
            finally:
                DOTENV.reset(token)

    def reset(self, *, seed: int | None = None) -> tuple[Messages, Info]:
        """Deal the match of `seed`, or else a new one that follows from the last. Returns the messages and `info`."""
        seed = self._seed_for(seed)
        for _ in range(_MOST_DEALS):
            if isinstance(now := self._deal(seed), Question):
                return self._shown(now, {"error": "", "grade": None})
            seed = seeds.in_place_of(seed)
        raise InputError(f"{_MOST_DEALS} matches in a row ended before the policy had a choice. Change the settings.")

    def step(self, text: str, *, cut_off: bool = False) -> tuple[Messages, float, bool, bool, Info]:
        """Give the reply's `text`. `cut_off` says that it ran into the token limit, which an evaluation refuses.

        Returns the next messages, the reward, `terminated`, `truncated` and `info`. After an error, call it again.
        """
        if not isinstance(text, str):
            raise InputError(f"step: needs the reply's text, not {brief(text)}.")
        reply = Reply(text, "cut_off" if cut_off else "complete")
        return self._step(reply, graded=self._dealer.arguments.reward == "grade")

    def scripted_reply(self, player: str = "bot") -> str:
        """The text with which the scripted `player` would answer the open decision. It is not played."""
        match, asked = self._waiting()
        return match.scripted_reply(asked, player)

    def close(self) -> None:
        """End the match, and release its engine and connections."""
        opened, self._open, self._spec = self._open, None, None
        if opened:
            opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        own = {"_open": None, "_replies": self._replies.copy(), "_paid": self._paid.copy()}
        return self.__dict__ | own | {"_rng": self._rng and copied_generator(self._rng)}

    def _step(self, reply: Reply, *, graded: bool) -> tuple[Messages, float, bool, bool, Info]:
        match, asked = self._waiting()
        now = self._or_drop(lambda: match.answer(asked, reply, graded=graded))
        self._replies.append(reply)
        assert asked.exchange is not None
        grade = asked.grade._asdict() if asked.grade else None
        info: Info = {"error": asked.exchange.reason if asked.exchange.fault else "", "grade": grade}
        reward = _reward_for(asked) if graded else 0.0
        if isinstance(now, Question):
            assert self._open is not None
            self._open.question = now
            messages, info = self._shown(now, info)
            return messages, reward, False, False, info
        self.close()
        info |= self._ending(now, asked.decision.seat)
        reward = reward if graded else info["rewards"][asked.decision.seat]
        return [], reward, not now.result.truncated, bool(now.result.truncated), info

    def _seed_for(self, seed: int | None) -> int:
        if seed is None:
            self._rng = self._rng or Random()
            return seeds.drawn(self._rng)
        if not isinstance(seed, Integral) or not 0 <= int(seed) <= seeds.MOST_SEED:
            raise InputError(f"seed: needs a whole number from 0 to {seeds.MOST_SEED:,}, not {brief(seed)}.")
        self._rng = Random(f"chat/{(seed := int(seed))}")
        if self._dealer.arguments.suite_seeds or seed not in seeds.held_out():
            return seed
        warnings.warn("Models are tested on this seed, so another was dealt. See `suite_seeds`.", stacklevel=3)
        return seeds.in_place_of(seed)

    def _deal(self, seed: int, replies: Sequence[Reply] = ()) -> Question | Ending:
        self.close()
        self._seed, self._replies, self._paid = seed, list(replies), {}
        now = self._played_up(spec := self._dealer.deal(seed))
        if isinstance(now, Question):
            self._spec, self._messages = spec, now.messages
        return now

    def _played_up(self, spec: MatchSpec) -> Question | Ending:
        match = OpenMatch(spec, self._dealer.options, self._paid)
        self._open = opened = _Open(match)

        def play() -> Question | Ending:
            now = match.start()
            for reply in self._replies:
                if isinstance(now, Question):
                    now = match.answer(now, reply, graded=False)
            return now

        if isinstance(now := self._or_drop(play), Question):
            opened.question = now
        return now

    def _waiting(self) -> tuple[OpenMatch, Question]:
        if self._spec is None:
            raise RuntimeError("No match is open. Call reset() first.")
        if not (self._open and self._open.match.is_here):
            now = self._played_up(self._spec)
            if not isinstance(now, Question) or now.messages != self._messages:
                self.close()
                raise RuntimeError(
                    "The match went another way when it was played again. An opponent's class must draw all its "
                    "chance from `seat.rng`, and the engine must be deterministic."
                )
        assert self._open is not None
        return self._open.match, self._open.question

    def _or_drop(self, action: Callable[[], T]) -> T:
        """After an error or Ctrl-C the match may be anywhere, so the next step rebuilds it."""
        try:
            return action()
        except BaseException:
            self._open = None
            raise

    def _shown(self, asked: Question, info: Info) -> tuple[Messages, Info]:
        self._messages = asked.messages
        about = {"seed": self._seed, "seat": asked.decision.seat, "purpose": asked.purpose}
        return asked.messages, about | {"schema": asked.request.schema} | info

    def _ending(self, ending: Ending, seat: int) -> Info:
        result, costs = ending.result, [reply.cost_usd for reply in self._paid.values()]
        by_seat = result.scores if self._dealer.arguments.puzzles else [REWARDS[one] for one in result.outcomes]
        return {
            "seed": self._seed,
            "seat": seat,
            "outcome": result.outcomes[seat],
            "score": result.scores[seat],
            "scores": result.scores,
            "reason": result.reason,
            "metrics": ending.metrics[seat],
            "rewards": {own: by_seat[own] for own in ending.metrics},
            "cost_usd": None if None in costs else math.fsum(filter(None, costs)),
        }


class _Open:
    """A match and the call at which it stands. Once nothing refers to this, the match is stopped."""

    question: Question

    def __init__(self, match: OpenMatch) -> None:
        self.match = match
        self._abandon = weakref.finalize(self, match.abandon)

    def close(self) -> None:
        self._abandon.detach()
        self.match.close()


def _reward_for(asked: Question) -> float:
    """It is -0.5 at the limit for a blunder in every game, and no legal move is as bad as a refused reply."""
    if asked.exchange and asked.exchange.fault:
        return -1.0
    loss = asked.grade.loss if asked.grade else 0.0
    return -loss / (loss + asked.limit) if loss > 0 else 0.0
