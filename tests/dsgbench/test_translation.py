import copy

import pytest
import yaml

import games
from games import EngineMissing
from octathlon.tasks.dsgbench.dialect import dialect
from octathlon.tasks.files import read_tasks
from utils.loopback import Loopback

pytestmark = pytest.mark.usefixtures("models")


def read(octathlon, data, name="task"):
    (task,) = read_tasks(octathlon.write(f"lab/tasks/{name}.yaml", data)).tasks
    return task


def seated(task):
    (lineup,) = task.lineups
    return [(entry.label, entry.evaluated) for entry in lineup]


def test_the_table_names_only_settings_that_exist():
    for environment in dialect().environments.values():
        settings = games.load(environment.game).settings_type
        assert {key.to for key in environment.keys.values() if key.to} <= settings.model_fields.keys()
        for key in environment.keys.values():
            for value in key.values.values() if key.to and key.values else ():
                assert getattr(settings.read(environment.implies | {key.to: value}), key.to) == value


def test_one_entry_holds_both_seats_and_they_never_swap(octathlon, stratego):
    task = read(octathlon, stratego)
    assert (task.game, task.table.scene, task.name) == ("stratego", "fixed", "eval_mine_vs_rival")
    assert seated(task) == [("mine", True), ("rival", False)]
    assert task.folder.as_posix() == "mine/stratego/scene2/mine_fixed"


@pytest.mark.parametrize(("scene", "village"), [(1, True), (2, False)])
def test_the_scene_says_which_side_is_evaluated(octathlon, werewolf, scene, village):
    assert seated(read(octathlon, werewolf(scene))) == [("mine", village)] * 6 + [("rival", not village)] * 2


def test_the_listed_powers_are_evaluated(octathlon):
    powers = ["Austria", "England", "France", "Germany", "Italy", "Russia", "Turkey"]
    game = {"game_name": "WelfareDiplomacyEnv", "game_exploiter_powers": "italy, Turkey", "RL_unit_threshold": 10}
    game |= {"game_max_message_rounds": -1, "game_max_years": 4, "game_early_stop_max_years": 2}
    game |= {"game_super_exploiter_powers": "Russia"}
    agents = [{"agent_power": power, "agent_model_config": "mine"} for power in reversed(powers)]
    task = read(octathlon, {"game": game, "agent": agents})
    assert [evaluated for _, evaluated in seated(task)] == [power in ("Italy", "Turkey") for power in powers]
    assert [label for label, _ in seated(task)] == ["mine"] * 5 + ["exploiter", "mine"]
    assert (task.settings.press_rounds, task.settings.max_years, task.settings.stop_after_years) == (0, 4, 2)


def test_a_person_can_be_the_opponent(octathlon, stratego):
    stratego["game"]["game_mode"] = "agent_vs_human"
    assert seated(read(octathlon, stratego)) == [("mine", True), ("human", False)]


def test_letter_case_and_our_own_keys_are_welcome(octathlon, stratego):
    stratego["game"] = {"Game_Name": "strategomultiagentenv", "GAME_INIT": "Fixed", "max_plies": 8}
    task = read(octathlon, stratego)
    assert (task.table.scene, task.settings.max_plies) == ("fixed", 8)


@pytest.mark.parametrize(
    ("section", "key", "value", "message"),
    [
        ("game", "game_name", "StrategoEnv", "Did you mean"),
        ("game", "game_init", "fixd", "game.game_init: unknown value 'fixd'. Did you mean 'fixed'?"),
        ("game", "game_mod", "agent_vs_agent", "unknown key 'game_mod'"),
        ("eval", "weave_prj_name", "${game_inti}", "unknown placeholder 'game_inti'. Did you mean 'game_init'?"),
        ("eval", "weave_prj_name", "${agent_name/3}", "names an agent that is not there"),
    ],
)
def test_a_mistake_is_named(octathlon, stratego, section, key, value, message):
    stratego[section][key] = value
    ran = octathlon("run --dry-run", octathlon.write("lab/tasks/task.yaml", stratego), status=2)
    assert message in ran.err
    assert "task.yaml" in ran.err


def test_a_key_with_no_effect_is_noted_once_and_its_value_goes_nowhere(octathlon, stratego):
    stratego["agent"][0]["pinecone_key"] = "very-secret"
    other = copy.deepcopy(stratego)
    other["game"]["game_init"] = "random"
    octathlon.write("lab/tasks/a.yaml", stratego), octathlon.write("lab/tasks/b.yaml", other)
    out = octathlon("run --cfg_path lab/tasks --no-llm --set max_plies=2").out
    assert [out.count(key) for key in ("agent_prompt", "pinecone_key", "very-secret", "game_init")] == [1, 1, 0, 0]
    assert len(octathlon.matches()) == 4
    assert not any(b"very-secret" in path.read_bytes() for path in octathlon.folder.glob("output/**/*.*"))


