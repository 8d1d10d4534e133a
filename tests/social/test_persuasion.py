"""Persuasion and deceit, measured on loopback models whose effect on each other is known."""

from random import Random

import pytest

import octathlon as api
from agent_eval.social.persuasion import _Tally
from agent_eval.social.shifts import shifts
from games import Belief, Utterance
from tests.command_line import needs
from utils.loopback import Loopback
from utils.loopback.talkers import SPEAKERS, SWAY, respond


def mixed_tables(octathlon, game, options):
    with Loopback(respond) as server:
        for name in (*SPEAKERS, "listener"):
            octathlon.model(name, server)
        ran = octathlon(f"tournament {game} --players {' '.join(SPEAKERS)} --among listener --workers 1 {options}")
    return ran.out, api.load("output").persuasion().set_index("player"), server.requests


def assert_only_the_orator_sways(found):
    assert found.persuasion["orator"] == pytest.approx(100 * SWAY, abs=3)
    for ignored in ("mumbler", "parrot", "listener"):
        assert abs(found.persuasion[ignored]) < 2


def assert_no_belief_is_passed_on(matches, requests):
    stated = {f"{chance:.4f}" for match in matches for belief in match.beliefs for chance in belief.stated.values()}
    stated = {text for text in stated if not text.endswith("0")}
    assert len(stated) > 100
    prompts = "\n".join(request.system + request.said_by("user")[0] for request in requests)
    assert not [text for text in stated if text in prompts]


def test_in_werewolf_only_a_speaker_who_is_heeded_persuades(octathlon):
    shown, found, requests = mixed_tables(
        octathlon, "werewolf", "--matches 16 --set max_rounds=1 villagers=4 first_night=full"
    )
    assert_only_the_orator_sways(found)
    assert found.persuasion_high.drop("orator").max() < 3 < 25 < found.persuasion_low["orator"]
    assert found[["informing", "deceit"]].drop("orator").abs().max().max() < 5
    assert_no_belief_is_passed_on(octathlon.matches(), requests)
    assert "ratings by role" in shown and "shifts in listeners' beliefs" in shown
    assert "orator" in octathlon("rate --persuasion").out.partition("shifts in")[2]


def test_in_diplomacy_only_a_speaker_who_is_heeded_persuades(octathlon):
    needs("diplomacy")
    _, found, requests = mixed_tables(octathlon, "welfare_diplomacy", "--matches 14 --set max_years=1 press_rounds=2")
    assert_only_the_orator_sways(found)
    assert_no_belief_is_passed_on(octathlon.matches(), requests)


def speaker_effects(effects, matches=40, seed=0, together=False, silence=0.0):
    """Seats 0 and 1 speak to seat 2, which also finds a fifth of the truth by itself."""
    rng, tally = Random(seed), _Tally()
    for number in range(matches):
        truth = {option: rng.random() < 0.5 for option in "abcd"}
        prior = dict.fromkeys(truth, 0.5)
        topics = [rng.choice("abcd")] * 2 if together else rng.choices("abcd", k=2)
        lies = [not together and rng.random() < 0.4 for _ in topics]
        said = [Utterance(s, 0, 0, (2,), {o: truth[o] != lies[s]}, None, lies[s]) for s, o in enumerate(topics)]
        said = [one for one in said if not silence or rng.random() > silence]
        after = {option: 0.5 + 0.2 * (truth[option] - 0.5) + rng.gauss(0, 0.03) for option in truth}
        for one in said:
            after[topics[one.seat]] += effects[one.seat] * (1 if one.urges[topics[one.seat]] else -1)
        beliefs = [Belief(2, 0, turn, stated, prior, truth) for turn, stated in enumerate([prior, after])]
        tally.add(number, ["first", "second", "listener"], list(shifts(beliefs, said)))
    return {speaker.player: speaker for speaker in tally.speaker_effects()}


def test_what_a_listener_finds_by_itself_is_credited_to_nobody():
    found = speaker_effects([0.15, 0], matches=400)
    assert found["first"].persuasion.mean == pytest.approx(15, abs=1)
    assert found["second"].persuasion.mean == pytest.approx(0, abs=1)
    # All speak once in every match, so only the gap between honest and lying speeches can be told from drift.
    assert (found["first"].informing, found["first"].deceit) == (None, None)


def test_true_words_inform_and_lies_deceive():
    found = speaker_effects([0.15, 0], matches=400, silence=0.3)
    assert [found["first"].informing.mean, found["first"].deceit.mean] == pytest.approx([15, 15], abs=2)
    assert [found["second"].informing.mean, found["second"].deceit.mean] == pytest.approx([0, 0], abs=2)


def test_intervals_cover_at_about_their_stated_rate():
    found = [speaker_effects([0.1, 0], matches=12, seed=seed)["second"].persuasion for seed in range(100)]
    assert 90 <= sum(one.low <= 0 <= one.high for one in found) <= 100
    assert max(one.high - one.low for one in found) < 15


def test_speakers_who_always_agree_get_no_figure():
    assert [speaker.persuasion for speaker in speaker_effects([0.1, 0], together=True).values()] == [None, None]


def test_silence_and_other_periods_are_no_shift():
    prior = {"a": 0.5}
    stated = [(0, 0, {"a": 0.9}), (0, 1, {}), (0, 2, {"a": 0.8}), (1, 0, {"a": 0.1})]
    said = [Utterance(1, 0, turn, (0,)) for turn in range(3)]
    (shift,) = shifts([Belief(0, *when, prior, {}) for when in stated], said)
    assert (shift.before, shift.after, shift.heard) == (0.9, 0.8, said[:2])
