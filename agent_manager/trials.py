"""One real form of each game, put to a model once, to find a refusal before a run does."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import games
from agent_manager.agent.dialogue import Dialogue
from agent_manager.agent.tools import MOVE, answer_in
from agent_manager.calls import DoubtfulSetupFault, ProviderFault, Reply, Request, SetupFault
from agent_manager.config import LLMConfig
from agent_manager.parsing.reader import read_reply
from agent_manager.providers import connect
from games import Decision, InputError, Seat

_STOPS = {"cut_off": "the reply was cut off, so raise `max_tokens`", "refused": "the model or its filter refused"}


@dataclass(frozen=True, slots=True)
class Trial:
    game: str
    reply: Reply | None
    problem: str

    @property
    def worked(self) -> bool:
        """An unreadable or illegal move is bad play, and no fault in the set-up."""
        return self.reply is not None and self.reply.stop == "complete"


async def try_each_game(config: LLMConfig) -> list[Trial]:
    """What the model in `config` made of each form. It stops at a fault that the other games would only repeat."""
    trials: list[Trial] = []
    async with contextlib.aclosing(connect(config)) as client:
        for game, decision, request in _first_forms(config):
            try:
                reply = await client.complete(request)
            except (SetupFault, ProviderFault) as fault:
                repeated = bool(trials) and trials[-1].problem == str(fault)
                trials.append(Trial(game, None, str(fault)))
                if repeated or not isinstance(fault, DoubtfulSetupFault | ProviderFault):
                    break
            else:
                trials.append(Trial(game, reply, _STOPS.get(reply.stop) or _flaw(decision, request, reply)))
    return trials


def _flaw(decision: Decision, request: Request, reply: Reply) -> str:
    if request.tools and not any(call.name == MOVE.name for call in reply.tool_calls):
        return "" if reply.tool_calls else "the reply calls no tool"
    fault = read_reply(decision, answer_in(reply)).fault
    return f"the reply is {fault}" if fault else ""


def _first_forms(config: LLMConfig) -> Iterator[tuple[str, Decision, Request]]:
    options = config.loaded(Path())
    for name in games.names():
        try:
            game = games.new(name, 0)
        except InputError:  # Its engine is not installed.
            continue
        with game:
            while (waiting := game.pending()) and (forced := waiting[0].only_answer()) is not None:
                game.apply(waiting[0].seat, forced)
            requests = [(form, Dialogue(options).unanswered(Seat(game, form.seat), form)) for form in waiting[:1]]
        yield from ((name, *asked) for asked in requests)
