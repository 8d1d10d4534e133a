import asyncio

import pytest

import games
from agent_manager.agent.llm_agent import make_agent
from agent_manager.agent.options import AgentOptions
from agent_manager.calls import Exchange, Reply


class ScriptedModel:
    """A test double that gives the listed replies in turn."""

    def __init__(self, replies):
        self.replies = iter(replies)
        self.exchanges = []

    async def ask(self, request, purpose="move"):
        reply = next(self.replies)
        self.exchanges.append(Exchange(purpose, request, Reply(reply) if isinstance(reply, str) else reply))
        return self.exchanges[-1]


@pytest.fixture
def game():
    return games.new("dominion", seed=1)


@pytest.fixture
def seat(game):
    return games.Seat(game, game.pending()[0].seat)


@pytest.fixture
def play(seat):
    """Runs one decision, and returns the answer (or the `NoAnswer`) with the exchanges."""

    def run(replies, decision=None, **options):
        decision = decision or games.Decision(seat.index, "Pick.", [games.OneOf(["Red", "Green", "Blue"])])
        model = ScriptedModel(replies)
        try:
            return asyncio.run(make_agent(model, AgentOptions.read(options)).decide(seat, decision)), model.exchanges
        except games.NoAnswer as error:
            return error, model.exchanges

    return run
