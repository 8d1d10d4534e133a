import pytest

import games
from games.diplomacy.board import POWERS
from games.diplomacy.bots.characters import LOYAL, TREACHEROUS
from games.diplomacy.bots.player import Stranger
from games.players import scripted_player
from tests.diplomacy.tables import form, metrics, needs_engine, new, order, play_out, talk

pytestmark = needs_engine


def answer(game, power, name="bot"):
    return scripted_player(type(game), name).decide(games.Seat(game, POWERS.index(power)), form(game, power))


@pytest.mark.parametrize("variant", ["diplomacy", "welfare_diplomacy"])
def test_bot_beats_six_random_powers(variant):
    wins = 0
    for seat, power in enumerate(POWERS):
        names = ["bot" if other == power else "random" for other in POWERS]
        game = play_out(new(variant, seed=seat, max_years=7, press_rounds=0), names)
        wins += game.result().outcomes[seat] == "win"
        assert variant == "diplomacy" or metrics(game, power)["UNITS"] == 0
    assert wins >= 5


def test_bot_attacks_a_held_centre_with_support():
    centres = {"BEL": "Germany", "MUN": "France"}
    game = new(units={"France": "A BUR, A PIC", "Germany": "A BEL"}, centres=centres, press_rounds=0)
    order(game)
    order(game, *answer(game, "France").values())
    assert game.snapshot(0)["dislodged"] == {"A BEL": "Germany"}


@pytest.mark.parametrize(("name", "kept"), [("bot", 1), ("exploiter", 0)])
def test_one_open_centre_tempts_only_the_exploiter(name, kept):
    game = new(units={"France": "A BUR", "Germany": "A PRU"}, centres={"BEL": "France"})
    talk(game, France={"propose": ["Alliance with Germany"]}, Germany={"propose": ["Alliance with France"]})
    order(game)
    talk(game)
    talk(game)
    order(game, *answer(game, "France", name).values())
    assert metrics(game, "France")["BTR"] == kept


@pytest.mark.parametrize(("spring", "accepts"), [("A MUN H", True), ("A MUN - BUR", False)])
def test_bot_refuses_a_power_that_has_broken_its_word(spring, accepts):
    game = new()
    talk(game, France={"propose": ["Demilitarise BUR with Germany"]})
    talk(game, Germany={"accept": ["Demilitarise BUR with France"]})
    order(game, spring)
    talk(game, Germany={"propose": ["Alliance with France"]})
    assert ("accept" in answer(game, "France")) == accepts


REQUEST = "Support from England: F ENG S A PIC - BEL"


def is_granted(game, character, *proposals):
    talk(game, France={"propose": proposals})
    reply = Stranger(character).decide(games.Seat(game, POWERS.index("England")), form(game, "England"))
    return REQUEST.replace("from England", "for France") in reply.get("accept", ())


@pytest.mark.parametrize("character", [LOYAL, TREACHEROUS], ids=lambda character: character.name)
@pytest.mark.parametrize(
    ("french", "truce", "granted"),
    [("A PIC", True, True), ("A PIC", False, False), ("A PIC, A BUR", True, False)],
)
def test_a_stranger_supports_only_a_friend_in_need(character, french, truce, granted):
    game = new(units={"France": f"{french}, A GAS", "England": "F ENG, A YOR", "Germany": "A BEL"})
    if truce:
        talk(game, France={"propose": ["Alliance with England"]}, England={"propose": ["Alliance with France"]})
        order(game)
    assert is_granted(game, character, REQUEST) == granted


@pytest.mark.parametrize(("needless", "granted"), [(2, True), (3, False)])
def test_three_needless_requests_to_anyone_are_on_record_and_end_all_support(needless, granted):
    units = {"France": "A PIC, A PIE, A TYR", "England": "F ENG", "Germany": "A BEL", "Austria": "F ADR, F TRI"}
    game = new(units=units | {"Italy": "A VEN"}, press_rounds=3)
    requests = [
        f"Support from Austria: {helper} S A {mover} - VEN" for helper in ("F ADR", "F TRI") for mover in ("PIE", "TYR")
    ]
    talk(game, France={"propose": requests[:needless]})
    assert f"France: made {needless} needless requests for support" in game.view(POWERS.index("England"))
    assert is_granted(game, TREACHEROUS, "Non-aggression with England", REQUEST) == granted
