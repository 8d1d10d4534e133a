"""A test double for a model, so that a whole study can be tried with no key and no server."""

from typing import cast

from agent_manager.agent.llm_agent import LLMAgent
from agent_manager.agent.options import AgentOptions
from agent_manager.calls import Model, Reply, Request
from agent_manager.prompts.builder import restated
from games import Answer, Decision, Move, NoAnswer, Player, Seat, registry
from games.players import scripted_player


class StandIn(LLMAgent):
    """Is sent the real prompt, and replies as a model would, with the move of the scripted player `plays_like`."""

    def __init__(self, model: Model, options: AgentOptions, plays_like: str) -> None:
        super().__init__(model, options)
        self._plays_like = plays_like
        self._script: Player | None = None

    async def decide(self, seat: Seat, decision: Decision) -> Answer:
        self._script = self._script or scripted_player(registry.load(seat.game_name), self._plays_like)
        move = decision.checked(cast(Move, self._script.decide(seat, decision)))

        async def send(request: Request) -> Reply:
            return Reply(restated(move, f"I am a stand-in, and {self._plays_like} chose this."), model="stand-in")

        exchange = await self.model.ask_through(send, self.request(seat, decision))
        reading = self.read(decision, exchange.reply.text)
        exchange.fault, exchange.reason, exchange.explanation = reading.fault, reading.reason, reading.explanation
        if reading.answer is None:
            raise NoAnswer(reading.reason)
        return reading.answer
