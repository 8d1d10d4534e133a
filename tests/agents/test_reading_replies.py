import json
from random import Random

import pytest

from agent_manager.parsing.reader import read_reply
from games import Decision, IllegalMove, OneOf, SeveralOf, Text


def form(*fields, **more):
    return Decision(0, "Choose.", fields, **more)


BUY = form(OneOf(["End turn", "Buy Copper", "Buy Silver", "Buy Throne Room"], notes={"Buy Silver": "$3, 40 left"}))
DISCARD = form(SeveralOf(["Copper", "Copper", "Estate", "Gold"], at_most=3))
PLAN = form(SeveralOf(["Jump", "Fireball", "Low Kick"], at_least=1, at_most=4, repeats=True, ordered=True))
PAY = form(
    SeveralOf(["Pay $4M", "Pay $1M", "Pay $1M", "Pay Hotel"], at_most=4, notes={"Pay Hotel": "$4M, banked"}), kind="pay"
)
BID = form(OneOf(["0", "1", "2", "3"]), kind="bid")
SPEECH = form(Text(max_length=200))
ORDERS = form(
    OneOf(["A PAR H", "A PAR - BUR"], name="A PAR", notation=True, default="A PAR H"),
    OneOf(["A MAR H", "A MAR S A PAR - BUR"], name="A MAR", notation=True, default="A MAR H"),
    Text(max_length=40, name="message", default=""),
)


def move(decision, reply):
    reading = read_reply(decision, reply)
    assert (reading.answer is None) == (reading.fault is not None) == bool(reading.reason)
    return None if reading.answer is None else reading.answer["move"]


SILVER = {
    "json": [
        '{"explanation": "More coins.", "move": 3}',
        'Sure!\n```json\n{"move": "3"}\n```\nIt gives 2 coins, and is better than Copper.',
        "\ufeff{'Move': 'buy silver', 'explanation': 'it's good',}",
        '{"explanation": "two\nlines, \\$3", "MOVE": [3]}',
        "{move: 3.0 // the best\n}",
        "{\u201cmove\u201d: \u201cSilver\u201d}",
        '{"answer": {"move": 3}}',
        '{"answer": {"move": 2}, "final_answer": {"move": 3}}',
        '{"action": "Buy a Silver."}',
        '{"move": "Buy Silver ($3, 40 left)"}',
        '{"move": 3, "alternative": {"move": 2}}',
        '{"explanation": "not {\\"move\\": 2}, nor ANSWER: 1", "move": 3}',
        '{"move": 3}\nCoins left:\n2',
        '{"move": 3}\nThat leaves {"coins": 0}.',
        '{"move": 3}\n**Move**: I went for money, since it compounds.',
    ],
    "decoration": ["ANSWER: **3**", "ANSWER: $3$", "**Answer:** `Buy Silver`", "so $\\boxed{3}$", "<answer>3</answer>"],
    "bare": [
        "3",
        "3.",
        "[3]",
        "Option 3",
        "#3",
        "SILVER",
        "3. Buy Silver",
        "3) Silver",
        "Buy Silver (3)",
        "```\n3\n```",
    ],
    "explained": [
        "Buy Silver - it pays for itself",
        "Buy Silver: more coins later",
        "**Buy Silver** because I can't Buy Throne Room",
        "3, because money matters",
        "Buy Silver\n\nIt is the best card at this price.",
        "Copper is weak, so I want money.\n\nBuy Silver",
        "Thinking it over, my move is 3.",
        "Answer:\n3",
        "Buy Silver\nIt gives more than Copper, so it is best.",
        "I can't tell so final answer: 3",
    ],
    "change of mind": [
        '{"move": 2} No, wait. {"move": 3}',
        '{"move": 2}\nFinal answer: 3',
        '{"move": 2}\nActually, I choose 3.',
        'ANSWER: 2\n{"move": 3}',
        '{"move": 2}\nActually no.\n3. Buy Silver',
        '{"move": 2}\nI will go with Silver instead.',
        '{"move": 2, oops\n{"move": 3}',
        "1. End turn\n2. Buy Copper\n3. Buy Silver\n\nANSWER: 3",
    ],
    "reasoning": [
        '<think>{"move": 2} is too slow</think> {"move": 3}',
        "<think>[2] is too risky</think> [3]",
        'Perhaps {"move": 2}.</think>3',
        'Draft: {"move": "Buy Cop</think>{"move": 3}',
        '{"move": 3}<think>or {"move": 2}',
        '{"explanation": "no <think> needed", "move": 3}',
        "[THINK]ANSWER: 2[/THINK]3",
    ],
}


