"""Each decision of a saved match with its prompt: the one that was sent, or else the one that a model would get."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

import games
from agent_eval.records.trajectory import Call, Step, Trajectory
from agent_manager.agent.options import AgentOptions
from agent_manager.parsing.reasoning import without_reasoning
from agent_manager.prompts.builder import request_for
from games import Answer, Chances, Decision, IllegalMove, InputError, Seat, Text, form_text
from games._common.text import encodable
from games.game import AnyGame
from octathlon.blocking import result_of
from octathlon.match.loop import SeatDriver, play, started
from octathlon.match.recorder import Recorder

Chat = list[dict[str, str]]
_DRAWS = 10
"""Attempts to draw a legal answer other than the one played."""


class NotReplayable(Exception):
    """The prompts that were never sent cannot be rebuilt here."""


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


def turns_of(trajectory: Trajectory, seats: Collection[int]) -> list[Turn]:
    """These seats' decisions in order, without those that had one possible answer."""
    wanted = {n: step for n, step in enumerate(trajectory.steps) if step.seat in seats and step.source != "forced"}
    turns = {n: _recorded(trajectory, n, step) for n, step in wanted.items() if _one_text_prompt(trajectory, step)}
    if missing := wanted.keys() - turns.keys():
        turns |= result_of(_rebuilt(trajectory, missing))
    return [turns[number] for number in wanted]


def _one_text_prompt(trajectory: Trajectory, step: Step) -> bool:
    """Otherwise no recorded prompt is the whole question, with a reply that is the move played."""
    ours = trajectory.summary.seats[step.seat].entrant.config.keys().isdisjoint(("agent", "conversation", "tools"))
    return ours and bool(step.calls) and all(c.purpose == "move" and not c.messages[0].png for c in step.calls)


def _recorded(trajectory: Trajectory, number: int, step: Step) -> Turn:
    first = step.calls[0]
    prompt = _chat(trajectory.system_prompts[first.system], first.messages[0].text)
    if step.source != "player":
        return Turn(number, step, prompt, None)
    # A reply that was cut off may be unmarked reasoning, and may hold the very answer that was then accepted.
    rejected = (_said(call) for call in step.calls if call.fault and call.fault != "cut_off")
    return Turn(number, step, prompt, _said(step.calls[-1]), [text for text in dict.fromkeys(rejected) if text])


async def _rebuilt(trajectory: Trajectory, numbers: Collection[int]) -> dict[int, Turn]:
    summary = trajectory.summary
    if not summary.deterministic:
        raise NotReplayable(f"the engine {summary.engine!r} is not deterministic")
    turns: dict[int, Turn] = {}
    try:
        if (version := games.load(summary.game).version) != summary.game_version:
            raise NotReplayable(f"{summary.game} was played at version {summary.game_version}, and is now at {version}")
        async with started(summary.game, summary.seed, summary.settings) as game:
            drivers = [_repeating(game, seat, trajectory, numbers, turns) for seat in range(game.seats)]
            await play(game, drivers, Recorder(game, with_frames=False))
            if list(game.result().scores) != [seat.score for seat in summary.seats] or len(turns) < len(numbers):
                raise _departed()
    except InputError as error:
        raise NotReplayable(str(error).removesuffix(".")) from None
    except IllegalMove:
        raise _departed() from None
    return turns


def _repeating(
    game: AnyGame, index: int, trajectory: Trajectory, numbers: Collection[int], turns: dict[int, Turn]
) -> SeatDriver:
    """Gives a seat's recorded answers again, and adds to `turns` as it meets those in `numbers`."""
    steps: Iterator[tuple[int, Step]] = (
        (number, step) for number, step in enumerate(trajectory.steps) if step.seat == index and step.source != "forced"
    )
    seat, options, rng = Seat(game, index), AgentOptions(), game.stream("export", index)
    entrant = trajectory.summary.seats[index].entrant
    skilled = entrant.kind == "scripted" and entrant.config.get("player") in game.bots.keys() - {"random"}

    def repeat(decision: Decision) -> Step:
        number, step = next(steps, (0, None))
        if step is None or (step.kind, step.question) != (decision.kind, decision.question):
            raise _departed()
        if number in numbers:
            request = request_for(seat, decision, options)
            turn = Turn(number, step, _chat(request.system, request.messages[0].text), None)
            if step.source == "player":
                answer = decision.checked(step.answer)
                others = [_reply(decision, other) for other in _another(decision, answer, rng)] if skilled else []
                turn = replace(turn, reply=_reply(decision, answer), worse=others)
            turns[number] = turn
        return step.model_copy()

    return repeat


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


def _said(call: Call) -> str:
    return without_reasoning(call.text).strip()


def _departed() -> NotReplayable:
    return NotReplayable("the replay departs from the record; see `octathlon verify`")
