"""Decisions as rows of a dataset, with a reward for any reply. It is the form that TRL's trainers take."""

import functools
import json
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from random import Random
from typing import Any

from agent_eval.records.trajectory import digest
from agent_manager.calls import Reply
from games import InputError
from games._common.errors import brief
from octathlon.puzzles.training import Completion, text_of
from octathlon.training import seeds
from octathlon.training.env import ChatEnv, Messages, chat_env
from octathlon.training.open_match import Question

_PER_MATCH = 8
_MOST_BARREN_MATCHES = 20
_REFUSED = -1.0


def dataset(
    env: ChatEnv, count: int, *, seed: int = 0, player: str | Callable[[Messages], str] = "bot-noise30"
) -> Iterator[dict[str, Any]]:
    """Yield `count` decisions of matches in `env`, each as its `prompt` and the `position` that `reward` needs.

    `player` plays those matches: a scripted player's name, or a function from messages to a reply. `seed` deals them.
    """
    if not isinstance(count, int) or count < 1:
        raise InputError(f"count: needs a whole number above 0, not {brief(count)}.")
    return _rows(copy(env), _arguments_of(env), count, Random(f"positions/{seed}"), player)


def reward(
    completions: Sequence[Completion],
    position: Sequence[str],
    *,
    max_tokens: int | None = None,
    completion_ids: Sequence[Sequence[int]] = (),
    **columns: object,
) -> list[float]:
    """For each of `completions`, its grade at its `position`, or the result once `bot` has finished that match.

    A reply that an evaluation would refuse gets -1, and so does one whose `completion_ids` reach `max_tokens`. Other
    `columns` are ignored, so a trainer may pass them all.
    """
    cut_off = {at for at, ids in enumerate(completion_ids) if max_tokens and len(ids) >= max_tokens}
    once = functools.cache(_reward_at)
    pairs = enumerate(zip(position, completions, strict=True))
    return [_REFUSED if at in cut_off else once(line, text_of(completion)) for at, (line, completion) in pairs]


def _arguments_of(env: ChatEnv) -> dict[str, Any]:
    """As JSON data, with a template's text in place of its path, so that any process can rebuild a position."""
    dealer = env._dealer
    if dealer.arguments.puzzles:
        raise InputError("env: deals puzzles, which have rows of their own. Use `octathlon.puzzles.dataset`.")
    if dealer.models or not isinstance(env._given["opponent"], str):
        raise InputError("env: each reward plays its match again, so the opponent must be a scripted one, or 'self'.")
    if dealer.options.review or dealer.options.advisor:
        raise InputError("env: with `review` or `advisor`, no single reply makes a move. Drop that option.")
    options = dealer.options.model_dump(mode="json", exclude_unset=True)
    return env._given | {"agent": options, "scenes": dealer.arguments.scenes and str(dealer.arguments.scenes)}


def _rows(
    env: ChatEnv, arguments: dict[str, Any], count: int, rng: Random, player: str | Callable[[Messages], str]
) -> Iterator[dict[str, Any]]:
    barren = 0
    while count:
        found = _positions_of_a_match(env, seeds.drawn(rng), player)
        if (barren := 0 if found else barren + 1) == _MOST_BARREN_MATCHES:
            raise InputError(f"env: {barren} matches in a row held no decision with a grade. Use `reward='result'`.")
        for replies, messages in rng.sample(found, min(count, _PER_MATCH, len(found))):
            count -= 1
            texts = [reply.text for reply in env._replies[:replies]]
            position = {"env": arguments, "seed": env._seed, "replies": texts, "check": digest(messages)}
            yield {"prompt": messages, "position": json.dumps(position)}


def _positions_of_a_match(
    env: ChatEnv, seed: int, player: str | Callable[[Messages], str]
) -> list[tuple[int, Messages]]:
    """Each decision that can earn a reward: how many replies came before it, and its messages."""
    found, wants_grade = [], env._dealer.arguments.reward == "grade"
    messages, info = env.reset(seed=seed)
    while messages:
        match, asked = env._waiting()
        if asked.purpose == "move" and not info["error"] and (not wants_grade or match.can_grade(asked)):
            found.append((len(env._replies), messages))
        text = env.scripted_reply(player) if isinstance(player, str) else player(copy(messages))
        messages, _, _, _, info = env._step(Reply(text), graded=False)
    return found


def _reward_at(line: str, text: str) -> float:
    try:
        position = json.loads(line)
        arguments, seed, replies, check = (position[key] for key in ("env", "seed", "replies", "check"))
    except (ValueError, KeyError, TypeError):
        raise InputError(f"position: needs that column of `training.dataset`, not {brief(line)}.") from None
    with copy(_env_for(json.dumps(arguments))) as env:
        now = env._deal(seed, [Reply(said) for said in replies])
        if not isinstance(now, Question) or digest(env._messages) != check:
            raise InputError("position: its replies no longer lead to its prompt. Make the dataset with this release.")
        messages, earned, _, _, info = env.step(text)
        if info["error"]:
            return _REFUSED
        if env._dealer.arguments.reward == "grade":
            return earned
        while messages:
            messages, _, _, _, info = env.step(env.scripted_reply())
        return float(info["rewards"][now.decision.seat])


@functools.lru_cache(maxsize=64)
def _env_for(arguments: str) -> ChatEnv:
    return chat_env(**json.loads(arguments))