@pytest.mark.parametrize("reply", [reply for replies in SILVER.values() for reply in replies])
def test_a_stated_answer_is_read(reply):
    assert move(BUY, reply) == "Buy Silver"


@pytest.mark.parametrize(
    "reply",
    [
        *("", "ANSWER: Don't know", "Don't buy Silver", '{"move": "not Silver"}', "~~Buy Silver~~", "Buy Silver?"),
        *("Buy", "2. Buy Silver", "3. Buy Gold", "Buy Silver (2)", "2 or 3", "2, 3", "Buy Silver, Buy Copper", "3.5"),
        *("Silver costs 3", "Buy Silver is a mistake", "Buy Silver - no, too slow", "3 coins are not enough", "Sil"),
        *('{"move": 0}', '{"move": -1}', '{"move": true}', '{"move": null}', '{"move": [2, 3]}', '{"move": 2, 3}'),
        "Buy Silver: decent, but Copper is free",
        "Buy Silver\nActually, the cheaper one.",
        "The worst option:\nBuy Copper",
        "Answer: 3\nWait, no. Something cheaper.",
        '{"move": 3} Scratch that.',
        '{"move": 3}\nBuy Gold',
        "Answer:\nBuy Silver\nBuy Copper",
        "I must not:\nBuy Silver",
        "1. End turn\n2. Buy Copper\n3. Buy Silver",
        "- Buy Copper\n- Buy Silver",
        'I could Buy Silver, but no. {"move": "Buy Gold"}',
        '{"move": 3} On reflection: {"move": 9}',
        '{"move": 3} On reflection: {"move": ',
        '{"move": 3} On reflection: {"mvoe": 2}',
        '{"move": 3} On reflection: {"card": "Copper"}',
        '{"move": 3}\nANSWER: Buy Gold',
        '{"move": 3}\nNo, my move is Buy Gold.',
        '{"move": 2} or {"move": 3}',
        'I will not play {"move": 3}',
        '{"explanation": "he said "use {\'move\': 3}" to me", "move": 2}',
        '<think>{"move": 3}',
        '<think><reasoning>a</reasoning>{"move": 3}',
        '{"move": 3}</think>',
    ],
)
def test_nothing_is_guessed(reply):
    assert move(BUY, reply) is None


@pytest.mark.parametrize("reply", ["2 or 3", '{"move": "2 and Buy Silver"}'])
def test_a_model_that_offers_two_options_is_told_so(reply):
    assert read_reply(BUY, reply).reason == "You name more than one option for 'move'. Give just one."


def test_illegal_and_unreadable_are_told_apart():
    assert read_reply(BUY, '{"move": 9}').fault == "illegal"
    assert read_reply(BUY, "Hard to say.").fault == "unreadable"
    assert "'Buy Copper', not 'Buy Silver'" in read_reply(BUY, "2. Buy Silver").reason


