import pytest

from agent_manager.calls import Reply
from agent_manager.parsing.reader import read_reply
from games import Decision, NoAnswer, OneOf, form_text


def test_a_legal_reply_takes_one_call_and_keeps_its_explanation(play):
    answer, (exchange,) = play(['{"explanation": "Calm.", "move": 3}'])
    assert (answer, exchange.explanation, exchange.fault) == ({"move": "Blue"}, "Calm.", None)


@pytest.mark.parametrize(
    ("bad", "fault", "words"),
    [
        ("Hard to say.", "unreadable", "could not be read"),
        ("", "unreadable", "empty"),
        ('{"move": 7}', "illegal", "from 1 to 3"),
        (Reply("", "cut_off"), "cut_off", "Be brief"),
        (Reply('{"move": 1} but then again', "cut_off"), "cut_off", "Be brief"),
        (Reply("", "refused"), "refused", "declined"),
    ],
)
def test_a_bad_reply_is_counted_and_asked_again_with_the_reason(play, bad, fault, words):
    answer, (first, second) = play([bad, "2"])
    assert (answer, first.fault, second.fault) == ({"move": "Green"}, fault, None)
    assert first.reason and words in second.request.messages[-1].text
    assert all(message.text.strip() for message in second.request.messages)
    assert second.request.system == first.request.system


def test_after_three_tries_the_legal_fields_are_handed_over(play):
    decision = Decision(0, "Pick.", [OneOf(["a", "b"], name="left"), OneOf(["c", "d"], name="right")])
    error, exchanges = play(['{"left": 1}', '{"left": 2, "right": 5}', Reply("", "cut_off")], decision)
    assert isinstance(error, NoAnswer) and error.partial == {"left": "b"}
    assert len({exchange.request.messages for exchange in exchanges}) == 3


@pytest.mark.parametrize(
    "bad",
    [
        Reply("<think>private</think>" + "no " * 9000, reasoning="private"),
        Reply("private, and the end tag never came", "cut_off"),
        '{"explanation": "<think>private</think>", "move": 9}',
    ],
    ids=["long", "cut off", "in a string"],
)
def test_what_is_quoted_back_is_short_and_free_of_reasoning(play, bad):
    _, (first, second) = play([bad, "1"])
    sent = "".join(message.text for message in second.request.messages)
    assert "private" not in sent and len(sent) < len(first.request.messages[0].text) + 2500


def test_review_criticises_proposes_and_chooses(play):
    answer, exchanges = play(["1", "<think>private</think>Too loud.", "3", "Blue"], review=True)
    assert answer == {"move": "Blue"}
    assert [exchange.purpose for exchange in exchanges] == ["move", "criticise", "propose", "choose"]
    assert [exchange.request.schema is None for exchange in exchanges] == [False, True, False, False]
    assert exchanges[-1].request.messages[3].text == "Too loud."


@pytest.mark.parametrize("rest", [[Reply("", "refused")], ["Weak.", *"999"], ["Weak.", "2", *"999"], ["Fine.", "1"]])
def test_a_review_that_finds_nothing_keeps_the_first_move(play, rest):
    answer, exchanges = play(["1", *rest], review=True)
    assert (answer, len(exchanges)) == ({"move": "Red"}, 1 + len(rest))


def test_the_prefix_is_stable_and_requests_repeat(play, game, seat):
    first = play(["1"])[1][0].request
    assert first == play(["1"])[1][0].request
    for _ in range(12):
        decision = game.pending()[0]
        game.apply(decision.seat, decision.sample(seat.rng))
    later = play(["1"], history=2)[1][0].request
    assert later.system == first.system and seat.rules() in first.system
    assert later.messages[0].text.startswith("\n".join(["Recent events, oldest first:", *seat.log(2)]))
    assert "Recent events" not in play(["1"], history=0)[1][0].request.messages[0].text


def test_hints_and_pictures_are_sent_only_on_request(play, seat):
    plain, rich = play(["1"])[1][0].request, play(["1"], hints=True, vision=True)[1][0].request
    assert seat.hints() in rich.system and seat.hints() not in plain.system
    assert rich.messages[0].png.startswith(b"\x89PNG") and plain.messages[0].png is None


def test_copying_the_example_reply_is_no_move(play):
    example = play(["1"])[1][0].request.messages[0].text.splitlines()[-1]
    assert isinstance(play([example] * 3)[0], NoAnswer)


def test_every_option_of_a_real_match_is_read_as_it_was_shown(game, seat):
    for _ in range(120):
        if not (decisions := game.pending()):
            break
        (field,) = decisions[0].fields
        for line in form_text.describe(decisions[0]).splitlines() if isinstance(field, OneOf) else ():
            number, _, shown = line.partition(". ")
            for reply in (number, line, shown.upper()) if number.isdigit() else ():
                assert read_reply(decisions[0], reply).answer == {"move": field.options[int(number) - 1]}
        game.apply(decisions[0].seat, decisions[0].sample(seat.rng))
