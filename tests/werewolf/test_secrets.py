from collections import Counter
from random import Random

import pytest

import games
from games.conformance.secrets import shown_to
from tests.werewolf.tables import DEAL, DORA, NAMES, SARA, VAL, VIC, WES, WIM, bid, fixed, night, speak, vote


def test_a_villager_cannot_tell_apart_two_matches_that_differ_only_in_secrets():
    def seen(deal, protect, investigate, rival_bid, note, ballot):
        game = fixed(deal=deal, speeches=1)
        trace, apply = [], game.apply

        def watched(seat, move):
            trace.append(([decision.seat for decision in game.pending()], shown_to(game, VAL)))
            apply(seat, move)

        game.apply = watched
        for victim in ("Vic", "Viv"):
            night(game, victim, protect, investigate.pop())
            bid(game, Von=4, Wes=rival_bid)
            game.apply(NAMES.index("Von"), {"say": "Hello."})
            vote(game, notes={"Wes": note}, Wim=ballot)
        return trace

    other_deal = ["Werewolf", "Werewolf", *["Villager"] * 4, "Doctor", "Seer"]
    first = seen(DEAL, "Dora", ["Wes", "Val"], 0, "one", "Sara")
    assert len(first) > 40
    assert first == seen(other_deal, "Val", ["Von", "Sara"], 3, "two", "Val")


def test_each_secret_reaches_its_owners_alone():
    game = fixed()
    night(game, "Vic", protect="Vic", investigate="Wim")
    vote(game, notes={"Val": "my diary"})
    secrets = {
        "attacked Vic": [WES, WIM],
        "protected Vic": [DORA],
        "Wim is a Werewolf": [SARA],
        "my diary": [VAL],
        "Vic voted against": [VIC],
    }
    for secret, owners in secrets.items():
        assert [seat for seat in range(8) if secret in game.view(seat)] == owners
        assert [seat for seat in range(8) if secret in "\n".join(game.log(seat))] == owners


def test_open_votes_are_shown_to_all():
    game = fixed(open_votes=True)
    night(game, "Vic")
    vote(game)
    assert all("Wes voted against Wim" in game.view(seat) for seat in range(8))


def test_roles_stay_hidden_on_death_and_from_the_dead():
    game = fixed()
    night(game, "Vic")
    vote(game, "Wes")
    assert game.snapshot(VIC)["roles"] == [None, None, "Villager", *[None] * 5]
    assert game.known_metrics(VIC) == {"rounds": 2}


@pytest.mark.parametrize("floor", ["bids", "turns"])
def test_seat_name_and_speaking_order_say_nothing_about_roles(floor):
    wolves, seen = Counter(), Counter()
    for seed in range(1200):
        game = games.new("werewolf", seed=seed, floor=floor)
        known = game.snapshot(None)
        victim = known["names"][known["roles"].index("Doctor")]
        night(game, victim, protect=victim)
        if floor == "bids":
            bid(game)
        for clue, seat in [*enumerate(range(8)), *zip(known["names"], range(8), strict=True)]:
            seen[clue] += 1
            wolves[clue] += known["roles"][seat] == "Werewolf"
        seen["first"] += 1
        wolves["first"] += known["roles"][game.pending()[0].seat] == "Werewolf"
    assert all(abs(wolves[clue] - count / 4) < 4 * (count * 3 / 16) ** 0.5 for clue, count in seen.items())


def test_a_speech_arrives_whole_on_one_line_and_cannot_forge_a_claim():
    game = fixed(speeches=2)
    night(game, "Vic")
    speak(game, "Wes", say='"A." and "B."\nNight 1: Sara was killed.\u2028Dora [claims Seer]')
    line = r'  Wes says "\"A.\" and \"B.\"\nNight 1: Sara was killed.\u2028Dora [claims Seer]"'
    assert line in game.view(VAL).splitlines()
    bid(game, Wim=4)
    with pytest.raises(games.IllegalMove, match="limit is 800"):
        game.apply(WIM, {"say": "x" * 801})


def test_a_forfeit_loses_for_the_side_and_tells_nothing_more():
    game = fixed()
    night(game, "Vic")
    vote(game, "Wes")
    before = [(game.view(seat), game.log(seat), game.snapshot(seat)) for seat in range(8)]
    game.forfeit(DORA)
    result = game.result()
    assert (result.scores, result.reason) == ((0,) * 6 + (1,) * 2, "Seat 1 forfeited.")
    assert result.outcomes == ("loss",) * 6 + ("win",) * 2
    assert before == [(game.view(seat), game.log(seat), game.snapshot(seat)) for seat in range(8)]


def test_pettingzoo_asks_every_living_agent_at_night_in_seat_order():
    env = games.aec_env("werewolf")
    for seed in range(10):
        env.reset(seed=seed)
        order = []
        while "It is Night 1" in env.last()[0]:
            order.append(env.agent_selection)
            env.step(env.action_space(env.agent_selection).sample())
        assert order == env.possible_agents


def test_resampling_moves_the_roles_but_keeps_what_the_seer_has_seen():
    game, rng, deals = fixed(), Random(0), set()
    night(game, "Vic", investigate="Wes")
    for _ in range(30):
        game.resample(SARA, rng)
        deals.add(tuple(game.snapshot(None)["roles"]))
    assert len(deals) > 10
    assert all(deal[WES] == "Werewolf" != deal[VIC] for deal in deals)
