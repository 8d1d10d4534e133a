"""The examples on the methods page give what the code gives."""

import pytest

import games
from agent_eval.grading.luck import without_luck
from agent_eval.intervals import holm_adjusted, padded_interval
from agent_eval.ratings.sequential import judge
from agent_eval.scores.weighted_sums import MatchValue, Term, difference, estimate
from octathlon import load_rubric
from tests.manual.pages import text_of

PAGE = " ".join(text_of("docs/methods.md").split())


def anchor_of(game, metric):
    return next(scene for scene in load_rubric("v2").scenes if scene.game == game).metrics[metric].anchor


def scored(*points):
    values = tuple(MatchValue(str(seed), seed, value / 100) for seed, value in enumerate(points))
    return {Term("game", "metric", values, spread=0.2): 1.0}


def shown(interval):
    return f"{interval.mean:.0f} ± {interval.high - interval.mean:.0f}"


def test_a_score():
    anchor = anchor_of("stratego", "lead")
    assert f"({-anchor.random:.1f} + {anchor.expert:.1f}) = {100 * anchor.scaled(-30):.0f}." in PAGE


def test_the_luck_of_a_seat():
    example = {"bot": 0.16, "by_position": {"Seer": 0.35}, "shared_luck": 0.5}
    credited = anchor_of("werewolf", "margin").model_copy(update=example).without_luck(0.5, "Seer", 0.55)
    assert f"0.35) = {credited:.2f}." in PAGE


def test_intervals_and_gaps():
    a, b = scored(20, 40, 40, 60, 60, 80, 80, 100), scored(0, 30, 10, 40, 50, 50, 60, 80)
    gap, p_value = difference(a, b)
    assert f"the score is {shown(estimate(a))}." in PAGE and f"That is {shown(estimate(b))}," in PAGE
    assert f"A leads by {shown(gap)}, with p = {p_value:.3f}." in PAGE
    assert "become {:.2f}, {:.2f} and {:.2f},".format(*holm_adjusted([0.01, 0.03, 0.04])) in PAGE


def test_straight_wins():
    five, six = (padded_interval([1] * seeds, (-1, 1), (-1, 1)) for seeds in (5, 6))
    assert five.low < 0 and f"a lead of {six.low:.0%} to {six.high:.0%}," in PAGE
    assert judge([1] * 9) == ("passed", 5)


def test_a_rating(octathlon):
    octathlon.write("results.csv", "player_a,player_b,winner\n" + 30 * "A,B,A\n" + 10 * "A,B,B\n")
    [row] = [line.split() for line in octathlon("rate results.csv").out.splitlines() if line.startswith("A ")]
    assert f"A is rated {row[1]}, with an interval from {row[2]} to {row[4]}." in PAGE


def test_a_belief():
    stated, truth = dict.fromkeys("bcd", 0.15) | {"a": 0.55}, {name: name == "a" for name in "abcd"}
    belief = games.Belief(0, 0, 0, stated, dict.fromkeys("abcd", 0.25), truth)
    assert games.belief_score([belief], 1) == pytest.approx(0.64) and "/ 0.75 = 0.64." in PAGE


def test_a_result_without_luck():
    expected = 0.5 - 0.1 + 0.05 - 0.05
    first, *_ = without_luck([1, 1, 0, 0], [expected, 0.2, 0.8, 0.8])
    assert f"The estimate is {expected:.2f}," in PAGE and f"0.625 + 3) / 6 = {first:.2f}." in PAGE
    assert first == pytest.approx(1 - 0.6 * (3 * 0.625 + 3) / 6)
