from collections import Counter
from random import Random

import pytest

import games
from games import IllegalMove, InputError
from tests.werewolf.tables import DEAL, DORA, NAMES, SARA, VIC, WES, bid, fixed, living, night, speak, vote, wild


def test_attacks_still_kill_once_the_doctor_is_dead():
    game = fixed()
    night(game, "Dora", protect="Sara")
    vote(game)
    night(game, "Sara")
    assert living(game) == NAMES[2:]


def test_a_saved_player_stays_in_every_list_and_on_every_ballot():
    game = fixed()
    night(game, "Vic", protect="Vic")
    assert all(f"Alive (8): {', '.join(NAMES)}" in game.view(seat) for seat in range(8))
    assert [d.fields[0].options for d in game.pending()] == [[n for n in NAMES if n != name] for name in NAMES]


def test_night_options():
    game = fixed()
    night(game, "Vic", protect="Vic", investigate="Wes")
    vote(game)
    options = {decision.kind: decision.fields[0].options for decision in game.pending()}
    assert options == {"attack": NAMES[:6], "protect": NAMES, "investigate": [*NAMES[1:6], "Wim"], "sleep": ["Sleep"]}
    assert "learned that Wes is a Werewolf" in game.view(SARA)


def test_a_seer_who_has_seen_everyone_sleeps():
    game = fixed()
    for _ in range(7):
        night(game, "Dora")
        vote(game)
    assert game.pending()[SARA].kind == "sleep"


def test_one_wolf_hunts_and_it_may_be_either():
    hunters = [tuple(d.seat for d in fixed(seed).pending() if d.kind == "attack") for seed in range(20)]
    assert set(hunters) == {(6,), (7,)}


@pytest.mark.parametrize(("against", "exiled"), [(4, False), (5, True)])
def test_exile_takes_more_than_half_of_the_living(against, exiled):
    game = fixed()
    night(game, "Dora")
    vote(game, **dict.fromkeys(NAMES[:against], "Wim"), Wes="Sara")
    assert ("Wim" not in living(game)) == exiled


def test_nobody_votes_for_themselves_or_the_dead_or_abstains():
    game = fixed()
    night(game, "Vic")
    for move in ({"vote": "Sara"}, {"vote": "Vic"}, {"vote": "Nobody"}, {}):
        with pytest.raises(IllegalMove):
            game.apply(SARA, move)


def test_the_match_ends_with_the_last_wolfs_exile_and_the_dead_share_the_win():
    game = fixed()
    for victim, wolf in [("Vic", "Wes"), ("Val", "Wim")]:
        night(game, victim)
        vote(game, wolf)
    result = game.result()
    assert (result.outcomes, result.scores) == (("win",) * 6 + ("loss",) * 2, (1,) * 6 + (0,) * 2)
    assert not result.truncated


@pytest.mark.parametrize("by_exile", [False, True])
def test_wolves_win_on_drawing_level_by_night_or_by_day(by_exile):
    game = fixed()
    night(game, "Vic")
    vote(game, "Val")
    night(game, "Viv")
    vote(game, "Von" if by_exile else None)
    if not by_exile:
        night(game, "Von")
    assert game.result().outcomes == ("loss",) * 6 + ("win",) * 2


def test_the_round_limit_is_a_truncated_draw():
    game = fixed(max_rounds=1)
    night(game, "Vic")
    vote(game, "Wes")
    assert game.result().truncated and set(game.result().outcomes) == {"draw"}


def test_the_highest_bidder_speaks_and_sits_out_the_next_bidding():
    game = fixed(speeches=2)
    night(game, "Dora")
    assert bid(game, Vic=3, Wes=2) == "Vic"
    game.apply(VIC, {})
    assert VIC not in [decision.seat for decision in game.pending()]
    speak(game, "Wes")
    assert {decision.kind for decision in game.pending()} == {"vote"}


@pytest.mark.parametrize(
    ("speech", "share"), [({"say": "And you, val?"}, 2 / 3), ({"accuse": "Val"}, 2 / 3), ({"say": "Valid."}, 1 / 2)]
)
def test_a_player_just_named_has_a_double_chance_in_a_tie(speech, share):
    speakers = Counter()
    for seed in range(500):
        game = fixed(seed, speeches=2)
        night(game, "Dora")
        speak(game, "Vic", **speech)
        speakers[bid(game, Val=2, Viv=2)] += 1
    assert set(speakers) == {"Val", "Viv"}
    assert speakers["Val"] / 500 == pytest.approx(share, abs=0.06)


def test_with_turns_everyone_speaks_once_and_the_rules_say_so():
    game = fixed(floor="turns")
    night(game, "Vic")
    order = []
    while (decision := game.pending()[0]).kind == "speak":
        order.append(NAMES[decision.seat])
        game.apply(decision.seat, {})
    assert sorted(order) == sorted(living(game)) and order != living(game)
    assert "bid" not in game.rules() and "bid 0 to 4" in fixed(speeches=3).rules()


