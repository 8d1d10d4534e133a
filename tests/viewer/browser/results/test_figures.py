"""A figure, the command that prints it and the list that it opens all agree."""

import pytest

from tests.viewer.browser.results.linked_figures import check_linked_figures
from tests.viewer.browsing import beside, report
from utils.loopback import Loopback, play

expect = pytest.importorskip("playwright.sync_api").expect


def test_every_linked_figure_opens_the_matches_that_it_counts(octathlon, browse):
    """With self-play, a player in several seats, teams, a one-seat game, two tables of one game, and puzzles."""
    with Loopback(lambda request: "no idea" if request.number % 7 == 0 else play(request)) as server:
        octathlon.model("double", server, price={"input": 1, "output": 1})
        for line in (
            "tournament tricks --players bot random double --matches 2",
            "play tricks --players double double",
            "play tug --players bot random bot double --matches 2",
            "tournament starcraft2 --players bot random --matches 2 --set max_minutes=1 decision_seconds=30",
            "play starcraft2 --players bot --seed 7 --set max_minutes=1 decision_seconds=30",
            "play race --players bot random",
            "play race --players bot double --set length=4",
            "puzzles run --players double bot --games dominion werewolf --count 1",
        ):
            beside(octathlon, f"{line} --workers 1")
    page = browse(report(octathlon, "--replays 0"))
    assert page.locator(".tabs a").count() == 6
    checked = check_linked_figures(page, octathlon.folder / "output")
    assert checked.keys() == {"ratings", "scores", "by-game", "matrix", "spending", "shares"}


def test_a_list_of_one_player_shows_its_own_outcome_faults_and_cost(octathlon, browse):
    with Loopback(lambda request: "no idea" if request.model == "dear" else play(request)) as server:
        octathlon.model("cheap", server, price={"input": 1, "output": 1})
        octathlon.model("dear", server, price={"input": 1000, "output": 1000})
        beside(octathlon, "play tricks --players cheap dear cheap --matches 6 --set players=3 --workers 1")
    seats = [[s for s in m.summary.seats if s.entrant.label == "cheap"] for m in octathlon.matches()]
    outcomes = [{seat.outcome for seat in own} for own in seats]
    assert {"win", "loss"} in outcomes and {"loss"} in outcomes
    site = report(octathlon, "--replays 0")
    page = browse(f"{site}#/matches?player=cheap")
    costs = [sum(seat.usage.cost_usd for seat in own) for own in seats]
    assert sorted(page.locator("td.cost").all_inner_texts()) == sorted(f"${cost:.4f}" for cost in costs)
    assert not any(page.locator("td.fault-count").all_inner_texts())
    tokens = sum(seat.usage.input_tokens + seat.usage.output_tokens for own in seats for seat in own)
    expect(page.locator(".lead")).to_have_text(f"6 matches · {tokens:,} tokens · ${sum(costs):.4f}")
    rows = page.locator(".matches tbody tr")
    page.get_by_label("Outcome").select_option("loss")
    expect(rows).to_have_count(outcomes.count({"loss"}))
    page.get_by_label("Faults").select_option("invalid")
    expect(rows).to_have_count(0)


def test_halves_round_as_the_commands_round_them(octathlon, browse):
    beside(octathlon, "play tricks --players bot random")
    page = browse(report(octathlon, "--replays 0"))
    shares = [count / total for total in (8, 40, 200, 400) for count in range(total + 1)]
    shown = page.evaluate(
        "all => all.map(x => [Format.percent(x), Format.percent(x, 1), Format.number(x, 2, 2)])", shares
    )
    assert shown == [[f"{share:.0%}", f"{share:.1%}", f"{share:.2f}"] for share in shares]
    assert page.evaluate("[0.5, 1.5, -0.5, 62.5].map(x => Format.number(x))") == ["0", "2", "0", "62"]
