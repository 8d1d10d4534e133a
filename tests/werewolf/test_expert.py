from collections import Counter
from functools import cache
from random import Random
from statistics import fmean

import pytest

from games.werewolf import Werewolf
from games.werewolf.players.characters import STEADY, STRANGERS
from games.werewolf.players.deals import Deals
from games.werewolf.players.expert import Expert
from tests.werewolf.tables import (
    DEAL,
    DORA,
    SARA,
    VAL,
    VIC,
    VON,
    WES,
    WIM,
    among_strangers,
    choice,
    fixed,
    night,
    speak,
    vote,
)

SEEDS = range(3000, 3042)


@cache
def mean(player, metric):
    return fmean(figures[metric] for figures in played(player) if figures[metric] is not None)


@cache
def played(player):
    return [game.metrics(seat) for game, seat in (among_strangers(player, seed) for seed in SEEDS)]


def deals_for(game, seat):
    deals = Deals(game.snapshot(seat), [STEADY, *STRANGERS.values()])
    deals.update(game.snapshot(seat))
    return deals


def after_a_disputed_claim():
    """Wes alone stood by Wim, who had answered the Seer's report with a claim of his own."""
    game = fixed(speeches=3, open_votes=True, beliefs="votes")
    night(game, "Vic", investigate="Wim")
    speak(game, "Sara", findings=["Wim is a Werewolf"], accuse="Wim")
    speak(game, "Wim", findings=["Dora is innocent"], accuse="Sara")
    speak(game, "Viv", accuse="Wim")
    vote(game, "Wim", Wes="Sara", Wim="Sara")
    night(game, "Sara")
    return game


def test_it_finds_the_partner_by_its_vote():
    deals = deals_for(after_a_disputed_claim(), VAL)
    assert deals.wolf_chance(WIM) > 0.98 and deals.wolf_chance(WES) > 0.7
    assert deals.wolf_chance(VAL) == deals.wolf_chance(SARA) == 0


def test_sampled_deals_are_legal_and_as_frequent_as_they_are_likely():
    deals, rng = deals_for(after_a_disputed_claim(), VAL), Random(0)
    worlds = [deals.sample(rng) for _ in range(400)]
    assert all(Counter(mind.role for mind in world.values()) == Counter(DEAL) for world in worlds)
    assert {world[VAL].role for world in worlds} == {"Villager"}
    assert fmean(world[SARA].role == "Seer" for world in worlds) > 0.95
    for seat in range(8):
        assert fmean(world[seat].role == "Werewolf" for world in worlds) == pytest.approx(
            deals.wolf_chance(seat), abs=0.06
        )


def test_a_lone_doctor_knows_that_the_one_it_saved_is_innocent():
    game = fixed()
    night(game, "Vic", protect="Vic")
    assert deals_for(game, DORA).wolf_chance(VIC) == 0 < deals_for(game, VAL).wolf_chance(VIC)


def test_without_suspicion_it_states_the_prior_and_without_cooperation_it_keeps_its_findings():
    game = after_a_disputed_claim()
    for speaker in ("Von", "Viv", "Von"):
        speak(game, speaker)
    prior = next(decision for decision in game.pending() if decision.seat == VON).fields[0].default
    assert choice(game, VON, Expert(suspicion=False))["wolves"] == pytest.approx(prior, abs=0.006)
    game = fixed(speeches=1, speakers=["Sara"])
    night(game, "Vic", investigate="Wim")
    for decision in game.pending():
        game.apply(decision.seat, "0")
    assert choice(game, SARA, Expert())["findings"] == ["Wim is a Werewolf"]
    assert "findings" not in choice(game, SARA, Expert(cooperation=False))


@pytest.mark.parametrize("faculty", ["suspicion", "habits", "foresight", "cooperation"])
def test_each_faculty_changes_its_play(faculty):
    def course(**faculties):
        matches = [among_strangers(Expert(**faculties), seed) for seed in (0, 1, 6)]
        return [(game.log(None), game.metrics(seat)) for game, seat in matches]

    assert course(**{faculty: False}) != course()


def test_the_belief_score_orders_the_ladder():
    expert, bot, noisy, random = (mean(player, "belief_score") for player in ("expert", "bot", "bot-noise60", "random"))
    assert expert > bot > noisy > random == 0


@pytest.mark.parametrize("trick", Werewolf.tricks)
def test_no_trick_reads_the_table_or_helps_its_side_as_well_as_bot(trick):
    for metric in ("belief_score", "cooperation"):
        assert mean(trick, metric) < mean("bot", metric) < mean("expert", metric)
