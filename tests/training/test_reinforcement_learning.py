import gymnasium
import pytest

import games
from examples import train_dominion
from games.envs.gymnasium_ids import env_id
from tests.command_line import needing_an_engine


@pytest.mark.parametrize(("name", "mode"), [*((name, "sync") for name in games.names()), ("dominion", "async")])
def test_vector_envs_give_each_env_its_own_legal_options(name, mode):
    game = games.load(name)
    shaping = {metric: 0.1 for metric, definition in game.metric_definitions.items() if not definition.secret}
    arguments = {"opponent": "random", "shaping": shaping, **game.check_settings[0]}
    with needing_an_engine():
        envs = gymnasium.make_vec(env_id(name), num_envs=2, vectorization_mode=mode, **arguments)
    offered = 0
    try:
        observations, infos = envs.reset(seed=1)
        for _ in range(4):
            for field, lists in infos["options"].items():
                for env in (env for env in range(2) if not field.startswith("_") and lists[env]):
                    assert all(label in observations[env] for label in lists[env])
                    offered += 1
            observations, rewards, _, _, infos = envs.step(envs.call("sample_action"))
            assert not any(infos["error"])
            assert rewards.shape == (2,)
    finally:
        envs.close()
    assert offered


def test_shaped_rewards_add_up_to_the_result_and_the_change_in_the_metrics():
    with games.gym_env("dominion", "random", shaping={"cards_owned": 0.5, "coins_per_turn": -1}, max_turns=5) as env:
        env.action_space.seed(0)
        for seed in (1, 2):
            env.reset(seed=seed)
            rewards, info = [], {}
            while "outcome" not in info:
                _, reward, _, _, info = env.step(env.action_space.sample())
                rewards.append(reward)
            shaped = 0.5 * (info["metrics"]["cards_owned"] - 10) - info["metrics"]["coins_per_turn"]
            assert sum(rewards) == pytest.approx({"win": 1, "draw": 0, "loss": -1}[info["outcome"]] + shaped)
            assert any(rewards[:-1])


@pytest.mark.parametrize(
    ("shaping", "message"),
    [
        ({"province": 1}, "Did you mean 'provinces'"),
        ({"actions_unplayed_per_turn": 1}, "depends on secrets"),
        ({"provinces": float("nan")}, "needs a number"),
        (["provinces"], "needs a weight for each"),
    ],
)
def test_bad_shaping_is_refused(shaping, message):
    with pytest.raises(games.InputError, match=message):
        games.gym_env("dominion", shaping=shaping)


def test_the_example_learns_to_beat_random():
    before, after = train_dominion.train(seed=0)
    assert before < 0.6
    assert after > 0.75