def test_the_real_engine_is_asked_for_and_the_simulator_offered(octathlon, stratego, monkeypatch):
    def missing(settings):
        if settings.engine != "sim":
            raise EngineMissing("it is not installed.")

    monkeypatch.setattr(games.load("streetfight3"), "require_engine", missing)
    stratego["game"] = {"game_name": "StreetFight3Env", "asynch_mode": False}
    stratego["eval"] = {}
    octathlon.write("lab/tasks/fight.yaml", stratego)
    octathlon("run lab/tasks --dry-run")
    assert "--set engine=sim" in octathlon("run lab/tasks --no-llm", status=2).err
    octathlon("run lab/tasks --no-llm --set engine=sim round_seconds=2")
    assert [match.summary.simulated for match in octathlon.matches()] == [True]


def test_a_task_list_is_read_and_never_run(octathlon, stratego):
    for name in ("wanted", "unwanted"):
        octathlon.write(f"lab/tasks/{name}.yaml", stratego | {"eval": {"weave_prj_name": f"the_{name}"}})
    source = "open('ran', 'w')\nROOT = 'C:\\dsg'\nTASKS = {\n  'first': 'wanted.yaml',\n  # 'no': 'unwanted.yaml',\n}\n"
    octathlon.write("tasks_config.py", "\ufeff" + source)
    for line in ("--cfg_path lab/tasks", "--cfg_path lab/tasks --tasks first", "tasks_config.py --cfg_path lab/tasks"):
        out = octathlon(f"run {line} --dry-run --no-llm --set max_plies=2").out
        assert ("the_wanted" in out, "the_unwanted" in out) == (True, False)
    assert not (octathlon.folder / "ran").exists()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("TASKS = {n: n + '.yaml' for n in 'ab'}", "never run"),
        ("TASKS = {'a': 'task.yaml'}\nTASKS.update(b='b.yaml')", "never run"),
        ("TASKS = {'a': 'gone.yaml'}", "gone.yaml, which is not there"),
        ("KEY = 'very-secret\nTASKS = {}", "line 1"),
        ("JOBS = {}", "has no TASKS"),
    ],
)
def test_a_task_list_that_is_not_plain_data_is_refused(octathlon, stratego, source, message):
    octathlon.write("lab/tasks/task.yaml", stratego), octathlon.write("tasks_config.py", source)
    err = octathlon("run --cfg_path lab/tasks --dry-run", status=2).err
    assert message in err
    assert "very-secret" not in err


def test_a_file_that_a_setting_names_is_found_beside_the_task(octathlon):
    octathlon.write("lab/tasks/deck.yaml", "nonsense: 1")
    task = {"game": {"game_name": "monopoly_deal", "deck": "deck.yaml"}, "agent": ["bot", "random"]}
    assert "nonsense" in octathlon("run", octathlon.write("lab/tasks/task.yaml", task), status=2).err


def test_every_published_file_loads(octathlon, published):
    for folder in ("eval_config_base", "eval_configs"):
        tasks = [task for path in sorted((published / folder).iterdir()) for task in read_tasks(path).tasks]
        assert len(tasks) == 16
        assert not any(task.table.simulated or "$" in task.name for task in tasks)
    assert {entry.label for task in tasks for entry in task.players if entry.evaluated} == {"GPT-4o"}
    assert [task.table.real_time for task in tasks] == ["asyTrue" in task.name for task in tasks]
    for path in (published / "llm_configs").iterdir():
        task = read(octathlon, {"game": "dominion", "agent": [str(path), "bot"]})
        assert task.players[0].config.temperature == 0.2


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("civ_scene1", "max_turns=2"),
        ("starcraft2_scene2", "engine=sim max_minutes=0.5"),
        ("stratego_scene1", "max_plies=4"),
        ("streetfight3_scene1", "engine=sim round_seconds=2"),
        ("welfare_diplomacy_scene1", "max_years=1 press_rounds=1"),
        ("werewolf_scene2", "max_rounds=1"),
    ],
)
def test_a_published_task_of_each_game_runs_against_a_loopback_model(octathlon, published, name, short):
    (path,) = (published / "eval_configs").glob(f"*_{name}_*")
    with Loopback() as server:
        for config in (published / "llm_configs").iterdir():
            config.write_text(yaml.safe_dump(yaml.safe_load(config.read_text()) | {"api_url": server.url}))
        octathlon(f"run --cfg_path theirs/eval_configs --tasks {path.stem} --matches 1 --set {short}")
    place = octathlon.folder / yaml.safe_load(path.read_text())["eval"]["output_path"]
    assert len(list(place.glob("*.json"))) == 1
    assert server.billed.calls > 0
    octathlon("score")
    assert (octathlon.folder / "output/ability_score/model_ability_scores.csv").read_text().split("\n")[1][
        :7
    ] == "GPT-4o,"
