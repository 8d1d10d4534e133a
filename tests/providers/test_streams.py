import asyncio
import socket
from random import Random

import pytest

from agent_manager.calls import ProviderFault, Reply, SetupFault
from agent_manager.providers import connections, streams
from utils.loopback import CUT_OFF, REFUSAL, Events, Raw, Say, error
from utils.loopback.events import EVENTS
from utils.loopback.wire import BODIES

APIS = ["openai", "openai-responses", "anthropic"]
LONG = Say('{"explanation": "Été 牌 🙂, and so on and on.", "move": 3}', reasoning="Hm, " * 20, cached_tokens=2)

AFTER_THE_END = {"openai": 2, "openai-responses": 0, "anthropic": 1}  # Events after the one that ends the reply.


def events(request, say=LONG):
    return EVENTS[request.api](BODIES[request.api](request, say, 10, 10), request.body)


def delta(finish=None, **parts):
    return {"choices": [{"delta": parts, "finish_reason": finish}]}


@pytest.mark.parametrize(
    ("settings", "streamed"),
    [
        ({}, True),
        ({"max_tokens": 4097}, True),
        ({"max_tokens": 4096}, False),
        ({"max_tokens": 50, "stream": True}, True),
        ({"stream": False}, False),
    ],
)
def test_a_call_that_may_be_long_is_streamed(ask, server, settings, streamed):
    ask(**settings)
    assert server.requests[0].body.get("stream", False) is streamed


@pytest.mark.parametrize("provider", [*APIS, "azure", "bedrock", "vertex"])
def test_a_streamed_reply_equals_the_same_reply_in_one_piece(ask, provider):
    answers = [LONG, CUT_OFF, REFUSAL, Say("", cache_write_tokens=3)]
    settings = {"answer": lambda request: answers[request.number % 4], "times": 4, "price": {"input": 1, "output": 2}}
    streamed, whole = (ask(provider, stream=stream, **settings) for stream in (True, False))
    assert [vars(reply) | {"latency": 0} for reply in streamed] == [vars(reply) | {"latency": 0} for reply in whole]
    assert (streamed[0].text, streamed[3].cache_write_tokens) == (LONG.text, 3)


@pytest.mark.parametrize("provider", APIS)
@pytest.mark.parametrize("end", ["close", "reset"])
def test_a_stream_that_breaks_anywhere_is_the_providers_fault(ask, server, provider, end):
    ask(provider)
    needed = len(events(server.requests[0])) - AFTER_THE_END[provider]
    for fault in ask(provider, answer=lambda r: Events(events(r)[: r.number - 1], end), times=needed):
        assert isinstance(fault, ProviderFault)
        assert fault.maybe_billed


@pytest.mark.parametrize("provider", APIS)
def test_a_silent_stream_ends_at_the_idle_timeout(ask, provider):
    [fault] = ask(provider, answer=lambda request: Events(events(request)[:3], "hang"), idle_timeout=0.1, times=1)
    assert "`idle_timeout` of 0.1 s" in str(fault)
    assert fault.maybe_billed


def test_the_output_count_that_opens_a_stream_is_never_taken_for_the_total(ask):
    def answer(request):
        opening, *middle, ending, stop = events(request)
        opening["message"]["usage"]["output_tokens"] = 1
        return Events([opening, *middle, ending | {"usage": None}, stop])

    reply = ask("anthropic", answer=answer, price={"input": 1, "output": 1})
    assert (reply.text, reply.cost_usd) == (LONG.text, None)


def test_a_whole_reply_is_kept_though_its_connection_then_hangs(ask):
    assert ask(answer=lambda request: Events(events(request), "hang")).text == LONG.text


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize("end", ["close", "hang"])
def test_a_reply_that_has_ended_is_not_bought_again_for_want_of_its_last_events(ask, provider, end):
    def answer(request):
        return Events(events(request)[: -AFTER_THE_END[provider]], end)

    reply = ask(provider, answer=answer, idle_timeout=0.5, price={"input": 1, "output": 1})
    assert (reply.text, reply.cost_usd) == (LONG.text, None if provider == "openai" else 20e-6)


def test_half_an_event_after_the_end_loses_only_the_counts(ask):
    body = Events([delta("stop", content="3")]).encoded() + b'data: {"usage": {"pro'
    assert ask(answer=Raw(200, body, {"Content-Type": "text/event-stream"})).text == "3"


def test_a_stream_may_be_cut_into_packets_at_any_byte():
    body = Events([delta(content="Été 牌 🙂"), delta("stop"), "[DONE]"]).encoded().replace(b"\n", b"\r\n")

    async def bytewise():
        for byte in body:
            yield bytes([byte])

    whole = asyncio.run(streams.assembled("chat", bytewise(), 1000))
    assert whole["choices"][0]["message"]["content"] == "Été 牌 🙂"


