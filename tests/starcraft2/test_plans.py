"""The layer over both engines: plans, views, the clock, metrics, settings and the runner."""

import pytest

import games
from agent_manager.agent.options import AgentOptions
from agent_manager.prompts.builder import request_for
from benchmarks.starcraft2.calibration import play as play_out
from games.starcraft2 import StarCraft
from games.starcraft2.actions import LABELS
from games.starcraft2.bots.builds import BUILDS
from games.starcraft2.settings import StarCraftSettings
from tests.command_line import ROOT
from utils.loopback import BAD_KEY, Loopback, play


def new(seed=0, **settings):
    return games.new("starcraft2", seed=seed, **settings)


def test_orders_run_in_their_order_and_wait_for_money():
    game = new(decision_seconds=15)
    game.apply(0, ["BUILD PYLON", "TRAIN PROBE", "TRAIN PROBE", "TRAIN STALKER"])
    view = game.view(0)
    assert view.endswith(
        "- BUILD PYLON: done\n- TRAIN PROBE: done\n- TRAIN PROBE: FAILED, not enough minerals (17 of 50)\n"
        "- TRAIN STALKER: FAILED, needs Gateway"
    )
    assert "In production (time left): Probe (10s), Pylon (11s)." in view


def test_an_impossible_order_holds_up_nothing_and_one_left_waiting_lets_the_rest_be_tried():
    game = new()
    game.apply(0, ["TRAIN CARRIER", "TRAIN PROBE", "BUILD NEXUS", "TRAIN PROBE"])
    assert [outcome[:10] for _, outcome in game.snapshot(0)["orders"][0]] == [
        "needs Star",
        "done",
        "not enough",
        "done",
    ]
    assert game.snapshot(0)["sides"][0]["making"] == {"Probe": [12, 24]}


def scouting(**settings):
    """The Probe reaches the Gateways of a rush in the second plan."""
    game = new(game_ai_build="rush", decision_seconds=30, **settings)
    game.apply(0, ["BUILD PYLON", "SCOUTING PROBE"])
    game.apply(0, ["BUILD NEXUS", "BUILD NEXUS"])
    return game


def test_an_alert_ends_a_plan_early_only_under_its_setting():
    game = scouting(alerts=True)
    assert 35 < game.clock < 60
    assert game.log(0)[-1].endswith("Alert: first sight of the enemy's Gateway.")
    assert "BUILD NEXUS" in game.view(0).splitlines()[-1] and game.view(0).endswith("dropped by the alert")
    game.apply(0, [])
    assert game.metrics(0)["order_success"] == 1
    assert scouting().clock == pytest.approx(60)


def test_the_view_gives_distances_in_seconds_and_says_how_long_the_last_reply_took():
    game = new(asynch_mode=True, decision_seconds=20)
    game.advance(5)
    game.apply(0, ["SCOUTING PROBE"])
    assert "- Scouting, 20s from your bases: 1 Probe." in game.view(0)
    assert game.view(0).endswith("Your last reply took 5s of game time.")


def test_the_rules_number_every_order_as_the_form_does():
    lines = new().rules().splitlines()
    assert [line.partition(":")[0] for line in lines if line[:1].isdigit()] == [
        f"{number}. {label}" for number, label in enumerate(LABELS, 1)
    ]


def test_the_rules_say_how_the_computer_cheats():
    fair, seeing, rich = (new(game_difficulty=level).rules() for level in ("veryhard", "cheatvision", "cheatmoney"))
    assert ["sees everything" in rules for rules in (fair, seeing, rich)] == [False, True, True]
    assert "as fast as you" not in fair + seeing
    assert "mines 1.4 times as fast as you" in rich


def test_a_prompt_lists_the_orders_once_and_in_its_cached_part_if_it_shows_the_rules():
    game = new()

    def counts(**options):
        request = request_for(games.Seat(game, 0), game.pending()[0], AgentOptions(**options))
        return [text.count("72. EMPTY ACTION") for text in (request.system, request.messages[0].text)]

    assert counts() == [1, 0]
    assert counts(prompt="[system]\nPlay.\n[user]\n{{view}}\n{{form}}") == [0, 1]


def test_the_world_goes_on_without_orders_while_a_seat_thinks():
    game = new(asynch_mode=True)
    game.advance(30)
    assert (game.clock, len(game.pending()), game.metrics(0)["APM"]) == pytest.approx((30, 1, 0))
    game.apply(0, ["BUILD PYLON", "BUILD PYLON"])
    assert (game.clock, game.metrics(0)["EPM"]) == pytest.approx((40, 3))


