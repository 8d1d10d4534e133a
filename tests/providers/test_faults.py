import gzip
import json
import socket
from random import Random

import pytest

from agent_manager.calls import DoubtfulSetupFault, Message, ProviderFault, Reply, Request, SetupFault
from utils import loopback
from utils.loopback import Raw, Say, error
from utils.loopback.wire import BODIES

APIS = ["openai", "openai-responses", "anthropic"]
KEY = "made-up-key-0123456789"
WITH_SCHEMA = Request("", (Message("user", "Go."),), {"type": "object", "properties": {}})

# Each with whether the provider may have charged for it.
PASSING = [
    (loopback.SERVER_ERROR, False),
    (loopback.OVERLOADED, False),
    (loopback.rate_limit(), False),
    (Raw(429, [{"error": {"code": 429, "message": "You exceeded your current quota; see billing."}}]), False),
    (Raw(402, {"error": {"message": "Too much is reserved."}}, {"Retry-After": "1"}), False),
    (Raw(504, "<html>Gateway</html>"), True),
    (loopback.RESET, True),
    (loopback.ERROR_IN_200, True),
    (loopback.HTML, True),
    (loopback.NO_CHOICES, True),
    (Raw(200, {"choices": []}), True),
    (Raw(200, {"choices": [{"finish_reason": "stop", "message": {"role": "assistant"}}]}), True),
    (Raw(200, {"choices": [{"finish_reason": "error", "message": {"content": "1"}}]}), True),
    (Raw(200, '{"choices": [{"mess'), True),
    (Raw(200, ""), True),
    (Raw(200, "[" * 100_000), True),
    (Raw(500, "[" * 100_000), None),
    (Raw(200, gzip.compress(b"{}"), {"Content-Encoding": "gzip"}), True),
]
LASTING = [
    (loopback.BAD_KEY, "key was refused"),
    (Raw(400, [{"error": {"code": 400, "message": "API key not valid."}}]), "key was refused"),
    (loopback.QUOTA, "out of credit"),
    (error(402, "Pay up."), "out of credit"),
    (error(200, "Pay up.", code=402), "out of credit"),
    (error(400, "Your credit balance is too low."), "out of credit"),
    (error(429, "Stop.", details={"error_code": "enforced_spend_limit_reached"}), "out of credit"),
    (error(404, "Never heard of it."), "no such model"),
    (error(400, "Shorten it.", code="context_length_exceeded"), "too long"),
    (error(400, "prompt is too long: 9 > 8"), "too long"),
    (error(400, "Too big.", "exceed_context_size_error"), "too long"),
    (error(500, "image input is not supported"), "no images"),
    (error(403, "No."), "denied"),
    (error(400, "Odd."), "request was refused"),
]


def refusing(parameter, refusal):
    return lambda request: refusal if parameter in request.body else "1"


@pytest.mark.parametrize("provider", APIS)
def test_passing_faults_are_the_providers_and_cost_one_attempt(ask, server, provider):
    *faults, reply = ask(provider, answer=lambda r: [*PASSING, ("1",)][r.number][0], times=len(PASSING) + 1)
    for fault, (_, billed) in zip(faults, PASSING, strict=True):
        assert isinstance(fault, ProviderFault)
        assert billed is None or fault.maybe_billed == billed, fault
    assert reply.text == "1"
    assert len(server.requests) == len(PASSING) + 1


@pytest.mark.parametrize("provider", APIS)
def test_lasting_faults_name_their_cause(ask, provider):
    faults = ask(provider, answer=lambda request: LASTING[request.number][0], times=len(LASTING))
    for fault, (_, cause) in zip(faults, LASTING, strict=True):
        assert isinstance(fault, SetupFault)
        assert cause in str(fault)


@pytest.mark.parametrize(
    ("header", "seconds"), [("7", 7), ("Wed, 21 Oct 2015 07:28:00 GMT", 0), ("soon", None), ("inf", None)]
)
def test_retry_after(ask, header, seconds):
    [fault] = ask(answer=Raw(429, {}, {"Retry-After": header}), times=1)
    assert (fault.rate_limited, fault.retry_after) == (True, seconds)


@pytest.mark.parametrize("provider", APIS)
def test_a_hang_ends_at_the_timeout(ask, provider):
    [fault] = ask(provider, answer=loopback.HANG, timeout=0.05, times=1)
    assert "timeout" in str(fault)
    assert fault.maybe_billed


