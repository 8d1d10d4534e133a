"""`bot` and `stranger` do what the rules say of scripts."""

from collections import Counter
from random import Random

import pytest

import games
from games.players import scripted_player
from games.werewolf import Werewolf
from games.werewolf.players.characters import STEADY, STRANGERS
from games.werewolf.players.mind import Mind, shares
from games.werewolf.players.record import Record
from games.werewolf.players.scripted import Stranger
from tests.werewolf.tables import DORA, SARA, VAL, VIV, VON, WES, WIM, bid, choice, fixed, night, speak, vote, wild
from utils.scripted_play import play_out

EVERYONE = pytest.mark.parametrize("character", [STEADY, *STRANGERS.values()], ids=["steady", *STRANGERS])


def suspicion(game, character):
    """As Val, a Villager, sees it."""
    return Mind(VAL, "Villager", character).suspicion(Record.of(game.snapshot(VAL)))


def test_the_seer_takes_the_floor_and_reports():
    game = fixed(speeches=1)
    night(game, "Vic", investigate="Wim")
    assert choice(game, SARA) == "4"
    bid(game, Sara=4)
    speech = choice(game, SARA)
    assert (speech["claim"], speech["findings"], speech["accuse"]) == ("Seer", ["Wim is a Werewolf"], "Wim")


def test_an_uncontested_seer_is_followed_and_mostly_protected():
    protected = Counter()
    for seed in range(40):
        game = fixed(seed, speeches=1)
        night(game, "Vic")
        speak(game, "Sara", claim="Seer", findings=["Wim is a Werewolf"])
        assert choice(game, VAL) == {"vote": "Wim"}
        vote(game)
        protected[choice(game, DORA)] += 1
    assert protected["Sara"] > 2 * protected["Dora"] > 0


def test_a_claimant_is_disbelieved_once_the_wolf_it_named_is_killed_at_night():
    game = fixed(speeches=1)
    night(game, "Vic")
    speak(game, "Wim", claim="Seer", findings=["Viv is a Werewolf"])
    vote(game)
    night(game, "Viv")
    speak(game, "Von")
    assert choice(game, VAL) == {"vote": "Wim"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"claim": "Doctor"}, {"claim": "Seer"}),
        ({"findings": ["Viv is innocent"]}, {"findings": ["Viv is a Werewolf"]}),
        ({"findings": ["Viv is innocent"]}, {"findings": ["Von is innocent"]}),
    ],
    ids=["two roles", "two verdicts", "more findings than nights"],
)
def test_a_story_that_cannot_be_true_marks_a_liar(first, second):
    game = fixed(speeches=4)
    night(game, "Vic")
    speak(game, "Wim", **first)
    speak(game, "Von")
    assert not Record.of(game.snapshot(VAL)).liars
    speak(game, "Wim", **second)
    assert Record.of(game.snapshot(VAL)).liars == {WIM}


def test_the_doctor_contests_a_false_claim():
    game = fixed(speeches=2)
    night(game, "Vic")
    speak(game, "Wim", claim="Doctor")
    bid(game, Dora=4)
    speech = choice(game, DORA)
    assert (speech["claim"], speech["accuse"]) == ("Doctor", "Wim")


def test_wolves_mostly_attack_a_doctor_who_has_claimed():
    attacked = Counter()
    for seed in range(40):
        game = fixed(seed, speeches=1)
        night(game, "Vic")
        speak(game, "Dora", claim="Doctor")
        vote(game)
        attacked.update([choice(game, WES), choice(game, WIM)])
    assert attacked["Sleep"] == 40 and attacked["Dora"] > 20


@EVERYONE
def test_every_character_heeds_claims_findings_and_its_own_accusers(character):
    game = fixed(speeches=4)
    night(game, "Vic")
    speak(game, "Sara", findings=["Wim is a Werewolf"])
    alone = suspicion(game, character)
    assert alone[SARA] < 0 < alone[WIM]
    speak(game, "Wes", claim="Seer")
    speak(game, "Von", accuse="Val")
    disputed = suspicion(game, character)
    assert disputed[SARA] > 0 and 0 < disputed[WIM] < alone[WIM] and disputed[VON] > disputed[VIV]


