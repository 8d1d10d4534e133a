"""The tools of an agent: the one that moves, and look-ups, which are plain functions."""

import inspect
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field, PydanticUserError, TypeAdapter, ValidationError

from agent_manager.calls import Reply, Tool, ToolCall
from games import InputError, Seat
from games._common.errors import brief
from games._common.text import encodable
from games.form_text import EXPLANATION

LookUp = Callable[..., object]

MAX_RESULT_LENGTH = 20_000
_MOST_LINES = 100
_ANSWER = "answer"
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")

# It is the same for every form, since tools stand in front of all that a provider caches.
MOVE = Tool(
    "move",
    "Answer the form at the end of the latest request.",
    {
        "type": "object",
        "properties": {
            EXPLANATION: {"type": "string"},
            _ANSWER: {"type": "object", "description": "Each field of the form by name.", "additionalProperties": True},
        },
        "required": [EXPLANATION, _ANSWER],
    },
)


def move_schema(reply: Mapping[str, Any]) -> dict[str, Any]:
    """The exact shape of a call to `move`, from that of a `reply` in text."""
    fields = {name: part for name, part in reply["properties"].items() if name != EXPLANATION}
    answer = {**reply, "properties": fields, "required": list(fields)}
    properties = {EXPLANATION: {"type": "string"}, _ANSWER: answer}
    return {**reply, "properties": properties, "required": list(properties)}


def move_text(call: ToolCall) -> str:
    """A call to `move` as the reply in text that says the same, so that one reader serves both."""
    if (arguments := call.parsed()) is None:
        return call.arguments
    answer = arguments.get(_ANSWER)
    if isinstance(answer, str):  # Models often write an inner object as text.
        answer = ToolCall(call.id, call.name, answer).parsed()
    if not isinstance(answer, dict):
        return call.arguments
    return json.dumps({k: v for k, v in arguments.items() if k != _ANSWER} | answer, ensure_ascii=False)


def answer_in(reply: Reply) -> str:
    """The text of a reply's move, whether it came as text or as a tool call."""
    return next((move_text(call) for call in reply.tool_calls if call.name == MOVE.name), reply.text)


def usual_look_ups(seat: Seat) -> list[LookUp]:
    return look_ups_through(lambda: seat)


def look_ups_through(seat: Callable[[], Seat]) -> list[LookUp]:
    def rules() -> str:
        """The rules of this match."""
        return seat().rules()

    def explain(name: str) -> str:
        """The text of a card, unit or place. Give its name, or the label of an option."""
        return seat().explain(name) or seat().explain(name.title()) or "The game has no text on that."

    def log(lines: Annotated[int, Field(ge=1, le=_MOST_LINES)], skip: Annotated[int, Field(ge=0)] = 0) -> str:
        """The last `lines` events that you witnessed, oldest first. `skip` goes back past that many."""
        events = seat().log(lines + skip)
        return "\n".join(events[: max(len(events) - skip, 0)]) or "There are no such events."

    return [rules, explain, log]


class Toolbox:
    """A function's name, docstring and type hints are what the model is told, and the hints check its arguments."""

    def __init__(self, look_ups: Sequence[LookUp]) -> None:
        self._callers: dict[str, TypeAdapter[object]] = {}
        tools = [MOVE]
        for function in look_ups:
            name = getattr(function, "__name__", "")
            if not _NAME.fullmatch(name) or any(name == tool.name for tool in tools):
                raise InputError(f"look_ups: {brief(name or function)} cannot name a tool. Use `def` and a new name.")
            try:
                caller = self._callers[name] = TypeAdapter(function)  # type: ignore[arg-type]
                schema = caller.json_schema()
            except PydanticUserError:
                schema = {}
            if schema.get("type") != "object":
                raise InputError(f"look_ups: {name} must take JSON values by keyword. Change its parameters.")
            for parameter in schema["properties"].values():
                parameter.pop("title", None)
            tools.append(Tool(name, inspect.getdoc(function) or name, schema))
        self.tools = tuple(tools)

    async def look_up(self, call: ToolCall) -> str:
        """Raises `ValueError`, with words for the model, if the call is at fault."""
        if call.name not in self._callers:
            names = ", ".join(tool.name for tool in self.tools)
            raise ValueError(f"There is no tool {brief(call.name)}. The tools are: {names}.")
        if (arguments := call.parsed()) is None:
            raise ValueError(f"The arguments of {call.name} are no JSON object.")
        found = await self._result(call.name, arguments)
        text = encodable(found if isinstance(found, str) else json.dumps(found, ensure_ascii=False))
        return text if len(text) <= MAX_RESULT_LENGTH else f"{text[:MAX_RESULT_LENGTH]} [...]"

    async def _result(self, name: str, arguments: dict[str, Any]) -> object:
        try:
            found = self._callers[name].validate_python(arguments)
        except (
            ValidationError
        ) as error:  # Pydantic's own words change between versions, and a journal's requests must not.
            wrong = ", ".join(sorted({brief(part) for one in error.errors()[:5] for part in one["loc"][:1]}))
            raise ValueError(f"These arguments of {name} are missing, unknown or wrong: {wrong}.") from None
        return await found if inspect.isawaitable(found) else found
