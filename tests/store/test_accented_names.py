"""An accent may be part of its letter or a mark after it. The name is the same."""

from pathlib import Path

import pytest

from octathlon.tasks.players import player_named

ONE, TWO = "zo\u00e9", "zoe\u0301"


@pytest.mark.parametrize("on_disk", [ONE, TWO], ids=["composed", "decomposed"])
@pytest.mark.parametrize("name", ["{0}+{0}", "configs/{0}.yaml+{0}", "openai:{0}"])
def test_both_spellings_give_one_entrant(octathlon, on_disk, name):
    octathlon.write(f"configs/{on_disk}.txt", "[system]\n{{rules}}\n[user]\n{{view}}\n{{form}}")
    octathlon.write(f"configs/{on_disk}.yaml", {"model_name": "gpt-4o", "variants": {"prompt": [f"{on_disk}.txt"]}})
    first, second = (player_named(name.format(typed), None, [Path("configs")]).entrant for typed in (ONE, TWO))
    assert first == second
    assert first.label in (f"{ONE}+{ONE}", f"openai:{ONE}")


@pytest.mark.parametrize(("saved", "typed"), [(ONE, TWO), (TWO, ONE)], ids=["composed", "decomposed"])
def test_every_command_finds_the_player(octathlon, saved, typed):
    def task(label):
        return {"game": "tricks", "agent": [{"player": "bot", "label": label}, "random"]}

    octathlon.write(f"configs/eval_configs/{saved}.yaml", task(saved))
    octathlon(f"run --tasks {typed}")
    assert "Played 0 matches" in octathlon("run", octathlon.write("again.yaml", task(typed))).out
    octathlon(f"rate output --anchor {typed}")
    octathlon(f"compare output {typed} random")
    octathlon(f"report output --replays 0 --anchor {typed}")
    octathlon(f"export output --format trajectories --player {typed} --to rows.jsonl")
