"""The player that asks a language model."""

import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from agent_manager.agent import advisor, custom
from agent_manager.agent.dialogue import STOPPED, Dialogue
from agent_manager.agent.options import AgentOptions
from agent_manager.agent.readings import record_reading
from agent_manager.agent.tools import usual_look_ups
from agent_manager.calls import Model, ReadEarlier, Reply, Request
from agent_manager.parsing.reader import Reading, read_notes, read_reply
from agent_manager.parsing.reasoning import without_reasoning
from agent_manager.prompts import builder, notes
from games import Answer, Decision, NoAnswer, Player, Seat, form_text
from games.players import TRIES

_REFUSED_EARLIER = Reading(fault="unreadable", reason="The release that first read it asked again.")


def make_agent(model: Model, options: AgentOptions) -> Player:
    """The player for one seat of one match, calling `model`: the user's class if `options` name one."""
    options = options.loaded(Path())
    if options.agent is None:
        return LLMAgent(model, options)
    player: Player = custom.load(options.agent)(model, options, **(options.agent_args or {}))
    return player


class LLMAgent:
    """Override `request` to change what is asked, `read` for another reply format, or `decide` for another method."""

    _notes = ""
    _part_with_notes = ""
    """An advisor's parts are answered at once, so one of them alone writes the notes."""
    __dialogue: Dialogue | None = None

    def __init__(self, model: Model, options: AgentOptions) -> None:
        """An agent that calls `model`, and prompts it as `options` say."""
        self.model = model
        self.options = options.loaded(Path())
        if options.conversation or options.tools:
            self.__dialogue = Dialogue(self.options)

    async def decide(self, seat: Seat, decision: Decision) -> Answer:
        """A legal answer to `decision`, from what `seat` knows. Raises `NoAnswer` if the model gives none."""
        if self.__dialogue:  # A subclass's `request` may not call ours.
            self.__dialogue.equip(seat, self.look_ups)
        request = self.request(seat, decision)
        if self.options.advisor and len(parts := advisor.parts_of(decision, self.options.advisor)) > 1:
            self._part_with_notes = advisor.purpose_of(parts[0])
            answer, explanation = await advisor.advised(self, seat, decision, request, parts), ""
        else:
            answer, explanation = await self._until_legal(request, decision, "move")
        return await self._reviewed(request, decision, answer, explanation) if self.options.review else answer

    def request(self, seat: Seat, decision: Decision) -> Request:
        """The first request for `decision`, built from what `seat` knows."""
        if self.__dialogue:
            self.__dialogue.equip(seat, self.look_ups)
            return self.__dialogue.request(seat, decision, self._notes)
        return builder.request_for(seat, decision, self.options, self._notes)

    def look_ups(self, seat: Seat) -> list[Callable[..., object]]:
        """The functions that the model in `seat` may call before it moves, under `tools`. It is asked once a match.

        The model is told each one's name, docstring and type hints. It gets the result, or the text of a `ValueError`.
        """
        return usual_look_ups(seat)

    def read(self, decision: Decision, text: str) -> Reading:
        """The answer to `decision` in the `text` of a reply, or why there is none."""
        return read_reply(decision, text)

    async def ask_until_legal(self, request: Request, decision: Decision, purpose: str = "move") -> Answer:
        """Send `request`, and ask again with the reason until the reply is a legal answer to `decision`.

        `purpose` labels the calls in the trajectory. Raises `NoAnswer` after the last try.
        """
        answer, _ = await self._until_legal(request, decision, purpose)
        return answer

    async def ask_for_text(self, request: Request, purpose: str) -> str:
        """Send `request` once for free text, such as a plan. `purpose` labels the call in the trajectory.

        The text is empty if the reply was cut off or refused.
        """
        if self.__dialogue and self.options.conversation:
            return await self.__dialogue.text(self.model, request, purpose)
        exchange = await self.model.ask(replace(request, schema=None), purpose)
        if (stop := exchange.reply.stop) != "complete":
            exchange.fault, exchange.reason = stop, STOPPED[stop]
        return _quotable(exchange.reply).strip()

    async def _until_legal(self, request: Request, decision: Decision, purpose: str) -> tuple[Answer, str]:
        partial: Answer = {}
        shape = builder.reply_shape(decision, with_notes=self.options.notes, by_tool=self.options.tools)
        if self.__dialogue:
            read = functools.partial(self._reading, decision)
            reading, text = await self.__dialogue.until_legal(self.model, request, shape, purpose, read)
            return self.__accepted(decision, purpose, reading, text)
        for _ in range(TRIES):
            exchange = await self.model.ask(request, purpose)
            reply = exchange.reply
            reading = self._reading(decision, reply)
            record_reading(exchange, reading)
            if reading.answer is not None:
                return self.__accepted(decision, purpose, reading, reply.text)
            if reading.partial is not None:
                partial = reading.partial
            request = builder.again(request, shape, _quotable(reply), reading.fault or "unreadable", reading.reason)
        raise NoAnswer(reading.reason, partial)

    def __accepted(self, decision: Decision, purpose: str, reading: Reading, text: str) -> tuple[Answer, str]:
        if self.options.notes and (purpose == self._part_with_notes or not purpose.startswith(advisor.PART)):
            self._notes = notes.bounded(read_notes(text, notes.field_name(decision))) or self._notes
        return reading.answer or {}, reading.explanation

    def _reading(self, decision: Decision, reply: Reply) -> Reading:
        if reply.stop != "complete":
            return Reading(fault=reply.stop, reason=STOPPED[reply.stop])
        if not isinstance(reply, ReadEarlier):
            return self.read(decision, reply.text)
        reading = self.read(decision, reply.read_as or reply.text)
        return reading if reply.read_as or reading.fault else _REFUSED_EARLIER

    async def _reviewed(self, request: Request, decision: Decision, first: Answer, explanation: str) -> Answer:
        shape = builder.reply_shape(decision, with_notes=self.options.notes, by_tool=self.options.tools)
        first_notes = self._notes
        request = builder.continued(request, builder.restated(first, explanation), builder.CRITICISE)
        if not (criticism := await self.ask_for_text(request, "criticise")):
            return first
        try:
            request = builder.continued(request, builder.shortened(criticism), f"{builder.PROPOSE}\n{shape}")
            second, explanation = await self._until_legal(request, decision, "propose")
            self._notes = first_notes  # A proposal is not played, so its notes are not kept.
            if second == first:
                return first
            choice = builder.CHOOSE.format(first=form_text.answer_text(first), second=form_text.answer_text(second))
            request = builder.continued(request, builder.restated(second, explanation), f"{choice}\n{shape}")
            return await self.ask_until_legal(request, decision, "choose")
        except NoAnswer:
            return first


def _quotable(reply: Reply) -> str:
    """What may be sent back. A reply that was cut off may be reasoning whose end tag never came."""
    return without_reasoning(reply.text) if reply.stop == "complete" else ""
