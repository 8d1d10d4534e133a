import random

import pytest

from agent_eval.scores.rubric import Rubric
from agent_eval.scores.scoreboard import score
from games import InputError


def scored(summaries, rubric, player="m"):
    return next(found for found in score(summaries, rubric).players if found.player == player)


def means(found):
    return {name: round(interval.mean, 6) for name, interval in found.scores.items()}


def test_a_worked_example(match, rubric):
    replies = {"calls": 10, "faults": {"illegal": 1, "cut_off": 1}}
    matches = [
        match("m", "win", {"gold": 12, "pacts": 1}, usage=replies),
        match("m", "draw", {"gold": 35, "pacts": None}, usage={"calls": 10}),
        match("m", "loss", {"losses": 80}, game="war", usage={"calls": 5}),
    ]
    # Cards: gold (0.2 + 1) / 2 at weight 3 and pacts 1 give 70; WR 75 and GA 90 give 82.5. War: 20; 0 and 100.
    found = scored(matches, rubric)
    assert [means(game) for game in found.games] == [
        {"planning": 70, "adapting": 82.5, "overall": 73.125},
        {"planning": 20, "adapting": 50, "overall": 27.5},
    ]
    assert means(found) == {"planning": 45, "adapting": 66.25, "overall": 50.3125}
    assert found.coverage == 1


def test_a_game_not_played_is_missing_and_not_zero(match, rubric):
    found = scored([match("m", metrics={"gold": 20, "pacts": 1})], rubric)
    assert (means(found)["overall"], found.coverage) == (100, 0.5)


def test_a_game_with_no_entry_is_scored_on_wins_and_grounding(match, rubric):
    board = score([match("m", "loss", game="plug_in")], rubric)
    assert means(board.players[0]) == {"adapting": 50, "overall": 50}
    assert "plug_in: no entry" in board.notes[0]


def test_scenes_weigh_alike_however_often_each_is_played(match, rubric):
    matches = [match("m", metrics={"gold": 20}, scene="easy") for _ in range(9)] + [match("m", metrics={"gold": 10})]
    assert means(scored(matches, rubric))["planning"] == 50


def test_variants_of_a_game_weigh_as_one(match, rubric):
    matches = [match("m", "loss"), match("m", game="war"), match("m", game="small_war")]
    assert means(scored(matches, rubric))["adapting"] == 75


def test_a_forfeit_keeps_nothing_of_a_good_position(match, rubric):
    forfeit = match("m", "loss", {"losses": 0}, game="war", forfeited=0, usage={"calls": 4})
    assert means(scored([forfeit], rubric)) == {"planning": 0, "adapting": 50, "overall": 12.5}
    forfeit.seats[0].metrics = {"losses": None}
    assert means(scored([forfeit], rubric))["planning"] == 0


def test_doing_nothing_does_not_escape_a_metric_that_says_so(match, rubric):
    data = rubric.model_dump()
    data["games"]["cards"]["metrics"]["pacts"]["undefined"] = "worst"
    matches = [match("m", metrics={"gold": 20, "pacts": None})]
    assert [means(scored(matches, r))["planning"] for r in (rubric, Rubric.read(data))] == [100, 75]


def test_a_total_is_taken_per_turn_and_passing_the_bound_is_reported(match, rubric):
    data = rubric.model_dump()
    data["games"]["cards"]["metrics"]["gold"]["per"] = "turns"
    matches = [match("m", metrics={"gold": 60, "pacts": None}, settings={"turns": 4})]
    assert "cards.gold passed the better bound" in score(matches, rubric).notes[0]
    board = score(matches, Rubric.read(data))
    assert (means(board.players[0])["planning"], board.notes) == (50, [])


def test_other_players_and_the_order_of_matches_move_nothing(match, rubric):
    rng = random.Random(0)
    own, others = (
        [match(who, rng.choice(["win", "loss"]), {"gold": rng.gauss(mean, 3)}) for _ in range(20)]
        for who, mean in (("m", 14), ("better", 1000))
    )
    mixed = rng.sample(own + others, 40)
    assert scored(mixed, rubric).scores == scored(own, rubric).scores


