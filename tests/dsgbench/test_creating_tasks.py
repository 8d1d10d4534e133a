import subprocess
import sys

import pytest
import yaml

import games
from octathlon.tasks.files import read_tasks
from tests.command_line import ROOT

pytestmark = pytest.mark.usefixtures("models")


def contents(folder):
    return {path.name: yaml.safe_load(path.read_text(encoding="utf-8")) for path in folder.iterdir()}


def test_the_published_tasks_are_reproduced(octathlon, published):
    octathlon("create-yaml --base theirs/eval_config_base --models GPT-4o --output theirs/made")
    assert len(contents(published / "made")) == 16
    assert contents(published / "made") == contents(published / "eval_configs")


def test_our_base_files_give_a_task_for_each_scene_and_model(octathlon):
    subprocess.run([sys.executable, ROOT / "create_yaml.py", "--models", "gpt-4o-mini", "a/b:free"], check=True)
    files = sorted((octathlon.folder / "configs/eval_configs").iterdir())
    tasks = {path.stem: read_tasks(path).tasks[0] for path in files}
    assert len(tasks) == 2 * len(list((ROOT / "configs/eval_config_base").iterdir()))
    assert {task.game for task in tasks.values()} >= {*games.names()} - {"tricks", "tug", "race"}
    assert len({task.folder for task in tasks.values()}) == len(tasks)
    rush = tasks["eval_a-b-free_starcraft2_scene4_agent_vs_computer_rush_asyTrue"]
    assert rush.folder.as_posix() == "a-b-free/starcraft2/scene4/a-b-free_vs_computer_rush_asyTrue"
    assert rush.players[0].label == "a/b:free"
    assert "eval_gpt-4o-mini_civ_scene1_agent_run_myagent_T1_WORLDSMALL" in tasks


def test_the_model_takes_the_evaluated_side_and_no_key_is_copied(octathlon, werewolf):
    base = werewolf(2)
    base["agent"][0]["pinecone_key"] = "very-secret"
    octathlon.write("lab/base/scene2.yaml", base)
    octathlon("create-yaml --base lab/base --output lab/tasks --models mine --opponent rival")
    ((name, task),) = contents(octathlon.folder / "lab/tasks").items()
    assert name == "scene2_rival_vs_mine.yaml"
    assert [agent["agent_model_config"] for agent in task["agent"]] == ["rival.yaml"] * 6 + ["mine.yaml"] * 2
    assert "very-secret" not in str(task)


def test_a_dry_run_lists_and_a_mistake_writes_nothing(octathlon):
    out = octathlon("create-yaml --models bot --opponent random --games dominion --dry-run").out
    assert out.splitlines()[0] == "eval_bot_dominion_scene1_bot_vs_random"
    assert "Did you mean 'gpt-4o-mini'?" in octathlon("create-yaml --models bot gpt4o-mini", status=2).err
    assert not (octathlon.folder / "configs").exists()


def test_base_files_are_never_overwritten_and_tasks_never_overwrite_each_other(octathlon, stratego):
    stratego["eval"]["weave_prj_name"] = "same"
    octathlon.write("lab/base/one.yaml", stratego)
    line = "create-yaml --base lab/base --models mine rival --output"
    assert "holds the base files" in octathlon(line, "lab/base", status=2).err
    assert "two tasks would be called same" in octathlon(line, "lab/tasks", status=2).err
