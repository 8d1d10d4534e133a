import asyncio
import json

import pytest

import games
from agent_manager import AgentOptions, LLMAgent, Reply, ToolCall
from agent_manager.config import LLMConfig
from tests.agents.conftest import ScriptedModel

PICK = games.Decision(0, "Pick.", [games.OneOf(["Red", "Green", "Blue"])])


def calling(*calls):
    made = (ToolCall(f"id{n}", name, a if isinstance(a, str) else json.dumps(a)) for n, (name, a) in enumerate(calls))
    return Reply("", tool_calls=tuple(made))


def move(value):
    return "move", {"explanation": "Why.", "answer": {"move": value}}


def results(exchange):
    return [message.text for message in exchange.request.messages if message.role == "tool"]


@pytest.mark.parametrize(
    "calls",
    [
        [move(2)],
        [move("Green"), move(2)],
        [("rules", {}), move(2)],
        [("move", {"explanation": "Why.", "answer": '{"move": 2}'})],
        [("move", {"explanation": "Why.", "answer": 2})],
        [("move", {"explanation": "Why.", "move": 2})],
    ],
)
def test_a_move_is_read_from_its_call(play, calls):
    answer, [exchange] = play([calling(*calls)], tools=True)
    assert (answer, exchange.explanation, exchange.fault) == ({"move": "Green"}, "Why.", None)
    assert "JSON" not in exchange.request.messages[0].text


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Reply('{"move": 1}'), "unreadable"),
        (calling(("move", '{"answer": {"move": ')), "unreadable"),
        (calling(("move", "[" * 5000)), "unreadable"),
        (calling(move(9)), "illegal"),
        (calling(move(1), move(3)), "ambiguous"),
        (calling(("peek", {})), "illegal"),
        (calling(("log", {"lines": 10**9})), "illegal"),
        (calling(("log", {"lines": 1, "seat": 1})), "illegal"),
        (calling(("explain", "Copper")), "illegal"),
        (Reply("", "cut_off", tool_calls=calling(move(1)).tool_calls), "cut_off"),
    ],
)
def test_a_bad_call_is_the_players_fault_and_gets_its_reason(play, reply, fault):
    answer, (first, second) = play([reply, calling(move(2))], tools=True)
    assert (answer, first.fault) == ({"move": "Green"}, fault)
    assert fault == "cut_off" or first.reason in second.request.messages[2].text


def test_look_ups_show_what_the_seat_knows(game, seat, play):
    for _ in range(12):
        game.apply(game.pending()[0].seat, game.pending()[0].sample(seat.rng))
    asked = [("rules", {}), ("explain", {"name": "village"}), ("log", {"lines": 2, "skip": 1})]
    _, (first, second) = play([calling(*asked), calling(move(1))], tools=True)
    expected = [seat.rules(), seat.explain("Village"), "\n".join(seat.log(3)[:2])]
    assert [text.rpartition("\n\n")[0] for text in results(second)] == expected
    assert all(expected) and first.fault is None and "up to 3 look-ups" in first.request.system


def test_a_model_that_only_looks_up_is_stopped(play):
    failure, exchanges = play([calling(("rules", {}), ("rules", {}))] * 99, tools=True)
    assert isinstance(failure, games.NoAnswer)
    assert [exchange.fault for exchange in exchanges] == [None, None, "illegal", "illegal", "illegal"]
    assert sum("Look-ups left" in text for text in results(exchanges[-1])) == 3
    _, [exchange] = play([calling(move(1))], tools=True, look_ups=0)
    assert [tool.name for tool in exchange.request.tools] == ["move"] and "look-up" not in exchange.request.system


def test_notes_and_review_work_through_the_tool(seat):
    first = calling(("move", {"answer": {"move": 1, "notes_to_self": "Stay red."}}))
    model = ScriptedModel([first, "Too loud.", calling(move(2)), calling(move(2))])
    agent = LLMAgent(model, AgentOptions(tools=True, notes=True, review=True))
    assert asyncio.run(agent.decide(seat, PICK)) == {"move": "Green"}
    assert [bool(exchange.request.tools) for exchange in model.exchanges] == [True, False, True, True]
    assert "Stay red." in agent.request(seat, PICK).messages[0].text


def test_a_custom_agent_adds_tools(seat):
    class Counting(LLMAgent):
        def look_ups(self, seat):
            async def share(part: int, whole: int = 10) -> dict:
                """A part of a whole."""
                if not whole:
                    raise ValueError("Nothing has no parts.")
                return {"share": part / whole}

            return [*super().look_ups(seat), share]

    model = ScriptedModel([calling(("share", {"part": 5}), ("share", {"part": 1, "whole": 0})), calling(move(1))])
    asyncio.run(Counting(model, AgentOptions(tools=True)).decide(seat, PICK))
    tool = model.exchanges[0].request.tools[-1]
    assert (tool.name, tool.description, tool.parameters["required"]) == ("share", "A part of a whole.", ["part"])
    assert [text.splitlines()[0] for text in results(model.exchanges[1])] == ['{"share": 0.5}', "Nothing has no parts."]


def takes_a_seat(seat: games.Seat): ...


@pytest.mark.parametrize("function", [lambda: 1, move, takes_a_seat, "rules"])
def test_a_function_that_cannot_be_a_tool_is_refused_before_any_call(seat, function):
    agent = type("Bad", (LLMAgent,), {"look_ups": lambda self, seat: [function]})
    with pytest.raises(games.InputError, match="look_ups: "):
        asyncio.run(agent(ScriptedModel([]), AgentOptions(tools=True)).decide(seat, PICK))


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"look_ups": 5}, "look_ups"),
        ({"conversation_length": 20_000}, "conversation_length"),
        ({"conversation": True, "conversation_length": 5}, "conversation_length"),
        ({"conversation": True, "advisor": True}, "advisor"),
        ({"tools": True, "extra_body": {"tools": []}}, "extra_body"),
    ],
)
def test_options_that_do_not_fit_are_refused(keys, named):
    with pytest.raises(games.InputError, match=f"^{named}: "):
        LLMConfig.read({"model_name": "gpt-6-luna", **keys})
