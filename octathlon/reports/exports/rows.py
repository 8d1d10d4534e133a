"""The three formats, as rows made from one match's turns."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from agent_eval.records.trajectory import Step, Summary, digest
from games._common.text import encodable
from games.envs.text_match import REWARDS
from octathlon.reports.exports.turns import Chat, Turn

Row = dict[str, Any]
_SPLIT_BY_TENTH = ["test", "validation", *["train"] * 8]


def split_of(seed: int) -> str:
    """From the seed alone, so that no deal is in two splits, and more matches move none."""
    return _SPLIT_BY_TENTH[int(digest(seed), 16) % 10]


def sft(summary: Summary, turns: Sequence[Turn]) -> Iterator[Row]:
    for turn in turns:
        if turn.reply is not None:
            yield {"messages": turn.prompt + _assistant(turn.reply)} | _about(summary, turn)


def preference(summary: Summary, turns: Sequence[Turn]) -> Iterator[Row]:
    for turn in turns:
        for worse in turn.worse:
            pair = {"prompt": turn.prompt, "chosen": _assistant(turn.reply or ""), "rejected": _assistant(worse)}
            yield pair | {"basis": "retry" if turn.step.calls else "random"} | _about(summary, turn)
        if found := turn.correction:
            pair = {"prompt": found.prompt, "chosen": _assistant(found.better), "rejected": _assistant(found.played)}
            yield pair | {"basis": "grade"} | _about(summary, turn)


def trajectories(summary: Summary, turns: Sequence[Turn]) -> Iterator[Row]:
    """Seat by seat, so that the rows of an episode are together."""
    for seat in sorted({turn.step.seat for turn in turns}):
        own = [turn for turn in turns if turn.step.seat == seat]
        for turn in own:
            last = turn is own[-1]
            yield {
                "system": turn.prompt[0]["content"],
                "observation": turn.prompt[1]["content"],
                "action": "" if turn.reply is None else encodable(json.dumps(turn.step.answer, ensure_ascii=False)),
                **({} if turn.reasoning is None else {"reasoning": encodable(turn.reasoning)}),
                "source": turn.step.source,
                "reward": REWARDS[summary.seats[seat].outcome] if last else 0.0,
                "terminated": last and not summary.truncated,
                "truncated": last and summary.truncated,
            } | _about(summary, turn)


FORMATS: dict[str, Callable[[Summary, Sequence[Turn]], Iterator[Row]]] = {
    "sft": sft,
    "preference": preference,
    "trajectories": trajectories,
}


def _assistant(text: str) -> Chat:
    return [{"role": "assistant", "content": encodable(text)}]


def _about(summary: Summary, turn: Turn) -> Row:
    return about(summary, turn.number, turn.step)


def about(summary: Summary, number: int, step: Step) -> Row:
    """No column is ever null, so that a reader can take each one's type from the first row."""
    seat = summary.seats[step.seat]
    return {
        "game": summary.game,
        "engine": summary.engine,
        "match_id": summary.match_id,
        "seed": summary.seed,
        "split": split_of(summary.seed),
        "seat": step.seat,
        "step": number,
        "kind": step.kind,
        "player": encodable(seat.entrant.label),
        "outcome": seat.outcome,
        "score": seat.score,
    }
