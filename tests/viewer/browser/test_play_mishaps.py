"""What a person is told, and what is kept, when a match in the browser does not go smoothly."""

import asyncio
import contextlib
import re
import threading
from urllib.parse import urlsplit

import pytest

from tests import toy_games
from tests.viewer.browser.hands import OPEN_FORM, Pointer, centre, own_answers, resign_elsewhere, seated, start
from tests.viewer.browsing import Client, beside, served
from utils.loopback import HANG, SERVER_ERROR, Loopback, Say, play

expect = pytest.importorskip("playwright.sync_api").expect
TOYS = ("tricks", "tug", "race")


@pytest.fixture(scope="module")
def tab(tab):
    """One with a clock that a test can stop or wind on, so that the machine's speed does not matter."""
    page = tab.context.browser.new_page(reduced_motion="reduce")
    page.set_default_timeout(60_000)
    page.clock.install()
    yield page
    page.close()


@contextlib.contextmanager
def stopped_clock(page):
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 15)
    try:
        yield
    finally:
        page.clock.resume()


def play_a_card(hands):
    hands.answered(lambda: hands.press(hands.page.locator(".option").first))


def leave(hands):
    hands.button("Leave the match")
    hands.page.wait_for_selector(".lobby:not([inert])")


def test_a_hanging_model_is_reported_and_leaving_cancels_its_call(octathlon, browse, tab):
    asked = threading.Event()
    with Loopback(lambda _: asked.set() or HANG) as server:
        octathlon.model("slow", server)
        with served(tab, "output", "--players", "slow") as address:
            hands = Pointer(page := seated(browse, address, "tricks", opponent="slow"))
            play_a_card(hands)
            assert asked.wait(60)
            page.clock.fast_forward(11_000)
            expect(page.locator(".waiting")).to_contain_text(re.compile(r"Nothing has happened for \d+ seconds. slow"))
            leave(hands)
            start(hands, "Tricks", Against="bot")  # It would be refused while the other held the folder.
            play_a_card(hands)
    assert len(server.requests) == 1


def test_a_failing_model_is_reported_at_once_and_its_match_is_resumed(octathlon, browse, tab):
    seen = threading.Event()

    async def fail(request):
        if request.number > 0:
            await asyncio.to_thread(seen.wait, 60)
        return SERVER_ERROR

    with Loopback(fail) as server:
        octathlon.model("broken", server, max_retries=1)
        with served(tab, "output", "--players", "broken") as address:
            hands = Pointer(page := seated(browse, address, "tricks", opponent="broken"))
            play_a_card(hands)
            page.get_by_text(re.compile("A call to broken failed.*Something broke")).wait_for()
            seen.set()
            expect(page.locator(".ending")).to_contain_text("broken: the provider kept failing")
            server.respond = play
            hands.button("Resume")
            expect(page.locator(f"{OPEN_FORM} .option")).to_have_count(3)


def test_a_dead_server_is_reported_and_a_typed_message_outlasts_it(octathlon, browse, tab):
    (octathlon.folder / "output").mkdir()
    with octathlon.start("view --port 0") as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            hands = Pointer(page := browse(f"{address}#/play", "net::ERR_"))
            start(hands, "Tug of War")
            page.wait_for_selector(OPEN_FORM)
            page.get_by_label("Say").fill("On three!")
            hands.button("2")
        finally:
            process.kill()
    expect(page.locator(".notice").first).to_contain_text("The server does not answer")
    hands.button("Confirm")
    expect(page.locator(".closing")).to_contain_text("The server does not answer")
    with served(tab, "output", port=urlsplit(address).port) as again:
        page.wait_for_selector(".lobby:not([inert])")
        hands.button("Resume")
        expect(page.get_by_label("Say")).to_have_value("On three!")
        hands.confirm()
        resign_elsewhere(page, again)
    assert own_answers(octathlon) == [{"pull": "2", "say": "On three!"}]


@pytest.mark.parametrize(("game", "control"), [("tricks", ".option >> nth=0"), ("dominion", ".target.open >> nth=0")])
def test_a_double_click_answers_one_decision(octathlon, browse, tab, game, control):
    with served(tab, "output") as address:
        page = seated(browse, address, game)
        first = page.wait_for_selector(OPEN_FORM)
        with stopped_clock(page):
            page.mouse.click(*(spot := centre(page.locator(control))))
            first.wait_for_element_state("hidden")
            page.wait_for_selector("form.move")
            assert centre(page.locator(control)) == pytest.approx(spot, abs=8)
            page.clock.run_for(250)
            page.mouse.click(*spot)
        page.wait_for_selector(OPEN_FORM)
        resign_elsewhere(page, address)
    assert len(own_answers(octathlon)) == 1