def test_a_mere_opponent_gets_no_score_but_both_seats_of_a_mirror_match_count(match, rubric):
    board = score([match("m"), match("random", against="random")], rubric)
    assert {player.player: means(player)["adapting"] for player in board.players} == {"m": 100, "random": 75}


@pytest.mark.parametrize(
    ("other", "named"),
    [
        ({"settings": {"turns": 2}, "usage": {"decisions": 2}}, "turns=2"),
        ({"engine": "sim", "simulated": True}, "on sim"),
        ({"game_version": 0}, "version 0"),
    ],
)
def test_matches_that_cannot_be_pooled_are_left_out_and_named(match, rubric, other, named):
    board = score([match("m"), match("m", "loss", **other), match("m", "loss", **other)], rubric)
    assert means(board.players[0])["adapting"] == 100
    assert "left out 2 match(es)" in board.notes[0]
    assert named in board.notes[0]


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"against": "random"}, "the opponents of cards"),
        ({"scene": "hard"}, "the scenes of cards"),
        ({"settings": {"turns": 2}}, "the settings of cards (turns=2)"),
        ({"engine": "sim"}, "the engine of cards"),
        ({"versions": {"native": "3.2"}}, "the engine of cards"),
        ({"real_time": True}, "the scenes of cards"),
        ({"game": "war", "metrics": {"losses": 1}}, "the games played (cards, war)"),
    ],
)
def test_players_measured_differently_are_not_comparable(match, rubric, other, reason):
    board = score([match("a"), match("b", "loss"), match("c", **other)], rubric)
    assert [(player.player, player.group) for player in board.players] == [("a", 1), ("b", 1), ("c", 2)]
    assert board.notes == [f"Not comparable: c (group 2) and a, b (group 1) differ in {reason}."]


def test_a_round_robin_is_comparable_only_when_whole(match, rubric):
    matches = [match(first, against=second, both=True) for first, second in ("ab", "ac", "bc")]
    assert {player.group for player in score(matches, rubric).players} == {1}
    assert {player.group for player in score(matches[:2], rubric).players} == {1, 2, 3}


def test_repeating_a_seed_does_not_narrow_the_interval(match, rubric):
    def interval(copies):
        matches = [match("m", metrics={"gold": 10 + seed}, seed=seed) for seed in range(10) for _ in range(copies)]
        return scored(matches, rubric).scores["planning"]

    assert interval(5) == pytest.approx(interval(1))


def test_an_unbroken_run_leaves_doubt(match, rubric):
    assert scored([match("m") for _ in range(3)], rubric).scores["adapting"].low < 70


@pytest.mark.parametrize("seeds", [2, 10])
def test_intervals_cover_the_truth(match, rubric, seeds):
    rng, covered, trials = random.Random(seeds), 0, 300
    for _ in range(trials):
        matches = []
        for seed in range(seeds):
            luck = rng.random()  # Shared by the seed's two matches, and by their metrics.
            for _ in range(2):
                outcome = "win" if luck > 0.3 else "loss"
                matches.append(match("m", outcome, {"gold": 10 + 8 * luck + 2 * rng.random()}, seed=seed))
        found = scored(matches, rubric).scores["overall"]
        covered += found.low <= 0.75 * 50 + 0.25 * 85 <= found.high
    assert covered / trials >= 0.93


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bounds": [1, 0]}, "better: lower"),
        ({"ability": "planing"}, "Did you mean 'planning'"),
        ({"weight": 0}, "weight"),
    ],
)
def test_a_mistake_in_a_rubric_is_named(rubric, change, message):
    data = rubric.model_dump()
    data["games"]["cards"]["metrics"]["gold"] |= change
    with pytest.raises(InputError, match=f"cards.metrics.gold.*{message}"):
        Rubric.read(data)