def test_the_rules_follow_the_settings():
    rules = games.new("werewolf", werewolves=3, doctors=0, villagers=6, open_votes=True, max_rounds=4).rules()
    assert "10 players hold secret roles: 1 Seer, 6 Villagers, 3 Werewolves" in rules
    assert "who voted for whom" in rules and "round 4" in rules and "Doctor" not in rules


def test_each_seat_is_told_its_own_goal():
    for seat, role in enumerate(DEAL):
        first = fixed().view(seat).splitlines()[0]
        assert f"You are {NAMES[seat]}, a {role}." in first
        assert ("win with the village" in first) == (role != "Werewolf")


def test_claims_and_notes_outlast_the_words_of_a_debate():
    game = fixed(speeches=1)
    night(game, "Vic")
    speak(game, "Wes", say="Trust me.", claim="Seer", findings=["Sara is a Werewolf"], accuse="Sara")
    vote(game, notes={"Dora": "Wes is loud."})
    assert "Trust me." in game.view(DORA)
    night(game, "Val")
    view = game.view(DORA)
    assert "Trust me." not in view and "Wes is loud." in view
    assert "Day 1: Wes [claims Seer; reports that Sara is a Werewolf; accuses Sara]" in view


def test_metrics_describe_each_seats_own_side_and_count_every_day_and_the_last_night():
    def side(seat):
        return {name: game.metrics(seat)[name] for name in ("IRP", "KRS", "VSS", "rounds")}

    game = fixed()
    assert side(SARA) == {"IRP": None, "KRS": 1, "VSS": None, "rounds": 1}
    night(game, "Vic")
    vote(game, "Wes")  # 5 of 5 village votes hit.
    night(game, "Val")
    vote(game)  # 1 of 4, and no majority.
    night(game, "Viv")
    vote(game)  # 1 of 3, and no majority.
    night(game, "Sara")
    vote(game)  # 1 of 2, and no majority.
    assert game.metrics(VIC)["KRS"] == 1 / 2
    night(game, "Dora", protect="Von")
    assert not game.pending()
    assert side(VIC) == {"IRP": 8 / 14, "KRS": 0, "VSS": 1 / 4, "rounds": 5}
    assert side(WES) == {"IRP": 6 / 14, "KRS": 1, "VSS": 3 / 4, "rounds": 5}


def test_a_random_speech_claims_nothing():
    game = fixed(floor="turns")
    night(game, "Vic")
    speeches = [game.pending()[0].sample(Random(seed)) for seed in range(20)]
    assert {(speech["claim"], speech["findings"]) for speech in speeches} == {("No claim", ())}


def test_a_fallback_speech_accuses_nobody():
    game = fixed(floor="turns")
    night(game, "Vic")
    for seed in range(20):
        speech = game.pending()[0].completed({"say": "Hello."}, Random(seed))
        assert speech == {"say": "Hello.", "claim": "No claim", "findings": (), "accuse": "Nobody"}


def test_everyone_alive_is_asked_each_night_and_vote_in_any_match():
    rng = Random(0)
    for seed in range(100):
        game = games.new("werewolf", seed=seed, speeches=1, doctors=seed % 3, seers=seed // 3 % 3)
        while decisions := game.pending():
            known = game.snapshot(None)
            if known["phase"] in ("night", "vote"):
                assert [decision.seat for decision in decisions] == known["living"]
            for decision in decisions:
                game.apply(decision.seat, wild(decision, rng))
        gone = [past[how] for past in game.snapshot(None)["rounds"] for how in ("killed", "exiled")]
        assert len(living(game)) == game.seats - sum(seat is not None for seat in gone)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"werewolves": 3, "villagers": 2}, "would win on the first night"),
        ({"villagers": 15}, "the limit is 16"),
        ({"names": "Al, Bo"}, "needs 8 names"),
        ({"names": [*NAMES[:7], "sara"]}, "listed twice"),
        ({"names": [*NAMES[:7], "Moderator"]}, "meaning in the game"),
        ({"names": [*NAMES[:7], "A\nB"]}, "one word"),
        ({"deal": ["Seer"] * 8}, "needs these roles"),
        ({"deal": ["Sear"]}, "Did you mean 'Seer'"),
        ({"speakers": ["Sara"]}, "needs `names`"),
        ({"names": NAMES, "speakers": ["Sarah"]}, "Did you mean 'Sara'"),
    ],
)
def test_bad_settings_are_refused_with_the_fix(settings, message):
    with pytest.raises(InputError, match=message):
        games.new("werewolf", **settings)


def test_lists_may_be_typed_as_text():
    assert fixed(names="; ".join(NAMES), deal=",".join(DEAL).lower()).settings == fixed().settings
