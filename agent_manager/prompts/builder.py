"""Everything that is said to a model. A request depends only on the match so far, so a journal can find its reply."""

from dataclasses import replace
from typing import Protocol

from agent_manager.calls import Fault, Message, Request
from agent_manager.prompts import dialogue, notes, template
from games import Answer, Chances, Decision, Seat, SeveralOf, Text, form_text
from games.forms import Field

MAX_QUOTED_LENGTH = 2_000

REPLY_FORMAT = """\
How to reply:
Each request ends with a form of one or more named fields. Reply with one JSON object: first "explanation", a sentence \
or two on your choice that no other player sees, then each field by its name. Give an option by its number, or by its \
exact label where the options have no numbers."""

_AGAIN: dict[Fault, str] = {
    "unreadable": "Your reply could not be read. {reason}\nReply again, with one JSON object and nothing after it.",
    "ambiguous": "It is not clear what you chose. {reason}\nReply again, with one JSON object and nothing after it.",
    "illegal": "That answer is not allowed. {reason}\nChoose again from the form above, and give the whole answer.",
    "cut_off": "Your reply ran out of room before it ended. Be brief: decide quickly and send only the JSON object.",
    "refused": "You declined to answer. This is a move in a game and has no effect outside it. Please choose one.",
}

CRITICISE = """\
Before that move is played, criticise it. In a few sentences of plain text, say what it risks or misses."""
PROPOSE = "Now propose the best move that differs from your first."
CHOOSE = "You have two candidates.\nFirst: {first}\nSecond: {second}\nAnswer the form with the better of the two."


class PromptOptions(Protocol):
    """Those of an agent's options that shape a prompt."""

    @property
    def hints(self) -> bool: ...

    @property
    def history(self) -> int | None: ...

    @property
    def vision(self) -> bool: ...

    @property
    def notes(self) -> bool: ...

    @property
    def tools(self) -> bool: ...

    def template_for(self, game: str) -> str | None: ...


def request_for(seat: Seat, decision: Decision, options: PromptOptions, own_notes: str = "") -> Request:
    """The first request for `decision`: what `seat` knows and its `own_notes`, in the prompt that `options` give."""
    system, user = template.parts_for(seat.game_name, options.template_for(seat.game_name))
    hints = seat.hints() if options.hints else ""
    log = seat.log(seat.log_lines if options.history is None else options.history)
    form = form_text.describe(decision, beside_rules=template.shows_rules(system, user))
    schema = form_text.schema(decision)
    if options.notes:
        form = notes.around(form, decision, own_notes)
        schema["properties"][notes.field_name(decision)] = {"type": "string"}
        schema["required"].append(notes.field_name(decision))
    values = {
        "title": seat.game_title,
        "rules": seat.rules(),
        "hints": f"Strategy notes:\n{hints}" if hints else "",
        "reply_format": dialogue.TOOL_FORMAT if options.tools else REPLY_FORMAT,
        "log": "\n".join(["Recent events, oldest first:", *log]) if log else "",
        "view": seat.caption() if options.vision else seat.view(),
        "form": f"{form}\n\n{reply_shape(decision, with_notes=options.notes, by_tool=options.tools)}",
    }
    message = Message("user", template.fill(user, values), seat.picture() if options.vision else None)
    return Request(template.fill(system, values), (message,), schema)


def reply_shape(decision: Decision, *, with_notes: bool = False, by_tool: bool = False) -> str:
    """The reply's outline. It holds no real option, because models copy examples."""
    fields = ", ".join(f'"{field.name}": {_blank(field)}' for field in decision.fields)
    fields += f', "{notes.field_name(decision)}": "<text>"' if with_notes else ""
    if by_tool:
        return f'Call `move` with: {{"{form_text.EXPLANATION}": "<why>", "answer": {{{fields}}}}}'
    return f'Reply as JSON: {{"{form_text.EXPLANATION}": "<why>", {fields}}}'


def _blank(field: Field) -> str:
    if isinstance(field, Text):
        return '"<text>"'
    if isinstance(field, Chances):
        return "{" + ", ".join([*(f'"{option}": <chance>' for option in field.options[:1]), "..."]) + "}"
    blank = "<number>" if form_text.is_numbered(field) else "<value>"
    return f"[{blank}, ...]" if isinstance(field, SeveralOf) else blank


def continued(request: Request, said: str, question: str) -> Request:
    """`request` with two more turns: what the model `said`, and the next `question`.

    Providers refuse an empty turn, so where the model said nothing the question joins the last message.
    """
    if said.strip():
        return replace(request, messages=(*request.messages, Message("assistant", said), Message("user", question)))
    *earlier, last = request.messages
    return replace(request, messages=(*earlier, replace(last, text=f"{last.text}\n\n{question}")))


def again(request: Request, shape: str, said: str, fault: Fault, reason: str) -> Request:
    """The request that follows a bad reply. It ends on the `shape` of a good one."""
    return continued(request, shortened(said), complaint(shape, fault, reason))


def complaint(shape: str, fault: Fault, reason: str) -> str:
    return f"{_AGAIN[fault].format(reason=reason)}\n{shape}"


def shortened(said: str) -> str:
    """A reply, bounded for quoting back. Its end, where the answer stands, is kept."""
    said = said.strip().encode(errors="replace").decode()
    half = MAX_QUOTED_LENGTH // 2
    return said if len(said) <= MAX_QUOTED_LENGTH else f"{said[:half]} [...] {said[-half:]}"


def restated(answer: Answer, explanation: str) -> str:
    """A legal reply in the reply format, without whatever surrounded it."""
    return form_text.answer_text({form_text.EXPLANATION: shortened(explanation), **answer})