@pytest.mark.parametrize("provider", APIS)
def test_a_server_that_is_down_has_billed_nothing(ask, provider):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        [fault] = ask(provider, api_url=f"http://127.0.0.1:{held.getsockname()[1]}/v1", times=1)
    assert "cannot reach" in str(fault)
    assert not fault.maybe_billed


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize("status", [200, 500])
def test_a_huge_body_is_refused(ask, provider, status):
    with pytest.raises(ProviderFault, match="8 MiB" if status == 200 else None):
        ask(provider, answer=Raw(status, b" " * 9 * 2**20))


@pytest.mark.parametrize("provider", APIS)
def test_an_echoed_key_is_scrubbed_and_messages_stay_short(ask, provider):
    answers = [Say(KEY, reasoning=KEY, model=KEY), Raw(200, f"<p>{KEY}</p>"), error(401, f"\x1b[2J{KEY}")]
    answers += [error(500, "x" * pad + KEY * 1000) for pad in (0, 385)]
    for outcome in ask(provider, answer=lambda request: answers[request.number], times=len(answers)):
        assert "[key]" in str(outcome)
        assert KEY[:8] not in str(outcome)
        assert "\x1b" not in str(outcome)
        assert len(str(outcome)) < 700


def test_a_placeholder_key_does_not_rewrite_replies(ask):
    assert ask(api_key="1", answer='{"move": 1}').text == '{"move": 1}'


@pytest.mark.parametrize("provider", APIS)
@pytest.mark.parametrize("name", ["temperature", "top_p"])
def test_refused_sampling_is_dropped_remembered_and_recorded(ask, server, provider, name):
    answer = refusing(name, error(400, f"`{name}` cannot be used while thinking."))
    replies = ask(provider, answer=answer, temperature=0.5, top_p=0.5, reasoning_effort="low", times=2)
    assert [reply.dropped for reply in replies] == [(name,), (name,)]
    assert [name in request.body for request in server.requests] == [True, False, False]


def test_a_parameter_is_kept_if_dropping_it_did_not_help(ask, server):
    _, reply = ask(answer=lambda r: error(400, "Bad temperature?") if r.number < 2 else "1", temperature=1, times=2)
    assert reply.dropped == ()
    assert server.requests[-1].body["temperature"] == 1


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Unsupported value.", param="reasoning_effort"),
        Raw(422, {"detail": [{"loc": ["body", "reasoning_effort"], "msg": "Extra", "input": {"temperature": 1}}]}),
    ],
)
def test_a_refused_effort_stops_the_player(ask, server, refusal):
    with pytest.raises(SetupFault, match="`reasoning_effort: high` was refused"):
        ask(answer=refusing("reasoning_effort", refusal), reasoning_effort="high", temperature=1)
    assert len(server.requests) == 1


def test_a_refused_schema_is_dropped_only_under_auto(ask):
    answer = refusing("response_format", error(400, "This response_format type is unavailable."))
    assert ask(answer=answer, request=WITH_SCHEMA).dropped == ("structured_output",)
    with pytest.raises(SetupFault, match="schema was refused"):
        ask(answer=answer, request=WITH_SCHEMA, structured_output=True)


def test_an_unnamed_refusal_costs_only_the_parameter_at_fault(ask):
    refusal = error(404, "No endpoints found that can handle the requested parameters.")
    settings = {"request": WITH_SCHEMA, "temperature": 1, "top_p": 1, "reasoning_effort": "low"}
    assert ask("openrouter", answer=refusing("temperature", refusal), **settings).dropped == ("temperature",)
    with pytest.raises(SetupFault, match="reasoning_effort"):
        ask("openrouter", answer=refusing("reasoning", refusal), **settings)


@pytest.mark.parametrize("provider", APIS)
def test_no_mangled_body_raises_anything_else(ask, provider):
    rng = Random(1)

    def mangled(node):
        if rng.random() < 0.12:
            return rng.choice([None, [], {}, "x", -1, 1e308, 10**400, float("nan"), True, [None], {"type": []}])
        if isinstance(node, dict):
            return {key: mangled(value) for key, value in node.items()}
        return [mangled(item) for item in node] if isinstance(node, list) else node

    def answer(request):
        if request.number % 3 == 0:
            return Raw(rng.choice([200, 400, 429]), json.dumps(mangled(loopback.QUOTA.body)))
        return Raw(200, json.dumps(mangled(BODIES[request.path](request, Say("1", reasoning="r"), 5, 5))))

    outcomes = ask(provider, answer=answer, times=200, price={"input": 1, "output": 1})
    assert {type(outcome) for outcome in outcomes} - {DoubtfulSetupFault} == {Reply, ProviderFault, SetupFault}
