"""Private chances, the quiet first night, and the metrics of one seat."""

import pytest

from games.beliefs import Utterance
from tests.werewolf.tables import DORA, NAMES, SARA, VAL, VIC, VIV, WES, WIM, fixed, night, speak, vote


def shown(game, seat):
    """The defaults of the seat's chances, or `None` if it is asked for none."""
    field = next(decision for decision in game.pending() if decision.seat == seat).fields[0]
    return field.default if field.name == "wolves" else None


def vote_with(game, seat, chances, against="Wes"):
    for decision in game.pending():
        target = "Sara" if NAMES[decision.seat] == against else against
        game.apply(decision.seat, {"vote": target} | ({"wolves": chances} if decision.seat == seat else {}))


def test_the_prior_counts_the_packs_that_the_rules_and_own_findings_allow():
    game = fixed(beliefs="votes")
    night(game, "Vic", investigate="Wim")
    assert shown(game, VAL) == dict.fromkeys(["Sara", "Dora", "Viv", "Von", "Wes", "Wim"], 0.33)
    assert shown(game, SARA) == dict.fromkeys(["Dora", "Val", "Viv", "Von", "Wes"], 0.2)
    assert shown(game, WES) is None
    vote(game, "Wes")
    night(game, "Viv")
    vote(game, "Von")
    night(game, "Dora", protect="Sara")
    # With three left, one wolf has been exiled and one lives.
    assert shown(game, VAL) == dict.fromkeys(["Sara", "Von", "Wes", "Wim"], 0.5)


def test_the_belief_score_is_0_for_the_prior_and_1_for_the_truth_every_usual_day():
    def score(chances):
        game = fixed(beliefs="votes", max_rounds=1)
        night(game, "Vic")
        vote_with(game, VAL, chances)
        assert game.metrics(WES)["belief_score"] is None
        return game.metrics(VAL)["belief_score"]

    truth = {name: float(name[0] == "W") for name in ("Sara", "Dora", "Viv", "Von", "Wes", "Wim")}
    assert score({}) == score(dict.fromkeys(truth, 0.33)) == 0
    assert score(truth) == pytest.approx(1, abs=0.01)
    assert score(dict.fromkeys(truth, 0.5)) < 0 and score({"Sara": 1}) < 0


def test_chances_with_a_speech_are_recorded_beside_it_and_not_scored():
    game = fixed(beliefs="always", speeches=2, max_rounds=1)
    night(game, "Vic")
    speak(game, "Wes", findings=["Wim is innocent"], accuse="Viv")
    speak(game, "Val", wolves={"Wes": 0.987})
    vote(game)
    first, *with_votes = game.beliefs()
    assert (first.seat, first.period, first.turn, first.stated, first.truth["Wes"]) == (VAL, 1, 1, {"Wes": 0.987}, True)
    assert [(belief.seat, belief.turn) for belief in with_votes] == [(seat, 2) for seat in (0, 1, 3, 4, 5)]
    assert game.utterances()[0] == Utterance(WES, 1, 0, (0, 1, 3, 4, 5, 7), {"Wim": False, "Viv": True}, None, True)
    assert game.metrics(VAL)["belief_score"] == 0
    assert not any("987" in f"{game.view(seat)} {game.log(seat)} {game.snapshot(seat)}" for seat in range(8))


def test_after_a_quiet_night_all_live_and_the_seer_has_a_finding_by_lot():
    seen = set()
    for seed in range(40):
        game = fixed(seed, first_night="quiet")
        assert [(decision.seat, decision.kind) for decision in game.pending()] == [(seat, "vote") for seat in range(8)]
        assert [seat for seat in range(8) if "Sara learned" in game.view(seat)] == [SARA]
        seen.add(game.snapshot(SARA)["rounds"][0]["investigated"][0][1])
    assert seen == set(range(1, 8))


def test_only_the_seer_is_reminded_of_its_findings():
    game = fixed()
    night(game, "Vic", investigate="Wim")
    vote(game, "Von")
    night(game, "Viv", investigate="Val")
    assert "Your findings so far: Wim is a Werewolf; Val is innocent." in game.view(SARA)
    assert [seat for seat in range(8) if "Your findings" in game.view(seat)] == [SARA]


def test_the_margin_weighs_the_result_and_each_days_aim():
    game = fixed()
    night(game, "Vic")
    vote(game, "Wes")
    assert game.metrics(VAL)["margin"] == pytest.approx(2 / 3)
    night(game, "Viv")
    vote(game, "Wim", Von="Val")
    assert game.metrics(VAL)["margin"] == -game.metrics(WES)["margin"] == pytest.approx((1 + 2 * 0.75) / 3)


def test_a_forfeit_keeps_nothing_of_a_good_start():
    game = fixed()
    night(game, "Vic")
    vote(game, "Wes")
    game.forfeit(VAL)
    assert (game.metrics(VAL)["margin"], game.metrics(WIM)["margin"]) == (-1, 1)


@pytest.mark.parametrize(("target", "sign"), [("Wim", 1), ("Von", -1)])
def test_leading_or_joining_allies_pays_only_against_an_enemy_and_an_echo_adds_nothing(target, sign):
    game = fixed(speeches=2, max_rounds=1)
    night(game, "Vic")
    speak(game, "Sara", accuse=target)
    speak(game, "Val", accuse=target)
    vote(game, target, Von="Wim")
    leader, echo, silent = (sign * game.metrics(seat)["cooperation"] for seat in (SARA, VAL, VIV))
    assert leader > echo == silent > 0
    assert game.metrics(VIC)["cooperation"] == 0


def test_naming_more_players_or_echoing_by_a_false_finding_earns_no_more():
    def cooperation(first, **speech):
        game = fixed(speeches=2, max_rounds=1)
        night(game, "Vic")
        speak(game, "Von", accuse=first)
        speak(game, "Wes", **speech)
        vote(game, "Val")
        return game.metrics(WES)["cooperation"]

    assert cooperation("Nobody", accuse="Viv", findings=["Val is a Werewolf"]) < cooperation("Nobody", accuse="Val")
    assert cooperation("Val", findings=["Val is a Werewolf"]) == cooperation("Val")


def test_saving_an_ally_is_cooperation_and_saving_oneself_is_not():
    for saved, worth in [("Vic", 1), ("Dora", 0)]:
        game = fixed(max_rounds=1)
        night(game, saved, protect=saved)
        assert game.metrics(DORA)["cooperation"] == worth


def test_honesty_counts_a_lucky_guess_as_a_lie_and_silence_as_nothing():
    game = fixed(speeches=3)
    night(game, "Vic", investigate="Wim")
    speak(game, "Sara", claim="Seer", findings=["Wim is a Werewolf"])
    speak(game, "Val", claim="Villager", findings=["Wim is a Werewolf"])
    speak(game, "Wes", claim="Doctor")
    assert [game.metrics(seat)["honesty"] for seat in (SARA, VAL, WES, WIM)] == [1, 0.5, 0, None]
