"""Rubrics that run from `random` at 0 to `expert` at 100."""

import random
from statistics import fmean

import pytest

import games
from agent_eval.records.trajectory import Entrant, digest
from agent_eval.scores.precision import expected_margins
from agent_eval.scores.rubric import Rubric
from agent_eval.scores.scoreboard import score
from games import InputError
from octathlon import load, run
from octathlon.tasks.players import player_named
from octathlon.tasks.suites import Suite, is_scene_of, load_rubric
from utils.loopback import Loopback

ANCHOR = {"random": 10, "bot": 16, "expert": 20, "worst": 4, "spread": 2}
SETTINGS = {"cards": 4}


def rubric_with(anchor=None, **scene):
    feed = {"ability": "planning", "anchor": ANCHOR | (anchor or {})}
    usual = {"game": "tricks", "version": 1, "settings": SETTINGS, "opponent": "bot", "metrics": {"gold": feed}}
    return Rubric.read({"name": "second", "abilities": {"planning": 1}, "scenes": [usual | scene]})


@pytest.fixture
def played(match, octathlon):
    def make(player, gold, position="seat", **fields):
        summary = match(player, metrics={"gold": gold}, **{"game": "tricks", "settings": SETTINGS} | fields)
        summary.seats[0].position = position
        return summary

    return make


def overall(matches, rubric, player="m"):
    return next(one for one in score(matches, rubric).players if one.player == player).scores["overall"]


@pytest.mark.parametrize(("gold", "points"), [(10, 0), (20, 100), (25, 150), (7, -30)])
def test_scores_are_not_clipped(played, gold, points):
    found = overall([played("m", gold) for _ in range(5)], rubric_with())
    assert found.mean == pytest.approx(points)
    assert found.high - found.mean == pytest.approx(found.mean - found.low)


def test_a_forfeit_counts_as_the_worst_that_was_seen(played):
    assert overall([played("m", 19, forfeited=0)], rubric_with()).mean == pytest.approx(-60)


def test_an_easier_scene_does_not_count(played):
    impostor = played("m", 99)
    impostor.seats[1].entrant = Entrant(label="bot", fingerprint=digest(1), kind="model", config={"player": "bot"})
    easier = [played("m", 99, against="random"), played("m", 99, settings={"cards": 5}), impostor]
    board = score([played("m", 15), *easier, played("m", 99, game_version=2)], rubric_with())
    assert board.players[0].scores["overall"].mean == pytest.approx(50)
    assert "m: left out 4 matches of tricks, in scenes that the rubric does not have." in board.notes


def test_the_worth_of_a_position_and_the_luck_of_a_seed_are_taken_out(played):
    anchor = {"by_position": {"strong": 19, "weak": 13}, "shared_luck": 0.5}
    rubric = rubric_with(anchor, one_seat=True, opponent="stranger")
    own = [played("m", 21, "strong", seed=1, against="stranger"), played("m", 0, "wolf", seed=2, against="stranger")]
    assert overall(own, rubric).mean == pytest.approx(80)
    reference = played("bot", 23, "strong", seed=1, against="stranger")
    reference.seats[0].evaluated = False
    assert overall([*own, reference], rubric).mean == pytest.approx(60)


def test_a_player_that_escapes_a_metric_gains_nothing_in_it(played):
    assert overall([played("m", None), played("m", 20)], rubric_with()).mean == pytest.approx(0)


def test_intervals_cover_at_their_rate_and_are_as_wide_as_foretold(played):
    rng, rubric = random.Random(0), rubric_with()
    found = [overall([played("m", rng.gauss(15, 2)) for _ in range(6)], rubric) for _ in range(400)]
    assert 0.93 <= fmean(one.low < 50 < one.high for one in found) <= 0.98
    foretold = expected_margins(rubric, [(rubric.scenes[0], 6)])["overall"]
    assert fmean(one.high - one.mean for one in found) == pytest.approx(foretold, rel=0.08)


def test_an_expert_that_is_no_better_than_random_gives_no_scale():
    with pytest.raises(InputError, match="must be above"):
        rubric_with({"expert": 10})


def test_a_suite_brings_its_rubric_and_turns_notes_on(octathlon):
    feed = {"ability": "planning", "anchor": {"random": -2, "bot": 0, "expert": 2, "worst": -4, "spread": 1}}
    octathlon.write("second.yaml", rubric_with(metrics={"lead": feed}).model_dump(mode="json"))
    scenes = [{"game": "tricks", "seeds": 4, "settings": SETTINGS}]
    suite = {"name": "mine", "rubric": "second.yaml", "notes": True, "opponents": ["bot"], "scenes": scenes}
    octathlon.write("mine.yaml", suite)
    assert "overall ±35" in octathlon("run --suite mine.yaml --players bot --dry-run").out
    with Loopback() as server:
        octathlon.model("m", server)
        octathlon.model("forgetful", server, notes=False)
        results = run(suite="mine.yaml", players=["m", "forgetful", "bot"])
    assert results.score().set_index("player").loc["bot", "overall"] == pytest.approx(50)
    assert load().score(suite="mine.yaml").equals(results.score())
    noting = {seat.entrant.label: seat.entrant.config.get("notes") for s in results.summaries for seat in s.seats}
    assert noting == {"m": True, "forgetful": None, "bot": None}


@pytest.mark.parametrize("name", ["lite-v2", "standard-v2", "full-v2", "demo"])
def test_the_shipped_suites_play_the_scenes_that_have_anchors_for_todays_games(name):
    suite, scenes, model = Suite.named(name), load_rubric("v2").scenes, player_named("openai:m", None, [])
    tasks = [next(suite.tasks(scene, model)) for scene in suite.scenes]
    scored = [scene for task in tasks for scene in scenes if is_scene_of(scene, task)]
    assert len(scored) == len(tasks) == (8 if name == "demo" else len(scenes))
    assert all(task.players[0].config.notes for task in tasks)
    for scene in scored:
        assert scene.version == games.load(scene.game).version
        assert all(feed.anchor.random < feed.anchor.bot < feed.anchor.expert for feed in scene.metrics.values())
