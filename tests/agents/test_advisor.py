import asyncio
import json

import pytest

from agent_manager.agent.llm_agent import make_agent
from agent_manager.agent.options import AgentOptions
from agent_manager.calls import Exchange, Reply
from games import Decision, IllegalMove, InputError, NoAnswer, OneOf

FIELDS = [OneOf(["a", "b"], name=name) for name in ("north", "south", "east")]
FORM = Decision(0, "Pick.", [*FIELDS, OneOf(["only"], name="west")])


def test_advice_reaches_a_call_for_each_field_that_has_a_choice(play):
    replies = ["<think>private</think>Go south.", '{"north": 1}', '{"south": 2}', '{"east": 1}']
    answer, exchanges = play(replies, FORM, advisor=True)
    assert answer == {"north": "a", "south": "b", "east": "a", "west": "only"}
    assert [exchange.purpose for exchange in exchanges] == ["advice", "part:north", "part:south", "part:east"]
    assert exchanges[0].request.schema is None
    for exchange, field in zip(exchanges[1:], FIELDS, strict=True):
        text = exchange.request.messages[-1].text
        assert "Go south." in text and "private" not in text
        assert list(exchange.request.schema["properties"]) == ["explanation", field.name]


def test_a_number_groups_the_fields_and_a_form_that_fits_one_call_gets_no_advice(play):
    _, exchanges = play(["Hm.", '{"north": 1, "south": 1}', '{"east": 2}'], FORM, advisor=2)
    assert [exchange.purpose for exchange in exchanges] == ["advice", "part:north", "part:east"]
    _, exchanges = play(['{"north": 1, "south": 1, "east": 1, "west": 1}'], FORM, advisor=3)
    assert [exchange.purpose for exchange in exchanges] == ["move"]


def test_a_part_that_runs_out_of_tries_keeps_the_others(play):
    error, _ = play(["Hm.", '{"north": 2}', "?", "?", "?", '{"east": 2}'], FORM, advisor=True)
    assert isinstance(error, NoAnswer) and error.partial == {"north": "b", "east": "b", "west": "only"}


def test_parts_that_clash_are_reconciled_in_one_call(play):
    def differ(answer):
        if answer["north"] == answer["south"]:
            raise IllegalMove("They must differ.")

    form = Decision(0, "Pick.", FIELDS[:2], check=differ)
    answer, exchanges = play(["Hm.", '{"north": 1}', '{"south": 1}', '{"north": 1, "south": 2}'], form, advisor=True)
    assert answer == {"north": "a", "south": "b"}
    assert exchanges[-1].purpose == "reconcile" and "They must differ." in exchanges[-1].request.messages[-1].text


def test_parts_are_in_flight_together_and_outlast_one_that_breaks(seat):
    finished = []

    class Model:
        together = asyncio.Barrier(3)

        async def ask(self, request, purpose="move"):
            if purpose != "advice":
                await self.together.wait()
                if purpose == "part:north":
                    raise ConnectionError
                await asyncio.sleep(0.01)
                finished.append(purpose)
            return Exchange(purpose, request, Reply(json.dumps({purpose.removeprefix("part:"): 1})))

    with pytest.raises(ConnectionError):
        asyncio.run(asyncio.wait_for(make_agent(Model(), AgentOptions(advisor=True)).decide(seat, FORM), 30))
    assert sorted(finished) == ["part:east", "part:south"]


def test_true_and_one_are_the_same_entrant():
    def identity(value):
        return json.dumps(AgentOptions.read({"advisor": value}).agent_identity())

    assert identity(True) == identity(1) != identity(2)
    assert identity(False) == json.dumps(AgentOptions().agent_identity())
    with pytest.raises(InputError, match="advisor"):
        identity(-1)
