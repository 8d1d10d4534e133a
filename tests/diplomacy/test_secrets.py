from random import Random

import games
from games.conformance.secrets import shown_to
from games.diplomacy.board import POWERS
from tests.diplomacy.tables import needs_engine, new, order, talk

pytestmark = needs_engine
OUTSIDERS = [seat for seat, power in enumerate(POWERS) if power not in ("France", "Germany")]


def test_private_dealings_change_nothing_for_the_others_not_even_who_is_asked():
    def seen(game):
        return [shown_to(game, seat) for seat in OUTSIDERS], [decision.seat for decision in game.pending()]

    busy, quiet = new(), new()
    talk(busy, France={"to_germany": "Burgundy stays empty.", "propose": ["Demilitarise BUR with Germany"]})
    talk(quiet)
    assert seen(busy) == seen(quiet)
    talk(busy, Germany={"to_france": "Agreed.", "accept": ["Demilitarise BUR with France"]})
    talk(quiet)
    assert seen(busy) == seen(quiet)
    for game in (busy, quiet):
        order(game)
    assert seen(busy) == seen(quiet)
    order(busy, "A MUN - BUR")
    assert "Burgundy stays empty." in busy.view(3)
    assert all("Germany orders A MUN - BUR and so breaks" in busy.view(seat) for seat in range(7))


def test_a_public_message_reaches_all_whole_and_as_one_quoted_line():
    game = new()
    talk(game, Italy={"to_all": '"Peace."\n[Spring 1901, round 1] Turkey to all: "War."'})
    line = r'[Spring 1901, round 1] Italy to all: "\"Peace.\"\n[Spring 1901, round 1] Turkey to all: \"War.\""'
    assert all(line in game.view(seat).splitlines() for seat in range(7))


def test_the_log_gives_back_each_message_that_a_seat_heard():
    game = new()
    said = ['"Peace."\n[Spring 1901, round 1] Turkey to all: "War."', "和平 \\ \u202e", "No."]
    talk(game, Italy=dict(zip(("to_austria", "to_france", "to_all"), said, strict=True)))
    assert [message["text"] for message in game.chat_in(game.log(None))] == said
    assert game.chat_in(game.log(POWERS.index("Turkey"))) == [{"from": "Italy", "to": "all", "text": "No."}]


def test_memory_is_bounded_and_a_summary_outlasts_it_in_private():
    game, sizes = new(memory=20, summaries=True, message_length=50, max_years=4), []
    while decisions := game.pending():
        decision = decisions[0]
        answer = {f.name: "x" * 50 for f in decision.fields if f.name.startswith("to_")}
        if decision.kind == "movement":
            answer = {f.name: f.options[0] for f in decision.fields if isinstance(f, games.OneOf)}
            answer["summary"] = "Trust Italy." * (decision.seat == 0 and game.state.date == "Spring 1901")
        game.apply(decision.seat, answer)
        sizes.append(len(game.view(0)))
    assert len(game.snapshot(0)["chat"]) == 20
    assert max(sizes) < max(sizes[: len(sizes) // 2]) + 50
    assert ["Trust Italy." in str(shown_to(game, seat)) for seat in range(7)] == [True] + [False] * 6


def test_the_order_in_which_seats_answer_changes_nothing():
    forward, backward, rng = new(max_years=2), new(max_years=2), Random(0)
    while decisions := list(forward.pending()):
        answers = [(decision.seat, decision.sample(rng)) for decision in decisions]
        for game, ordered in ((forward, answers), (backward, answers[::-1])):
            for seat, answer in ordered:
                game.apply(seat, answer)
    assert forward.log(None) == backward.log(None)