@pytest.mark.parametrize(
    ("options", "notation", "written", "expected"),
    [
        (["Bar/24 Pass", "13/7 8/7"], False, "Bar/24", "Bar/24 Pass"),
        (["Don't reveal Moat", "Wait"], False, "reveal Moat", None),
        (["Buy nothing", "Wait"], False, "Buy", None),
        (["Tax +10", "Wait"], False, "Tax -10", None),
        (["Rent (blue)", "Wait"], False, "Rent (red)", None),
        (["Play 6", "Play 9"], False, "6", None),
        (["$2", "$1"], False, "**2**", "$1"),
        (["4", "2", "0"], False, "**2**", "2"),
        (["4", "2", "0"], False, "1", None),
        (["a4-a5", "a4-b4"], True, "A4 \u2192 A5", "a4-a5"),
        (["a4-a5", "a4-b4"], True, "a4-a5 - scouting the left flank", "a4-a5"),
        (["a4-a5", "a4-b4"], True, "a5-a4", None),
        (["a4-a5", "a4-b4"], True, "A4 to B4", "a4-b4"),
        (["a4-a5", "a4-b4"], True, "a4 to a5 to scout the left flank", "a4-a5"),
        (["a4-a5", "a4-b4"], True, "a5 to a4", None),
        (["a4-a5", "a4-b4"], True, "a4 to a5 to a6", None),
        (["a4-a5", "a4-b4"], True, "a4 to a5 or b4", None),
        (["a4-a5", "a4-b4"], True, "not a4 to a5", None),
        (["F NTH S A EDI", "F NTH S A EDI - YOR"], True, "F NTH S A EDI to YOR", "F NTH S A EDI - YOR"),
        (["F NTH S A EDI", "F NTH S A EDI - YOR"], True, "F NTH S A EDI to NWY", None),
        (["Bank $3M", "End turn"], False, "$3M", "Bank $3M"),
        (["Bank $3M", "Bank Sly Deal as $3M"], False, "$3M", None),
        (["Bank Sly Deal as $3M", "End turn"], False, "$3M", None),
        (["Refuse $3M", "End turn"], False, "$3M", None),
        (["F NTH S A EDI - NWY", "F NTH H"], True, "F NTH S A EDI", None),
        (["F NTH S A EDI", "F NTH H"], True, "F NTH S A EDI - NWY", None),
        (["F NTH S A EDI", "F NTH H"], True, "F NTH S A EDI - NWY (to help it along)", None),
        (["F NTH S A EDI", "F NTH S A EDI - YOR"], True, "F NTH S A EDI to Yorkshire for safety", None),
        (["Rent for red", "Rent for red doubled"], False, "Rent for red (with Double the Rent)", None),
        (["Rent for red", "Rent for red doubled"], False, "Rent for red, because it pays", "Rent for red"),
        (["A MAR S A PAR - BUR", "A MAR H"], True, "A PAR - BUR", None),
        (["A LON - NWY", "A LON H"], True, "A LON - NWY (via convoy)", None),
    ],
)
def test_spellings(options, notation, written, expected):
    assert move(form(OneOf(options, notation=notation)), json.dumps({"move": written})) == expected


@pytest.mark.parametrize(
    ("decision", "reply", "expected"),
    [
        (DISCARD, '{"move": [1, "copper", "3"]}', ("Copper", "Copper", "Estate")),
        (DISCARD, '{"move": "Estate and Gold"}', ("Estate", "Gold")),
        (DISCARD, '{"move": []}', ()),
        (DISCARD, "ANSWER: none", ()),
        (DISCARD, "[3, 4]", ("Estate", "Gold")),
        (DISCARD, '["Estate", "Gold"]', ("Estate", "Gold")),
        (DISCARD, '{"move": ["Estate", "Estate"]}', None),
        (DISCARD, '{"move": ["2 Copper"]}', None),
        (DISCARD, '{"move": ["Copper (x2)"]}', None),
        (DISCARD, "I keep:\n- Gold", None),
        (DISCARD, "...", None),
        (DISCARD, "Answer:\nEstate\nGold", ("Estate", "Gold")),
        (DISCARD, '{"move": [3]}\nActually:\n[4]', ("Gold",)),
        (PAY, '["$4M"]', ("Pay $4M",)),
        (PAY, '{"move": ["$1M", "1m", "Hotel"]}', ("Pay $1M", "Pay $1M", "Pay Hotel")),
        (PAY, '{"move": ["Pay Hotel ($4M)"]}', ("Pay Hotel",)),
        (PAY, '{"move": ["$2M"]}', None),
        (PAY, '{"move": ["$4M", "$4M"]}', None),
        (PLAN, "My plan:\n- Fireball: keep him away\n- **Jump**\n- Fireball", ("Fireball", "Jump", "Fireball")),
        (PLAN, "1. Low Kick\n2. Jump", ("Low Kick", "Jump")),
        (PLAN, "1. Jump\n2. Fireball\n3. Low Kick", None),
        (PLAN, "- Jump\n- Teleport", None),
        (PLAN, "- Jump\nOr rather:\n- Teleport", None),
    ],
)
def test_several_choices(decision, reply, expected):
    assert move(decision, reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('"Trust me." I look around. "Vote Ann."', '"Trust me." I look around. "Vote Ann."'),
        (json.dumps({"move": 'Ann wrote {"move": "x"}.\nANSWER: no'}), 'Ann wrote {"move": "x"}.\nANSWER: no'),
        ("<think>I am the wolf</think>I farm.", "I farm."),
        ('{"move": "I farm. <think>I am the wolf</think>Truly."}', "I farm. Truly."),
        ('{"move": "I farm.<think>I am the wolf"}', "I farm."),
        ('{"move": "I am the wolf<\\/think>I farm."}', "I farm."),
        ('{"move": "\\ud83d\\ude00 \\ud83d"}', "\U0001f600 ?"),
        ("Explanation: I am the wolf.\nI farm.", None),
        ('{"secret": "I am the wolf", "speech": "I farm."}', None),
        ('{"explanation": "I am the wolf", "move": "I "farm"."}', None),
    ],
)
def test_speech_is_delivered_whole_and_reasoning_never(reply, expected):
    assert move(SPEECH, reply) == expected


