"""How an agent asks when the model's own turns go back to it: in a conversation, or around tool calls."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, replace

from agent_manager.agent.conversation import Conversation
from agent_manager.agent.options import AgentOptions
from agent_manager.agent.readings import record_reading
from agent_manager.agent.tools import MOVE, LookUp, Toolbox, answer_in, move_schema, move_text, usual_look_ups
from agent_manager.calls import Message, Model, Reply, Request, ToolCall
from agent_manager.parsing.reader import Reading
from agent_manager.parsing.reasoning import without_reasoning
from agent_manager.prompts import builder, dialogue
from games import Decision, NoAnswer, Seat
from games._common.text import encodable
from games.players import TRIES, WHOLE_LOG

STOPPED = {"cut_off": "The reply was cut off at the token limit.", "refused": "The model declined to answer."}


@dataclass
class _Exchanges:
    """A request that grows as it is answered."""

    request: Request
    remark: str = ""

    def add(self, *messages: Message) -> None:
        self.request = replace(self.request, messages=(*self.request.messages, *messages))

    def answer(self, calls: Sequence[ToolCall], results: Sequence[str]) -> None:
        self.add(*(Message("tool", text, call_id=call.id) for call, text in zip(calls, results, strict=True)))


class Dialogue:
    """One seat's. Nothing in it is shared, so no turn can reach another seat."""

    def __init__(self, options: AgentOptions) -> None:
        self._options = options
        self._toolbox = Toolbox(())
        self._equipped = False
        self._conversations: dict[str, Conversation] = defaultdict(lambda: Conversation(options.conversation_length))
        """By system prompt, which a custom agent may vary."""
        self._lines_sent = self._lines_offered = 0

    def equip(self, seat: Seat, look_ups: Callable[[Seat], Sequence[LookUp]]) -> None:
        """Once, so that the tools stay the same all match."""
        if not self._equipped and self._options.tools and self._options.look_ups:
            self._toolbox, self._equipped = Toolbox(look_ups(seat)), True

    def request(self, seat: Seat, decision: Decision, notes: str) -> Request:
        options = self._options
        if options.conversation:
            self._lines_offered = len(seat.log(WHOLE_LOG))
            most = seat.log_lines if options.history is None else options.history
            options = options.model_copy(update={"history": min(most, self._lines_offered - self._lines_sent)})
        request = builder.request_for(seat, decision, options, notes)
        look_ups = options.look_ups if len(self._toolbox.tools) > 1 else 0
        terms = dialogue.terms(conversation=options.conversation, look_ups=look_ups)
        return replace(request, system="\n\n".join(filter(None, [request.system, *terms])))

    def unanswered(self, seat: Seat, decision: Decision) -> Request:
        """What our own agent would send for `decision`, without any earlier turn. It is for estimates and trials."""
        self.equip(seat, usual_look_ups)
        request = self._with_tools(self.request(seat, decision, ""))
        self._lines_sent = self._lines_offered
        return replace(request, ongoing=self._options.conversation)

    def _with_tools(self, request: Request) -> Request:
        if not self._options.tools:
            return request
        schema = move_schema(request.schema) if request.schema and "properties" in request.schema else None
        return replace(request, tools=self._toolbox.tools, schema=schema)

    async def text(self, model: Model, request: Request, purpose: str) -> str:
        """Free text, within the conversation. The tools stay, since earlier turns and the cache depend on them."""
        async with self._joined(model, self._with_tools(replace(request, schema=None))) as so_far:
            so_far.add(turn := await self._free_turn(model, so_far.request, purpose))
            so_far.answer(turn.tool_calls, [dialogue.NOT_RUN] * len(turn.tool_calls))
            return _words(turn)

    async def until_legal(
        self, model: Model, request: Request, shape: str, purpose: str, read: Callable[[Reply], Reading]
    ) -> tuple[Reading, str]:
        """The accepted reading and its text. A reply with a look-up that ran is no try, and uses up at least one."""
        tries, look_ups, partial = 0, self._options.look_ups, None
        async with self._joined(model, self._with_tools(request)) as so_far:
            while True:
                exchange = await model.ask(so_far.request, purpose)
                reply = exchange.reply
                so_far.add(turn := self._turn(reply))
                calls = turn.tool_calls
                if calls and all(call.name != MOVE.name for call in calls):
                    results, left = await self._looked_up(calls, look_ups)
                    if left < look_ups:
                        so_far.answer(calls, results)
                        look_ups = left
                        continue
                    reading = Reading(fault="illegal", reason=results[0])
                else:
                    reading = self._reading(reply, read)
                record_reading(exchange, reading)
                if reading.answer is not None:
                    so_far.answer(
                        calls, [dialogue.ACCEPTED if c.name == MOVE.name else dialogue.NOT_RUN for c in calls]
                    )
                    return reading, answer_in(reply)
                partial = partial if reading.partial is None else reading.partial
                if (tries := tries + 1) == TRIES:
                    so_far.answer(calls, [f"{reading.reason} No tries are left."] * len(calls))
                    so_far.remark = dialogue.OUT_OF_TRIES
                    break
                word = dialogue.tool_complaint if self._options.tools else builder.complaint
                complaint = word(shape, reading.fault or "unreadable", reading.reason)
                if calls:
                    so_far.answer(calls, [complaint, *[dialogue.NOT_RUN] * (len(calls) - 1)])
                else:
                    so_far.add(Message("user", complaint))
        raise NoAnswer(reading.reason, partial or {})

    @contextlib.asynccontextmanager
    async def _joined(self, model: Model, request: Request) -> AsyncIterator[_Exchanges]:
        if not self._options.conversation:
            yield _Exchanges(request)
            return
        conversation = self._conversations[request.system]
        async with conversation.lock:
            so_far = _Exchanges(await conversation.joined_by(request, functools.partial(self._summary, model)))
            yield so_far
            conversation.messages, conversation.remark = so_far.request.messages, so_far.remark
            self._lines_sent = self._lines_offered

    async def _summary(self, model: Model, request: Request, purpose: str) -> str:
        turn = await self._free_turn(model, request, purpose)
        return "" if turn.tool_calls else _words(turn)

    async def _free_turn(self, model: Model, request: Request, purpose: str) -> Message:
        exchange = await model.ask(request, purpose)
        if (stop := exchange.reply.stop) != "complete":
            exchange.fault, exchange.reason = stop, STOPPED[stop]
        return self._turn(exchange.reply)

    def _turn(self, reply: Reply) -> Message:
        """Vendors refuse a turn that is empty or only reasoning, and one whose tool calls get no result."""
        said = encodable(without_reasoning(reply.text)).strip() if reply.stop == "complete" else ""
        calls = reply.tool_calls if reply.stop == "complete" else ()
        if not (said or calls) or (calls and not self._options.tools):
            return Message("assistant", said or dialogue.NOTHING_SAID)
        return Message("assistant", said, None, calls, reply.reasoning_state)

    def _reading(self, reply: Reply, read: Callable[[Reply], Reading]) -> Reading:
        if reply.stop != "complete" or not self._options.tools:
            return read(reply)
        moves = dict.fromkeys(move_text(call) for call in reply.tool_calls if call.name == MOVE.name)
        if not moves:
            return Reading(fault="unreadable", reason="It calls no tool.")
        first, *others = (read(replace(reply, text=text)) for text in moves)
        if any(other.answer != first.answer for other in others):
            return Reading(
                fault="ambiguous", reason="It calls `move` more than once. Give the whole answer in one call."
            )
        return first

    async def _looked_up(self, calls: Sequence[ToolCall], left: int) -> tuple[list[str], int]:
        """Each call's result, and how many look-ups are then left."""
        results = []
        for call in calls:
            if not left:
                results.append("No look-ups are left for this decision.")
                continue
            try:
                found = await self._toolbox.look_up(call)
            except ValueError as error:
                results.append(builder.shortened(str(error)))
            else:
                left -= 1
                results.append(f"{found}\n\nLook-ups left for this decision: {left}.")
        return results, left


def _words(turn: Message) -> str:
    return "" if turn.text == dialogue.NOTHING_SAID else turn.text
