"""Each decision of a saved match with its prompt: the one that was sent, or else the one that a model would get."""

import contextlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple

from agent_eval.records.trajectory import Call, Step, Trajectory, deciding_call
from agent_manager.agent.options import AgentOptions
from agent_manager.parsing.reasoning import without_reasoning
from agent_manager.prompts.builder import request_for
from games import Answer, Chances, Decision, IllegalMove, Seat, Text, form_text
from games._common.text import encodable
from games.forms import Written
from games.game import AnyGame
from octathlon.blocking import result_of
from octathlon.match.repeating import Visitor, repeat
from octathlon.reports.transcript import reasoning_of

Chat = list[dict[str, str]]
_DRAWS = 10
"""Attempts to draw a legal answer other than the one played."""


class Correction(NamedTuple):
    """A blunder and the better move, both in the bare reply format, so that nothing but the move tells them apart."""

    prompt: Chat
    played: str
    better: str


@dataclass(frozen=True)
class Turn:
    number: int
    """Its place among the trajectory's steps."""
    step: Step
    prompt: Chat
    reply: str | None
    """`None` where the player gave no valid answer, or none in time."""
    worse: list[str] = field(default_factory=list)
    """A model's rejected tries; for a game's own bot, another legal answer drawn at random."""
    correction: Correction | None = None
    reasoning: str | None = None
    """`None` unless reasoning is kept."""


def turns_of(
    trajectory: Trajectory, seats: Collection[int], better: Mapping[int, Mapping[str, Written]], reasoning: bool
) -> list[Turn]:
    """These seats' decisions in order, without those that had one possible answer. `better` mends blunders, by step."""
    wanted = {n: step for n, step in enumerate(trajectory.steps) if step.seat in seats and step.source != "forced"}
    sent = {n for n, step in wanted.items() if _one_text_prompt(trajectory, step)}
    missing = (wanted.keys() - sent) | (wanted.keys() & better.keys())
    rebuilt = _rebuilt(trajectory, missing, better) if missing else {}
    turns = []
    for number, step in wanted.items():
        turn = _recorded(trajectory, number, step, reasoning) if number in sent else rebuilt[number]
        call = deciding_call(step)
        thought = (reasoning_of(call) if call else "") if reasoning else None
        turns.append(replace(turn, correction=rebuilt.get(number, turn).correction, reasoning=thought))
    return turns


def reply_of(call: Call, reasoning: bool) -> str:
    """What the model said, with its `reasoning` in one pair of `think` tags or else without it."""
    said = without_reasoning(call.text).strip()
    return f"<think>\n{thought}\n</think>\n\n{said}" if reasoning and (thought := reasoning_of(call)) else said


def _one_text_prompt(trajectory: Trajectory, step: Step) -> bool:
    """Otherwise no recorded prompt is the whole question, with a reply that is the move played."""
    ours = trajectory.summary.seats[step.seat].entrant.config.keys().isdisjoint(("agent", "conversation", "tools"))
    return ours and bool(step.calls) and all(c.purpose == "move" and not c.messages[0].png for c in step.calls)


def _recorded(trajectory: Trajectory, number: int, step: Step, reasoning: bool) -> Turn:
    first = step.calls[0]
    prompt = _chat(trajectory.system_prompts[first.system], first.messages[0].text)
    if step.source != "player":
        return Turn(number, step, prompt, None)
    # A reply that was cut off may be unmarked reasoning, and may hold the very answer that was then accepted.
    rejected = (reply_of(call, reasoning) for call in step.calls if call.fault and call.fault != "cut_off")
    return Turn(
        number, step, prompt, reply_of(step.calls[-1], reasoning), [text for text in dict.fromkeys(rejected) if text]
    )


def _rebuilt(
    trajectory: Trajectory, numbers: Collection[int], better: Mapping[int, Mapping[str, Written]]
) -> dict[int, Turn]:
    turns: dict[int, Turn] = {}

    def new_visitor(game: AnyGame) -> Visitor:
        seats, options = [Seat(game, index) for index in range(game.seats)], AgentOptions()
        rngs, bots = [game.stream("export", index) for index in range(game.seats)], game.bots.keys() - {"random"}

        def visit(number: int, step: Step, decision: Decision) -> None:
            if number not in numbers:
                return
            request = request_for(seats[step.seat], decision, options)
            turn = Turn(number, step, _chat(request.system, request.messages[0].text), None)
            if step.source == "player":
                answer, entrant = decision.checked(step.answer), trajectory.summary.seats[step.seat].entrant
                turn = replace(turn, reply=(reply := _reply(decision, answer)))
                if number in better:
                    with contextlib.suppress(IllegalMove):  # The form's own check may tie a text to a choice.
                        mended = _reply(decision, decision.checked({**answer, **better[number]}))
                        turn = replace(turn, correction=Correction(turn.prompt, reply, mended))
                elif entrant.kind == "scripted" and entrant.config.get("player") in bots:
                    others = _another(decision, answer, rngs[step.seat])
                    turn = replace(turn, worse=[_reply(decision, other) for other in others])
            turns[number] = turn

        return visit

    result_of(repeat(trajectory, new_visitor))
    return turns


def _another(decision: Decision, answer: Answer, rng: Random) -> Iterator[Answer]:
    """At most one. Speech and beliefs stay as they were and order is ignored, so that it differs in substance."""
    spoken = {one.name: answer[one.name] for one in decision.fields if isinstance(one, Text | Chances)}
    for _ in range(_DRAWS):
        try:
            other = decision.checked(decision.sample(rng) | spoken)
        except IllegalMove:  # The form's own check may tie a text to a choice.
            continue
        if any(
            value != other[k] if isinstance(value, str) else sorted(value) != sorted(other[k])
            for k, value in answer.items()
        ):
            yield other
            return


def _reply(decision: Decision, answer: Answer) -> str:
    """As the prompt asks for it. No explanation is made up."""
    reply: dict[str, Any] = {form_text.EXPLANATION: ""}
    for one in decision.fields:
        reply[one.name] = value = answer[one.name]
        if not isinstance(one, Text | Chances) and form_text.is_numbered(one):
            numbers = [one.options.index(label) + 1 for label in ([value] if isinstance(value, str) else value)]
            reply[one.name] = numbers[0] if isinstance(value, str) else numbers
    return form_text.answer_text(reply)


def _chat(system: str, user: str) -> Chat:
    return [{"role": "system", "content": encodable(system)}, {"role": "user", "content": encodable(user)}]
