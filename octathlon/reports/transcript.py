"""A trajectory as text to read: the `.log` beside it, and `octathlon replay`."""

import json
from collections.abc import Iterator, Mapping, Sequence

from agent_eval.grading.saved import MatchGrades, StepGrade
from agent_eval.records.trajectory import Call, Frame, Step, Trajectory
from agent_manager.agent.conversation import SUMMARY
from agent_manager.agent.tools import MOVE, answer_in
from agent_manager.calls import ToolCall
from agent_manager.parsing.reader import read_notes
from agent_manager.parsing.reasoning import thoughts_in, without_reasoning
from agent_manager.prompts import notes as notes_to_self
from agent_manager.prompts.dialogue import bounded_summary
from games._common.text import printable
from games._common.wording import counted
from games.forms import Written

_REMARKS = {
    "fallback": " [fallback: no valid reply]",
    "forfeit": "[forfeits: no valid reply]",
    "late": " [too late to take effect]",
}


def transcript(
    trajectory: Trajectory, *, prompts: bool = False, seat: int | None = None, grades: MatchGrades | None = None
) -> Iterator[str]:
    """Blocks of lines: the heading, each decision with its grade and what came of it, and the result."""
    graded = grades.by_step() if grades else {}
    summary = trajectory.summary
    engine = f" on the simulator {summary.engine!r}" if summary.simulated else ""
    lines = [f"{summary.match_id}: {summary.game}{engine}, scene {summary.scene}, seed {summary.seed}"]
    for index, record in enumerate(summary.seats):
        if seat not in (None, index) and record.side != str(index):
            continue  # In a team game, who plays a seat gives away its side.
        position = f" as {record.position}" if seat in (None, index) and not record.position.startswith("seat") else ""
        lines.append(f"Seat {index}: {_line(record.entrant.label)}{position}")
    steps_shown, systems_shown = 0, set[int]()
    for frame in trajectory.frames:
        for number, step in enumerate(trajectory.steps[steps_shown : frame.steps], steps_shown):
            if step.source != "forced" and seat in (None, step.seat):
                yield printable("\n".join(lines))
                lines = list(_step(step, trajectory, prompts, systems_shown))
                lines += [_grade(graded[number], numbered=seat is None)] if number in graded else []
        steps_shown = frame.steps
        lines += [f"    {event}" for event in _events(frame, seat)]
    yield printable("\n".join(lines))
    results = [
        f"  {_line(s.entrant.label)} (seat {i}): {s.outcome}, score {s.score:g}" for i, s in enumerate(summary.seats)
    ]
    yield printable("\n".join([f"\n{summary.reason}", *results]))
    for index, call in trajectory.note_calls.items():
        if summary.series and seat in (None, index):
            notes = summary.series.written.get(summary.seats[index].entrant.key, "")
            lines = [_section(f"system prompt {call.system + 1}", trajectory.system_prompts[call.system]), *_call(call)]
            yield printable(
                "\n".join([f"\nSeat {index} revises its notes.", *lines * prompts, _section("notes", notes)])
            )


def _events(frame: Frame, seat: int | None) -> list[str]:
    return frame.events if seat is None else frame.seat_events.get(str(seat), frame.events)


def _step(step: Step, trajectory: Trajectory, prompts: bool, systems_shown: set[int]) -> Iterator[str]:
    yield f"\nSeat {step.seat} ({_line(trajectory.summary.seats[step.seat].entrant.label)}): {step.question}"
    keeps_notes = trajectory.summary.seats[step.seat].entrant.config.get("notes")
    in_conversation = trajectory.summary.seats[step.seat].entrant.config.get("conversation")
    for call in step.calls:
        if prompts:
            if call.system not in systems_shown:
                systems_shown.add(call.system)
                yield _section(f"system prompt {call.system + 1}", trajectory.system_prompts[call.system])
            yield from _call(call)
        if call.fault:
            yield f"  rejected ({call.fault}): {_line(call.reason)}"
        elif call.explanation:
            yield f"  explains{' a move that it did not play' * call.overruled}: {_line(call.explanation)}"
        elif call.purpose == SUMMARY and in_conversation:
            yield f"  sums up its conversation: {_line(bounded_summary(without_reasoning(call.text)))}"
        elif looked_up := [one for one in call.tool_calls if one.name != MOVE.name]:
            yield f"  looks up: {_line('; '.join(map(_tool_call, looked_up)))}"
        if keeps_notes and not call.fault and (written := read_notes(answer_in(call), notes_to_self.NAME)):
            yield f"  notes: {_line(notes_to_self.bounded(written))}"
    yield f"  > {answer_line(step.answer)}{_REMARKS.get(step.source, '')}"


def _call(call: Call) -> Iterator[str]:
    if call.tools:
        described = (f"{tool.name}: {tool.description} {json.dumps(tool.parameters)}" for tool in call.tools)
        yield _section("tools", "\n".join(described))
    if call.earlier:
        yield f"  [after {counted(call.earlier, 'earlier message')}]"
    for message in call.messages:
        title = f"{message.role}{', with an image' if message.png else ''}"
        yield _section(title, _with_calls(message.text, message.tool_calls))
    if call.reasoning:
        yield _section("reasoning", call.reasoning)
    cost = "cost unknown" if call.cost_usd is None else f"${call.cost_usd:.5f}"
    figures = f"{call.input_tokens} tokens in, {call.output_tokens} out, {call.latency:.2f} s, {cost}"
    said = _with_calls(call.text, call.tool_calls)
    yield _section(f"reply to {call.purpose}, from {_line(call.model)} ({figures})", said)


def _with_calls(text: str, calls: Sequence[ToolCall]) -> str:
    return "\n".join(filter(None, [text, *map(_tool_call, calls)]))


def _tool_call(call: ToolCall) -> str:
    return f"{call.name}({call.arguments})"


def _section(title: str, text: str) -> str:
    """The margin keeps a model's lines from passing for ours."""
    return f"  [{title}]\n  | " + text.replace("\n", "\n  | ")


def _value(value: Written) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{option} {chance:.0%}" for option, chance in value.items())
    return value if isinstance(value, str) else ", ".join(value) or "nothing"


def reasoning_of(call: Call) -> str:
    """What the provider returned as reasoning, or else what the reply itself marks as such."""
    return call.reasoning or thoughts_in(call.text)


def _grade(grade: StepGrade, *, numbered: bool) -> str:
    """A step's number counts the other seats' decisions too, so a seat's own view has none."""
    step = f"step {grade.step}" if numbered else "grade"
    if grade.loss <= 0:
        return f"  {step}: nothing better was found"
    verdict = "a blunder, which loses" if grade.blunder else "loses"
    return f"  {step}: {verdict} {grade.loss:.3f} ± {grade.error:.3f} beside {answer_line(grade.best)}"


def answer_line(answer: Mapping[str, Written]) -> str:
    shown = {name: _value(value) for name, value in answer.items()}
    return _line("; ".join(value if len(shown) == 1 else f"{name}: {value}" for name, value in shown.items() if value))


def _line(text: str) -> str:
    return " ".join(text.split())
