import pytest

import games
from octathlon.tasks.players import player_named
from octathlon.tasks.suites import Suite
from tests.promises.playthrough import built_in_games
from utils.loopback import Loopback, play

TOYS = {
    "name": "toys",
    "opponents": ["bot", "random"],
    "scenes": [
        {"game": "tricks", "seeds": 2, "settings": {"max_tricks": 2}},
        {"game": "race", "seeds": 1},
        {"game": "race", "seeds": 1, "settings": {"asynch_mode": True}, "latency": 0.3},
    ],
}


@pytest.fixture
def server(octathlon):
    octathlon.write("toys.yaml", TOYS)
    with Loopback(lambda request: '{"move": ["run"]}' if "metres" in request.prompt else play(request)) as server:
        for name in ("m", "n"):
            octathlon.model(name, server)
        yield server


def test_a_model_is_one_player_through_paused_and_real_time_scenes(octathlon, server, table):
    out = octathlon("run --suite toys.yaml --players m").out
    assert "Ability scores" in out
    assert "Overall (2 games)" in out
    timed = [match for match in octathlon.matches() if match.summary.real_time]
    assert {step.latency for match in timed for step in match.steps} == {0.3}
    octathlon("verify")
    octathlon("score")
    assert [(row["model"], row["matches"]) for row in table()] == [("m", "16")]
    ran = octathlon("rate --csv elo.csv")
    assert ran.err == ""
    assert "race (0.3 s latency)" in ran.out
    assert (octathlon.folder / "elo.csv").read_text().count("\nm,") == 1


def test_the_saved_tasks_repeat_the_suite(octathlon, server):
    octathlon("run --suite toys.yaml --players m")
    assert "Played 0 matches; 16 were already there" in octathlon("run output").out


def test_a_new_player_plays_only_its_matches_and_moves_nobody(octathlon, server, table):
    octathlon("run --suite toys.yaml --players m bot")
    octathlon("score")
    before, calls = {row["model"]: row for row in table()}, len(server.requests)
    assert "Played 16 matches" in octathlon("run --suite toys.yaml --players n m bot").out
    assert {request.model for request in server.requests[calls:]} == {"n"}
    octathlon("run --suite toys.yaml --players random")
    octathlon("score")
    after = {row["model"]: row for row in table()}
    assert {name: after[name] for name in before} == before
    assert [row["group"] for row in after.values()] == ["1"] * 4


def test_a_suites_latency_never_pools_with_a_measured_one(octathlon, server, table):
    octathlon("run --suite toys.yaml --players m")
    octathlon("score")
    alone = table()
    octathlon("play race --players m bot --set asynch_mode=true --matches 2")
    ran = octathlon("rate")
    assert "race (0.3 s latency); race (measured latency)" in " ".join(ran.err.split())
    octathlon("score --suite toys.yaml")
    assert table() == alone


def test_an_unfinished_suite_says_so(octathlon, server):
    octathlon("run --suite toys.yaml --players m --games tricks")
    assert "m has finished 8 of its 16 matches of toys" in octathlon("score --suite toys.yaml").err


def test_variants_become_entrants(octathlon, server):
    octathlon.write("configs/llm_configs/terse.txt", "Be brief. {{view}} {{form}}")
    variants = {"prompt": [None, "terse.txt"], "reasoning_effort": ["low", "medium", "high"]}
    octathlon.model("v", server, variants=variants)
    octathlon("run --suite toys.yaml --players v --games tricks --matches 1")
    seats = [seat for match in octathlon.matches() for seat in match.summary.seats if seat.evaluated]
    efforts = {seat.entrant.label: seat.entrant.config["reasoning_effort"] for seat in seats}
    assert efforts == {f"v+{p}+{e}": e for e in variants["reasoning_effort"] for p in ("default_prompt", "terse")}
    assert len({seat.entrant.fingerprint for seat in seats}) == 6
    assert 0 < sum("Be brief" in request.prompt for request in server.requests) < len(server.requests)


def test_variants_in_tasks_tournaments_and_single_matches(octathlon, server):
    octathlon.model("v", server, variants=[{"temperature": [0, 0.5]}, {"hints": True}])
    octathlon.write("task.yaml", {"game": {"game_name": "tricks", "max_tricks": 1}, "agent": ["v", "bot"]})
    octathlon("run task.yaml")
    assert {row["player"] for row in octathlon.rows()} == {"v+temperature0", "v+temperature0.5", "v+hints", "bot"}
    assert "Played 6 matches" in octathlon("tournament tricks --players v --set max_tricks=1").out
    assert "v+hints" in octathlon("play tricks --players v bot", status=2).err
    assert "1 was already there" in octathlon("play tricks --players v+hints bot --set max_tricks=1").out


@pytest.mark.parametrize(
    ("variants", "message"),
    [
        (["low", "high"], "needs a list of values for each key"),
        ({"temprature": [0, 1]}, "Did you mean 'temperature'?"),
        ({"temperature": [1, 1.0]}, "two would be called"),
        ({"temperature": list(range(11)), "max_tokens": list(range(1, 11))}, "more than 100"),
        ({"reasoning_effort": ["low", "huge"]}, "'huge'"),
    ],
)
def test_a_mistake_in_variants_is_named_before_any_call(octathlon, server, variants, message):
    octathlon.model("v", server, variants=variants)
    err = octathlon("run --suite toys.yaml --players v", status=2).err
    assert message in err
    assert "v.yaml" in err
    assert not server.requests


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--suite lite --players bot", "Did you mean 'lite-v2'?"),
        ("--suite lite-v1", "needs players"),
        ("--players bot", "go with --suite"),
        ("--suite lite-v1 --players bot --games tug", "unknown game 'tug'"),
    ],
)
def test_bad_usage_is_explained(octathlon, line, message):
    assert message in octathlon(f"run {line}", status=2).err


@pytest.mark.parametrize(
    ("shorter", "longer"), [("lite-v1", "full-v1"), ("lite-v2", "standard-v2"), ("standard-v2", "full-v2")]
)
def test_a_suite_holds_the_one_before_and_both_cover_every_game(shorter, longer):
    def matches(name):
        suite, player = Suite.named(name), player_named("openai:m", None, [])
        return {spec.match_id: spec.game for s in suite.scenes for t in suite.tasks(s, player) for _, spec in t.specs()}

    lite, full = matches(shorter), matches(longer)
    shipped = {game.name for game in built_in_games()}
    assert lite.keys() < full.keys()
    assert set(lite.values()) == set(full.values()) == {name for name in shipped if not games.load(name).variant_of}


def test_a_player_s_count_leaves_out_the_matches_that_its_opponents_play_alone(octathlon):
    solo = {"game": "starcraft2", "seeds": 2, "settings": {"engine": "sim", "max_minutes": 0.5}}
    octathlon.write("solo.yaml", {"name": "solo", "opponents": ["bot", "random"], "scenes": [solo]})
    octathlon("run --suite solo.yaml --players bot-noise30 --matches 3")
    assert "bot-noise30 has finished 1 of its 2 matches" in octathlon("score --suite solo.yaml").err