def test_metrics_count_orders_spending_and_blocked_time():
    game = new(decision_seconds=60, max_minutes=2)
    game.apply(0, ["TRAIN PROBE"] * 3 + ["EMPTY ACTION", "MULTI-ATTACK"])
    game.apply(0, [])
    metrics = game.metrics(0)
    assert (metrics["APM"], metrics["EPM"], metrics["order_success"], metrics["TRR"]) == pytest.approx(
        (2, 1.5, 0.75, 0)
    )
    assert metrics["EER"] == pytest.approx(150 / (2 * metrics["RPM"] + 50))
    assert metrics["supply_blocked"] > 0.85 > 0.15 > metrics["SUR"]
    assert (game.result().outcomes, game.result().truncated) == (("draw",), True)


def test_scores_order_wins_draws_and_losses():
    resigned = new()
    resigned.forfeit(0)
    lines = [
        ("random", "rush", 20),
        ("greedy", "macro", 20),
        ("random", "macro", 3),
        ("bot", "macro", 3),
        ("bot", "rush", 20),
    ]
    ends = [resigned, *(play_out([name], 0, game_ai_build=build, max_minutes=limit) for name, build, limit in lines)]
    assert [game.result().outcomes[0] for game in ends] == ["loss"] * 3 + ["draw"] * 2 + ["win"]
    scores = [game.result().scores[0] for game in ends]
    assert scores == sorted(set(scores))
    assert [game.metrics(0)["margin"] for game in ends] == pytest.approx([score / 150 - 1 for score in scores])


def test_of_two_losses_at_the_same_time_the_stronger_side_scores_more():
    idle, busy = new(decision_seconds=60), new(decision_seconds=60)
    for game, plan in ((idle, []), (busy, ["TRAIN PROBE", "BUILD PYLON", *["TRAIN PROBE"] * 4])):
        game.apply(0, plan)
        game.forfeit(0)
    assert idle.result().scores < busy.result().scores


def test_the_seed_picks_the_random_build_and_nothing_shows_it_unscouted():
    seen, armies = set(), set()
    for seed in range(1000, 1005):
        game = new(seed, game_ai_build="randombuild", decision_seconds=60)
        game.apply(0, ["TRAIN PROBE", "BUILD PYLON", "BUILD GATEWAY"])
        seen.add((game.view(0), *game.log(0), str(game.snapshot(0)), str(game.known_metrics(0)), game.rules()))
        armies.add(tuple(game.engine.computer.style.mix))
    assert len(seen) == 1
    assert len(armies) == len(BUILDS)


def test_a_seat_learns_nothing_of_the_other_seats_orders():
    def after(plan):
        game = new(players=2, decision_seconds=90)
        game.apply(0, [])
        game.apply(1, plan)
        return game.view(0), game.log(0), game.snapshot(0), game.pending()

    assert after([]) == after(["BUILD PYLON", "BUILD FORGE", "TRAIN CARRIER"])


def test_every_action_is_explained_and_every_scene_has_its_own_name():
    game = new()
    assert all(game.explain(label) for label in LABELS)
    variants = [
        {"game_ai_build": "Random Build"},
        {"asynch_mode": True},
        {"game_difficulty": "Very_Hard"},
        {"players": 2},
    ]
    scenes = [StarCraft.table_for(StarCraftSettings.read(given)).scene for given in ({}, *variants)]
    assert scenes == ["macro_paused", "randombuild_paused", "macro_realtime", "macro_veryhard_paused", "versus_paused"]


@pytest.mark.parametrize(
    "given",
    [
        {"engine": "sc2", "players": 2},
        {"enemy_race": "zerg"},
        {"game_map": "Babylon LE"},
        {"max_minutes": 0},
        {"players": 2, "game_ai_build": "rush"},
        {"players": 2, "game_difficulty": "hard"},
    ],
)
def test_settings_that_an_engine_cannot_honour_are_refused(given):
    with pytest.raises(games.InputError, match=list(given)[-1]):
        new(**given)


@pytest.mark.parametrize("mode", ["false", "true"])
def test_an_interrupted_match_resumes_and_verifies(octathlon, mode):
    command = f"play starcraft2 --players m bot@2s --workers 1 --set max_minutes=1.5 --set asynch_mode={mode}"
    with Loopback(lambda request: BAD_KEY if len(server.requests) == 4 else play(request), latency=0.01) as server:
        octathlon.model("m", server)
        octathlon(command, status=1)
        assert "unused" not in octathlon(command).err
    (match,) = octathlon.matches()
    assert match.summary.seats[0].usage.calls == server.billed.calls
    assert [step.tick for step in match.steps if step.seat == 1][:2] == ([3, 20] if mode == "true" else [0, 14])
    assert "1 of 1" in octathlon("verify").out


def test_the_six_base_tasks_run(octathlon):
    files = sorted((ROOT / "configs" / "eval_config_base").glob("eval_starcraft2_*.yaml"))
    octathlon("run --set max_minutes=0.5 --no-llm --matches 1 --workers 1", *files)
    assert len({match.summary.scene for match in octathlon.matches()}) == 6