def test_the_lobby_resumes_and_resigns_unfinished_matches(octathlon, browse, tab):
    with served(tab, "output") as address:
        hands = Pointer(page := browse(f"{address}#/play"))
        start(hands, "Tricks")
        play_a_card(hands)
        leave(hands)
        expect(page.locator(".lobby form")).to_contain_text("These choices take up your unfinished match.")
        hands.select(page.get_by_label("Against"), "random")
        expect(page.locator(".lobby form")).to_contain_text("This starts a new match. Your unfinished one is kept.")
        expect(page.locator(".unfinished li")).to_contain_text(["Tricks against bot"])
        hands.button("Resume")
        expect(page.locator(f"{OPEN_FORM} .option")).to_have_count(3)
        leave(hands)
        hands.button("Resign")
        hands.button("Resign", "dialog:not(:has([inert]))")
        expect(page.locator(".ending:not([inert])")).to_contain_text("You resigned")
        hands.button("New match")
        page.wait_for_selector(".lobby")
        assert page.locator(".unfinished").count() == 0
    (match,) = octathlon.matches()
    assert (match.summary.forfeited, match.summary.seats[0].outcome) == (0, "loss")
    beside(octathlon, "verify")


def test_new_match_in_a_stale_tab_joins_the_match_of_another(octathlon, browse, tab):
    with served(tab, "output") as address:
        hands, other = Pointer(page := seated(browse, address, "tricks")), Client(address)
        hands.resign()
        other("/play/start", game="tug")
        session = other("/play/state")["session"]
        hands.button("New match")
        expect(page.locator(".asked")).to_have_text("Pull.")
        assert other("/play/state")["session"] == session


def test_the_cap_is_quoted_whole_and_its_advice_works(octathlon, browse, tab):
    with Loopback(lambda request: Say(play(request), input_tokens=1, output_tokens=1000)) as server:
        octathlon.model("dear", server, price={"input": 0, "output": 250}, max_tokens=1000)
        with served(tab, "output", "--players", "dear", "--budget-usd", 0.9) as address:
            hands = Pointer(page := browse(f"{address}#/play"))
            start(hands, "Tricks", Against="dear", You_play="seat 0")
            for _ in range(3):
                play_a_card(hands)
            hands.button("New match", ".ending:not([inert])")
            start(hands, "Tricks")
            expect(page.locator(".ending")).to_contain_text("have cost $0.75 of this server's budget of $0.90")
            expect(page.locator(".ending button")).to_have_text(["New match"])
        with served(tab, "output", "--players", "dear", "--budget-usd", 2) as address:
            browse(f"{address}#/play").wait_for_selector(".lobby:not([inert])")
            hands.button("Resume")
            play_a_card(hands)
            expect(page.locator(f"{OPEN_FORM} .option")).to_have_count(3)


def test_all_that_happened_since_the_last_move_is_there_beside_the_form(octathlon, browse, tab, monkeypatch):
    apply = toy_games.Tricks._apply

    def at_length(game, seat, answer):
        apply(game, seat, answer)
        for number in range(150):
            game._tell(range(game.seats), f"Remark {number} of seat {seat}.")

    monkeypatch.setattr(toy_games.Tricks, "_apply", at_length)
    with served(tab, "output") as address:
        hands = Pointer(page := seated(browse, address, "tricks"))
        play_a_card(hands)
        page.wait_for_selector(OPEN_FORM)
        expect(page.locator(".news h4")).to_have_text("Since your last move · 302 lines")
        expect(lines := page.locator(".news p")).to_have_count(302)
        expect(lines.last).to_be_in_viewport()
        expect(page.locator(".option").last).to_be_in_viewport()


def test_settings_have_help_and_refusals_use_the_pages_words(octathlon, browse, tab):
    with served(tab, "output") as address:
        offered = [game for game in Client(address)("/play/games")["games"] if game["name"] not in TOYS]
        assert len(offered) > 8 and all(field["help"] for game in offered for field in game["settings"])
        hands = Pointer(page := browse(f"{address}#/play"))
        hands.button("Diplomacy", ".lobby:not([inert])")
        stop = page.get_by_label("Stop after years")
        expect(stop).to_have_accessible_description(re.compile("An earlier end"))
        stop.fill("11")
        stop.blur()
        expect(page.locator("form .warning")).to_contain_text("“Stop after years” is past “Max years” (10)")
        start(hands, "Race")
        hands.button("Confirm", OPEN_FORM)
        expect(page.locator(".closing .warning")).to_have_text("This decision needs 1 to 3 of the options, not 0.")


def test_starcrafts_log_says_what_came_of_each_order(octathlon, browse, tab):
    with served(tab, "output") as address:
        hands = Pointer(page := seated(browse, address, "starcraft2"))
        for order in ("TRAIN PROBE", "RESEARCH PROTOSSGROUNDWEAPONSLEVEL2"):
            hands.button(order, OPEN_FORM)
        hands.confirm()
        expect(page.locator(".log li")).to_contain_text(["TRAIN PROBE: done", "LEVEL2: FAILED, needs"])
        reason = page.locator(".log li").last.inner_text().partition("FAILED, ")[2]
        assert reason in " ".join(page.locator(".board text").all_text_contents())
