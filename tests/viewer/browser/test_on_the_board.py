"""Moves made on the drawing itself. Each is checked against the saved match."""

import re
from collections import Counter
from random import Random

import pytest

import games
from games.civ.freeciv.grid import DIRECTIONS
from games.monopoly_deal.estate import Asset
from games.stratego.board import ARMIES, SYMBOLS
from tests.viewer.browser.hands import (
    OPEN_FORM,
    Keyboard,
    Pointer,
    centre,
    on_board,
    own_answers,
    resign_elsewhere,
    seated,
    start,
)
from tests.viewer.browsing import SHORT, beside, require_engine, served

expect = pytest.importorskip("playwright.sync_api").expect
either_hand = pytest.mark.parametrize("kind", [Pointer, Keyboard])


def slot(row, place):
    return re.compile(f"^Row {row}, place {place}:")


@either_hand
def test_stratego_is_set_up_and_played(octathlon, browse, tab, kind):
    with served(tab, "output") as address:
        hands = kind(page := browse(f"{address}#/play"))
        start(hands, "Stratego", Scene="placed")
        page.wait_for_selector(OPEN_FORM)
        hands.carry("Piece F, 1 left", slot(1, 10))
        hands.carry("Piece 10, 1 left", slot(4, 9))
        hands.parts("Piece 2, 8 left", slot(4, 10), slot(3, 10))
        hands.button("Confirm")
        expect(page.locator(".closing .warning")).to_have_text("Place 36 more pieces first.")
        hands.button("Place the rest at random")
        hands.carry(slot(4, 9), slot(4, 10))
        hands.confirm()
        page.wait_for_selector(OPEN_FORM)
        hands.parts("i4")
        assert page.locator(".target.next").count() == 3  # A Scout's run, up to the enemy's front row.
        hands.answered(lambda: hands.parts("i5"))
        hands.answered(lambda: hands.carry("j4", "j5"))
        hands.resign()
    setup, *moves = own_answers(octathlon)
    assert (setup["row1"][9], setup["row3"][9], *setup["row4"][8:]) == ("F", "2", "2", "10")
    army = {SYMBOLS[rank]: count for rank, count in ARMIES["classic"].items()}
    assert Counter(symbol for row in setup.values() for symbol in row) == army
    assert moves == [{"move": "i4-i5"}, {"move": "j4-j5"}]


class Raider:
    """France and Germany take the North Sea in the autumn. Everyone else holds."""

    PLAN = ("F BRE - ENG", "F KIE - HEL", "F ENG - NTH", "F HEL S F ENG - NTH")

    def decide(self, seat, decision):
        if decision.kind != "movement":
            return decision.defaults() or decision.sample(Random(0))
        return {f.name: next((o for o in self.PLAN if o in f.options), f.options[0]) for f in decision.fields}


@either_hand
def test_a_year_of_diplomacy_has_pacts_a_support_a_convoy_a_retreat_and_a_build(
    octathlon, browse, tab, monkeypatch, kind
):
    require_engine("diplomacy")
    monkeypatch.setitem(games.load("diplomacy").bots, "bot", Raider)
    with served(tab, "output", "--set", "press_rounds=1") as address:
        hands = kind(page := seated(browse, address, "diplomacy", position=1))

        def order(*orders):
            page.wait_for_selector(OPEN_FORM)
            for route, _, label in (given.partition(": ") for given in orders):
                hands.parts(*route.split())
                if label:
                    hands.button(label, ".popup")

        order("Italy: Alliance with Italy")
        hands.confirm()
        order("LON NTH", "EDI NWG")
        hands.button("Confirm")
        expect(page.locator(".closing .warning")).to_have_text("Still to choose: A LVP.")
        order("LVP YOR")
        assert page.locator(".chosen .arrow").count() == 3
        hands.confirm()
        hands.confirm()
        order("YOR NWY", "NTH YOR NWY", "NWG YOR NWY")
        hands.confirm()
        hands.answered(lambda: order("NTH BEL"))
        order("LON: F LON B")
        hands.confirm()
        expect(page.locator(".asked")).to_contain_text("Spring 1902")
        resign_elsewhere(page, address)
    talks, spring, _, autumn, retreat, build = own_answers(octathlon)
    assert list(talks["propose"]) == ["Alliance with Italy"]
    assert {*spring.values()} == {"F LON - NTH", "F EDI - NWG", "A LVP - YOR"}
    assert {*autumn.values()} == {"A YOR - NWY", "F NTH C A YOR - NWY", "F NWG S A YOR - NWY"}
    assert (retreat["move"], *build["move"]) == ("F NTH R BEL", "F LON B")
    beside(octathlon, "verify")


