"""The log, the chat and the decision beside a board."""

import json
import re

import pytest

from agent_eval.grading.saved import read_grades
from agent_eval.records.files import trajectory_paths
from tests.viewer.browser.hands import Pointer, seated
from tests.viewer.browsing import at_step, beside, report, require_engine, served
from utils.loopback import SERVER_ERROR, Loopback, Say, play

expect = pytest.importorskip("playwright.sync_api").expect


def expect_newest_line_in_sight(page):
    lines = page.locator(".pane li")
    expect(lines.last).to_be_in_viewport(ratio=0.9)
    expect(lines.first).not_to_be_in_viewport()


def test_the_chat_and_the_log_hold_everything_and_scroll_to_the_newest_line(octathlon, browse, tab):
    def chatter(request):
        fields = set(re.findall(r"\bto_[a-z]+\b", request.prompt))
        return json.dumps({field: f"Word {request.number} {field}" for field in fields}) if fields else play(request)

    require_engine("diplomacy")
    with Loopback(chatter) as server:
        octathlon.model("talker", server)
        beside(octathlon, "play diplomacy --players talker --set max_years=1 press_rounds=3 memory=20")
    (match,) = octathlon.matches()
    said = [(step.seat, to, text) for step in match.steps for to, text in step.answer.items() if to.startswith("to_")]
    assert len(said) == 7 * 7 * 6
    heard = [text for seat, to, text in said if seat == 0 or to in ("to_austria", "to_all")]
    with served(tab, "output") as address:
        for view, messages in (("0", heard), ("", [text for *_, text in said])):
            page = browse(f"{address}#/match/{match.summary.match_id}?view={view}&step=999")
            page.get_by_role("tab", name="Chat").click()
            expect(page.locator(".chat p")).to_have_count(len(messages))
            assert sorted(page.locator(".chat p").all_text_contents()) == sorted(messages)
            page.locator(".pane").scroll_into_view_if_needed()
            expect_newest_line_in_sight(page)
        page.get_by_role("tab", name="Log").click()
        assert page.locator(".log li").all_text_contents() == [line for frame in match.frames for line in frame.events]
        page.locator(".pane").scroll_into_view_if_needed()
        expect_newest_line_in_sight(page)
        page.locator(".pane").evaluate("pane => new Promise(done => ((pane.onscroll = done), pane.scrollTo(0, 0)))")
        page.keyboard.press("ArrowLeft")
        at_step(page, len(match.frames) - 2)
        expect(page.locator(".log li").first).to_be_in_viewport()


def test_the_log_of_a_match_in_play_scrolls_to_the_newest_line(octathlon, browse, tab):
    with served(tab, "output", "--set", "players=4", "cards=9") as address:
        hands = Pointer(page := seated(browse, address, "tricks"))
        for _ in range(5):
            hands.answered(page.locator(".option").first.click)
        expect(page.locator(".log li")).to_have_count(20)
        page.locator(".pane").scroll_into_view_if_needed()
        expect_newest_line_in_sight(page)


@pytest.fixture
def troubled(octathlon):
    """A graded match, in which a test double buys only Curses. Its first needs a second try, and then it falls back."""
    replies = {0: SERVER_ERROR, 1: "Pass.", 3: "No.", 4: "No!", 5: "Never."}
    curse = Say('{"explanation": "It is free.", "move": "Buy Curse"}', reasoning="Free is good.")
    with Loopback(lambda request: replies.get(request.number, curse)) as server:
        octathlon.model("double", server, price={"input": 100, "output": 100})
        beside(octathlon, "play dominion --players double bot --set kingdom=first_game max_turns=3 fold_trivial=true")
    return octathlon.matches()[0]


def test_a_decision_shows_its_tries_its_cost_and_the_better_move_and_only_to_its_own_seat(octathlon, browse, troubled):
    link = f"#/match/{troubled.summary.match_id}"
    number, first = next((number, step) for number, step in enumerate(troubled.steps) if step.calls)
    page = browse(f"{report(octathlon)}{link}?decision={number}")
    expect(page.locator(".call h4")).to_have_text(["try 1 of 3 · rejected", "try 2 of 3 · accepted"])
    expect(page.locator(".call.rejected")).to_contain_text(re.compile("was not played.*after 1 provider failure"))
    expect(page.locator(".total")).to_contain_text(f"2 calls in all · ${sum(c.cost_usd for c in first.calls):.2f}")
    expect(page.locator(".faults button")).to_have_text(["1 fallback", "4 rejected replies", "1 provider failure"])
    expect(page.locator(".curve h3").first).to_have_text("Victory points")
    page.locator(".marks .fallback").click()
    expect(page.locator(".decision .tag")).to_have_text("fallback: no valid reply")
    expect(page.locator(".call h4").last).to_have_text("try 3 of 3 · rejected")

    beside(octathlon, page.locator(".graded code").inner_text().replace("FOLDER", "output").removeprefix("octathlon "))
    report(octathlon)
    page.reload()
    (path,) = trajectory_paths(octathlon.folder / "output")
    blunders = [grade for grade in read_grades(path, troubled.summary).by_step().values() if grade.blunder]
    expect(page.locator(".standing-now h3")).to_have_text("Chance of winning")
    expect(page.locator(".standing .drop")).to_have_count(len(blunders))
    page.locator(".standing .drop circle").first.click()
    expect(page.locator(".instead .answer")).to_have_text(blunders[0].best["move"])
    expect(page.locator(".instead")).to_contain_text(f"by {round(100 * blunders[0].loss, 1):g} ")
    expect(page.get_by_text("Free is good.")).to_be_visible()
    page.get_by_role("button", name="Show the position").click()
    for tone in ("worse", "better"):
        expect(page.locator(f".board .layer.{tone} > *")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".board .layer")).to_have_count(0)

    page.locator(".viewpoint").nth(1 + first.seat).click()
    expect(page.locator(".viewpoint").nth(1 + first.seat)).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".standing .drop")).to_have_count(len(blunders))
    page.locator(".viewpoint").nth(2 - first.seat).click()
    expect(page.locator(".graded code")).to_contain_text("--players bot")
    assert page.locator(".mark, .standing, .call, .instead").count() == 0
