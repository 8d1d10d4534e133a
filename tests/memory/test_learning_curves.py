import random
from statistics import fmean

from agent_eval.ratings.learning import curves
from agent_eval.records.trajectory import Series
from tests.memory.doors import note_taker
from utils.loopback import Loopback


def test_a_model_that_reads_its_notes_rises_and_is_flat_without(octathlon, doors):
    with Loopback(note_taker) as server:
        octathlon.model("m", server)
        ran = octathlon("learn doors --players m bot --matches 20 --series 5 --workers 1")
    (curve,) = curves(match.summary for match in octathlon.matches())
    first, *_, last = curve.blocks
    assert (curve.player, curve.series, curve.notes) == ("m+memory", 5, [])
    assert first.with_memory.mean < last.with_memory.mean == 1
    assert all(block.without.low <= 0.5 <= block.without.high for block in curve.blocks)  # Chance gives a half.
    assert 0.3 < curve.gain.low < 0.5 < curve.gain.high
    assert "Memory helps" in ran.out
    assert octathlon("curve").out in ran.out


def test_players_with_memory_get_no_ability_score(octathlon):
    with Loopback() as server:
        octathlon.model("m", server)
        octathlon("learn tricks --players m --matches 2")
    ran = octathlon("score")
    assert "Left out 2 match(es) with a player that has memory" in ran.err
    assert "m+memory" not in ran.out
    assert "\nm " in ran.out


def test_the_interval_of_the_gain_holds_zero_when_memory_does_nothing(octathlon):
    """Each series has a strength of its own, as notes that went well or badly would give it."""
    with Loopback() as server:
        octathlon.model("m", server)
        octathlon("learn tricks --players m --matches 1")
    control, learner = sorted((m.summary for m in octathlon.matches()), key=lambda summary: summary.series is not None)
    rng = random.Random(0)

    def played(summary, chance, **changes):
        ranks = (1, 2) if rng.random() < chance else (2, 1)
        seats = [seat.model_copy(update={"rank": rank}) for seat, rank in zip(summary.seats, ranks, strict=True)]
        return summary.model_copy(update={"seats": seats, **changes})

    def gain():
        matches = [played(control, 0.5, seed=seed) for seed in range(40)]
        for name in "abcdef":
            chance = rng.uniform(0.1, 0.9)
            matches += [played(learner, chance, series=Series(id=name, number=number)) for number in range(12)]
        return curves(matches)[0].gain

    assert fmean(found.low <= 0 <= found.high for found in (gain() for _ in range(100))) >= 0.93


def test_a_series_whose_middle_was_played_again_is_reported(octathlon):
    with Loopback(lambda request: f"1\n\nnote {request.number}") as server:
        octathlon.model("m", server, memory=True)
        octathlon("play tricks --players m bot --matches 2 --set cards=1")
        first = next(m.summary for m in octathlon.matches() if m.summary.series.number == 0)
        next(octathlon.folder.rglob(f"{first.match_id}.json")).unlink()
        octathlon("play tricks --players m bot --matches 2 --set cards=1")
    assert "read other notes" in octathlon("curve").out


def test_opponents_that_would_spoil_the_comparison_are_refused(octathlon):
    octathlon.write("configs/llm_configs/m.yaml", {"model_name": "gpt-4o"})
    octathlon.write("configs/llm_configs/keen.yaml", {"model_name": "gpt-4o", "memory": True})
    assert "under another name" in octathlon("learn tricks --players m m --dry-run", status=2).err
    assert "keen has memory" in octathlon("learn tricks --players m keen --dry-run", status=2).err


def test_only_a_model_can_learn(octathlon):
    assert "Name a model first" in octathlon("learn tricks --players bot random", status=2).err
    octathlon("play tricks --players bot random")
    assert "no player there has memory" in octathlon("curve", status=2).err