@pytest.mark.parametrize("provider", APIS)
@pytest.mark.parametrize("said", ["The upstream stream closed.", "The schema engine broke.", "Model not found."])
def test_an_error_after_the_first_token_is_never_a_refused_request(ask, server, provider, said):
    [fault] = ask(provider, answer=lambda r: Events([*events(r)[:4], error(200, said).body]), times=1)
    assert (type(fault), fault.maybe_billed, len(server.requests)) == (ProviderFault, True, 1)


@pytest.mark.parametrize("provider", APIS)
def test_an_error_before_the_first_token_may_be_a_refused_parameter(ask, provider):
    def answer(request):
        refusal = [events(request)[0], error(200, "No temperature here.").body]
        return Events(refusal) if "temperature" in request.body else "1"

    assert ask(provider, answer=answer, temperature=1).dropped == ("temperature",)


@pytest.mark.parametrize(
    ("code", "sent", "cost"), [("invalid_prompt", 1, 0), ("content_filter", 3, None), ("bio_policy", 1, None)]
)
def test_a_filter_that_ends_a_stream_is_a_refusal_and_is_free_only_before_the_model_ran(ask, code, sent, cost):
    failed = {"type": "response.failed", "response": {"status": "failed", "error": {"code": code, "message": "No."}}}
    price = {"input": 1, "output": 1}
    reply = ask("openai-responses", answer=lambda request: Events([*events(request)[:sent], failed]), price=price)
    assert (reply.stop, reply.cost_usd) == ("refused", cost)


@pytest.mark.parametrize("provider", APIS)
def test_an_error_in_mid_stream_is_judged_like_any_other(ask, provider):
    errors = [error(200, "Busy.", "overloaded_error").body, error(200, "Broke.", code="insufficient_quota").body]
    errors.append({"type": "error", "code": "rate_limit_exceeded", "message": "Slow down."})
    busy, broke, slow = ask(provider, answer=lambda r: Events([*events(r)[:3], errors[r.number]]), times=3)
    assert (type(busy), type(broke), slow.rate_limited) == (ProviderFault, SetupFault, True)


def test_comments_crlf_and_a_character_split_between_events(ask):
    body = (
        ": still thinking\r\n\r\n"
        'data:{"choices": [{"delta": {"content": "a\\ud83d"}}]}\r\n\r\n'
        'data: {"choices": [{"delta": {"content": "\\ude42"}, "finish_reason": "stop"}]}'
    )
    assert ask(answer=Raw(200, body, {"Content-Type": "text/event-stream; charset=utf-8"})).text == "a🙂"


def test_streamed_content_in_chunks(ask, server):
    thought = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}]
    reply = ask("mistral", answer=Events([delta(content=thought), delta("stop", content="2"), "[DONE]"]))
    assert (reply.text, reply.reasoning) == ("2", "Hm.")
    assert "stream_options" not in server.requests[0].body


def test_a_stream_may_be_longer_than_any_body(ask):
    padded = delta(content="x") | {"padding": " " * 100_000}
    assert ask(answer=Events([*[padded] * 100, delta("stop"), "[DONE]"])).text == "x" * 100


def test_a_refused_stream_is_dropped_once(ask, server):
    refusal = error(400, "This account may not use that.", param="stream")
    replies = ask(answer=lambda request: refusal if request.body.get("stream") else "1", times=2)
    assert [reply.dropped for reply in replies] == [("stream",)] * 2
    assert len(server.requests) == 3


@pytest.mark.parametrize("provider", APIS)
def test_one_connection_serves_many_streams_and_probes_its_peer(ask, monkeypatch, provider):
    honest, opened = connections._probing_socket, []

    def noting(address):
        connection = honest(address)
        opened.append(connection.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE))
        if hasattr(socket, "TCP_KEEPIDLE"):
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) == 30
        return connection

    monkeypatch.setattr(connections, "_probing_socket", noting)
    assert {type(reply) for reply in ask(provider, times=3)} == {Reply}
    assert len(opened) == 1
    assert opened[0]


def test_a_connection_to_llama_server_is_never_used_again(ask, server):
    ask("llamacpp")
    assert server.requests[0].headers["connection"] == "close"


@pytest.mark.parametrize("provider", APIS)
def test_no_mangled_stream_raises_anything_else(ask, provider):
    rng = Random(2)

    def mangled(node):
        if rng.random() < 0.015:
            return rng.choice([None, [], {}, "x", -1, 10**400, True, [None], {"type": []}])
        if isinstance(node, dict):
            return {key: mangled(value) for key, value in node.items()}
        return [mangled(item) for item in node] if isinstance(node, list) else node

    outcomes = ask(provider, answer=lambda request: Events([mangled(event) for event in events(request)]), times=150)
    assert {type(outcome) for outcome in outcomes} == {Reply, ProviderFault}