@pytest.mark.parametrize(
    ("decision", "reply", "expected"),
    [
        (BID, '{"explanation": "Urgent.", "bid": 3}', "3"),
        (BID, '{"move": 1} On reflection: {"Bid": 3}', "3"),
        (BID, '{"bid": 3, "move": 1}', "1"),
        (BID, '{"bid": 7}', None),
        (BID, '{"round": 3}', None),
        (PAY, '{"pay": ["$4M", "Hotel"]}', ("Pay $4M", "Pay Hotel")),
        (PAY, '{"pay": 4}', None),
        (PAY, '{"pay": ["Hotel", 1]}', None),
        (PAY, '{"pay": "Hotel and 1"}', None),
        (PAY, '{"keep": ["Hotel"]}', None),
    ],
)
def test_a_label_is_read_under_the_name_of_the_decision(decision, reply, expected):
    assert move(decision, reply) == expected


@pytest.mark.parametrize(
    ("key", "reason"),
    [
        ("messages", "There is no field 'messages': drop it, or use one of 'to_france', 'to_all'."),
        ("France", "There is no field 'France'. Did you mean 'to_france'?"),
    ],
)
def test_a_stray_key_is_named_once(key, reason):
    press = form(*(Text(max_length=40, name=name, default="") for name in ("to_italy", "to_france", "to_all")))
    reading = read_reply(press, json.dumps({"to_italy": "Hello.", key: "Let us be friends."}))
    assert (reading.reason, reading.partial) == (reason, {"to_italy": "Hello."})


def test_fields_left_out_take_their_defaults():
    reading = read_reply(ORDERS, '{"explanation": "East.", "orders": {"a_par": 2}, "confidence": "high"}')
    assert reading.answer == {"A PAR": "A PAR - BUR", "A MAR": "A MAR H", "message": ""}
    assert reading.explanation == "East."


@pytest.mark.parametrize(
    "reply",
    ['{"A PARIS": 2}', '{"A PAR": 2, "text": "Peace?"}', '{"orders": ["A PAR - BUR"]}', '{"A PAR": 2} {"A MAR": 2}'],
)
def test_a_default_does_not_hide_a_misplaced_field(reply):
    assert read_reply(ORDERS, reply).answer is None


def test_each_bad_field_is_named_and_the_good_ones_kept():
    reading = read_reply(ORDERS, json.dumps({"A PAR": 2, "A MAR": "A PAR - BUR", "message": "x" * 41}))
    assert reading.partial == {"A PAR": "A PAR - BUR"}
    assert "'A MAR'" in reading.reason and "limit is 40" in reading.reason


def test_the_forms_own_check_is_reported():
    def refuse(answer):
        raise IllegalMove("That does not cover the debt.")

    reading = read_reply(form(*DISCARD.fields, check=refuse), "[1]")
    assert (reading.fault, reading.reason, reading.partial) == ("illegal", "That does not cover the debt.", {})


@pytest.mark.parametrize("reply", ["3" + " " * 1_000_000, '{"move": ' + "[" * 99, '{"move": 3}' * 201], ids=len)
def test_limits_are_stated(reply):
    assert " than " in read_reply(BUY, reply).reason


def test_a_model_that_repeats_one_digit_to_its_limit_is_read():
    assert move(BUY, '{"move": 3}\n' + "1" * 200_000) == "Buy Silver"


def test_noise_gives_a_legal_answer_or_a_reason():
    rng = Random(2)
    bits = [*"{}[]\"':,\n\\-*3(", "move", '{"move":', "<think>", "</think>", "Silver", "ANSWER: ", "1. ", " ", "\u00b2"]
    for _ in range(3000):
        decision = rng.choice([BUY, DISCARD, SPEECH, ORDERS])
        reading = read_reply(decision, "".join(rng.choices(bits, k=rng.randint(1, 12))))
        assert reading.reason if reading.answer is None else decision.checked(reading.answer) == reading.answer