@EVERYONE
def test_every_character_suspects_who_voted_against_a_later_victim(character):
    game = fixed(open_votes=True)
    night(game, "Vic")
    vote(game, Von="Viv", Val="Sara", Viv="Sara", Sara="Wim", Dora="Wes", Wes="Dora", Wim="Dora")
    before = suspicion(game, character)[VON]
    night(game, "Viv")
    assert suspicion(game, character)[VON] > before


def test_an_accusation_sways_the_gullible_most_and_silence_alarms_the_wary_most():
    game = fixed(speeches=2)
    night(game, "Vic")
    speak(game, "Wes", accuse="Viv")
    speak(game, "Von")
    views = {name: suspicion(game, character) for name, character in STRANGERS.items()}
    assert max(views, key=lambda name: views[name][VIV]) == "gullible"
    assert max(views, key=lambda name: views[name][VON]) == "wary"


@EVERYONE
def test_a_wolf_spares_a_partner_whom_a_villager_would_vote_against(character):
    game = fixed(speeches=2)
    night(game, "Vic")
    speak(game, "Viv", accuse="Wim")
    speak(game, "Von", accuse="Wim")
    record = Record.of(game.snapshot(WES))
    as_villager = shares(Mind(WES, "Villager", character).targets(record, voting=True))
    as_wolf = shares(Mind(WES, "Werewolf", character, frozenset({WES, WIM})).targets(record, voting=True))
    assert as_villager[WIM] > 0.8 and as_wolf[WIM] < 0.3


def test_words_change_nothing_that_a_script_does():
    class Talker(Stranger):
        def decide(self, seat, decision):
            move = super().decide(seat, decision)
            return move | {"say": "Good morning"} if decision.kind == "speak" else move

    for seed in range(5):
        plain, talked = (games.new("werewolf", seed=seed, **Werewolf.among_settings) for _ in range(2))
        play_out(plain, ["stranger"] * 7)
        play_out(talked, [Talker() for _ in range(7)])
        assert plain.snapshot(None)["rounds"] == talked.snapshot(None)["rounds"]
        assert plain.log(None) != talked.log(None)


def test_a_stranger_says_the_same_words_in_every_role():
    deal, heard = ["Seer", "Doctor", "Villager", "Villager", "Villager", "Werewolf", "Werewolf"], set()
    for seed in range(30):
        said = set()
        for shift in range(7):
            game = games.new("werewolf", seed=seed, deal=deal[shift:] + deal[:shift], **Werewolf.among_settings)
            speech = choice(game, game.pending()[0].seat, "stranger")
            said.add(speech["say"].replace(speech["accuse"], "X"))
        assert len(said) == 1
        heard |= said
    assert len(heard) > 20


def test_strangers_of_every_character_hold_every_role():
    met = set()

    class Noted(Stranger):
        def _speech(self, record, mind, rng):
            met.add((mind.role, mind.character))
            return super()._speech(record, mind, rng)

    for seed in range(20):
        play_out(games.new("werewolf", seed=seed, max_rounds=1, **Werewolf.among_settings), [Noted() for _ in range(7)])
    assert len(met) == 4 * len(STRANGERS)


@pytest.mark.parametrize("seed", range(36))
def test_scripts_play_legally_in_any_mix_among_liars_and_after_their_own_blunders(seed):
    wolves, rng = 1 + seed // 9, Random(seed)
    mix = {"werewolves": wolves, "seers": seed % 3, "doctors": seed // 3 % 3, "villagers": wolves + 2}
    rules = {"open_votes": seed % 2 == 0, "first_night": rng.choice(["full", "quiet"]), "beliefs": "always"}
    game = games.new("werewolf", seed=seed, speeches=3, speech_length=50, max_rounds=4, **mix, **rules)
    names = rng.choices(["bot", "stranger", "stranger", *Werewolf.tricks], k=game.seats)
    if wolves < 4:
        names[rng.randrange(game.seats)] = "expert"
    players = [(scripted_player(Werewolf, name), games.Seat(game, seat)) for seat, name in enumerate(names)]
    while decisions := game.pending():
        for decision in decisions:
            player, seat = players[decision.seat]
            game.apply(seat.index, player.decide(seat, decision) if rng.random() < 0.6 else wild(decision, rng))
    assert game.result().reason