def test_a_card_is_played_from_the_hand_and_never_banked_by_surprise(octathlon, browse, tab, monkeypatch):
    deal = games.load("monopoly_deal")
    dealt = deal.__init__

    def arranged(game, seed, settings):
        dealt(game, seed, settings)
        game.state.hands[0] = ["Sly Deal", "Deal Breaker", "Cinder Lane", "Wild red/yellow"]
        game.state.estates[1].add(Asset("Poppy Parade", "red"))

    monkeypatch.setattr(deal, "__init__", arranged)
    with served(tab, "output") as address:
        hands = Pointer(page := seated(browse, address, "monopoly_deal"))
        page.wait_for_selector(OPEN_FORM)
        hands.parts("Bank Deal Breaker")
        expect(page.locator(".popup")).to_have_text("Bank Deal Breaker as $5M")
        page.keyboard.press("Escape")
        hands.answered(lambda: hands.parts("Lay Cinder Lane in brown"))
        hands.answered(
            lambda: (hands.parts("Lay Wild red/yellow"), hands.button("Lay Wild red/yellow in yellow", ".popup"))
        )
        hands.answered(lambda: hands.parts("Play Sly Deal", "Seat 1 taking Poppy Parade [red]"))
        resign_elsewhere(page, address)
    assert [answer["move"] for answer in own_answers(octathlon)] == [
        "Lay Cinder Lane in brown",
        "Lay Wild red/yellow in yellow",
        "Play Sly Deal on Seat 1 taking Poppy Parade [red]",
    ]


def test_a_player_is_chosen_at_the_table_and_an_option_shows_itself_there(octathlon, browse, tab):
    with served(tab, "output", "--set", "names=Ann,Anna,Bo,Cy,Di,Ed,Flo,Gus", "doctors=0", "villagers=5") as address:
        hands = Pointer(page := browse(f"{address}#/play"))
        start(hands, "Werewolf", You_play="Seer")
        option = page.locator(f"{OPEN_FORM} .option").first
        name, shown = option.inner_text(), page.locator(".board .pointed > circle")
        for point in (option.hover, option.focus):
            point()
            expect(shown).to_have_count(1)
            assert shown.get_attribute("cx") == on_board(page, name).locator("circle").get_attribute("cx")
            page.locator("h1").click()
            expect(shown).to_have_count(0)
        hands.answered(lambda: hands.parts(name))
        resign_elsewhere(page, address)
    assert own_answers(octathlon) == [{"move": name}]


def test_a_unit_of_a_stack_is_sent_to_the_next_tile_and_another_founds_a_city(octathlon, browse, tab):
    require_engine("civ")
    with served(tab, "output", "--set", *SHORT["civ"].split()) as address:
        hands = Pointer(page := seated(browse, address, "civ"))
        page.wait_for_selector(OPEN_FORM)
        (here,) = [tile.get_attribute("aria-label") for tile in page.locator(".target.open").all()]
        step = page.locator("fieldset", has_text="Explorer at").locator("option", has_text="move ").first
        order, unit = step.get_attribute("value"), step.locator("..").get_attribute("aria-label")
        way = DIRECTIONS[order.removeprefix("move ")]
        x, y = centre(tile := on_board(page, here))
        size = tile.locator("rect").evaluate("rect => rect.width.baseVal.value * rect.getScreenCTM().a")
        hands.parts(here)
        page.mouse.click(x + way[0] * size, y + way[1] * size)
        hands.press(page.locator(".popup").get_by_role("group", name=unit).get_by_role("button"))
        expect(page.locator(".chosen .arrow")).to_have_count(1)
        hands.parts(here)
        hands.press(page.locator(".popup button", has_text="found city").first)
        hands.confirm()
        resign_elsewhere(page, address)
    (answer,) = own_answers(octathlon)
    assert answer[unit.lower().replace(" ", "_")] == order and [*answer.values()].count("found city") == 1
