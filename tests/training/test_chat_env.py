import asyncio
import copy
import gc
import json
import multiprocessing
import pickle
import random
import threading
import time
import zlib

import pytest

import games
import octathlon
from octathlon import InputError, chat_env, puzzles
from octathlon.paths import shipped_configs
from octathlon.tasks.players import player_named
from octathlon.tasks.suites import Suite
from octathlon.training import dealing, seeds
from tests.manual.test_commands import needs_engines
from utils.loopback import BAD_KEY, SERVER_ERROR, Loopback, Say, play
from utils.loopback.player import legal_answer

SHORT = {
    "civ": {"max_turns": 2},
    "diplomacy": {"max_years": 1, "press_rounds": 1},
    "dominion": {"max_turns": 8},
    "monopoly_deal": {"max_turns": 4},
    "starcraft2": {"engine": "sim", "max_minutes": 2},
    "stratego": {"max_plies": 12},
    "streetfight3": {"engine": "sim", "round_seconds": 15},
    "welfare_diplomacy": {"max_years": 1, "press_rounds": 1},
    "werewolf": {},
}
DOMINION = SHORT["dominion"]


def erratic(messages):
    """A reasoning model that is often wrong. Its text, and whether that was cut off, follow from the messages."""
    legal = legal_answer([m["content"] for m in messages if m["role"] == "user"], None)
    texts = [legal, f"<think>Or {{}}?</think>{legal}", f"```json\n{legal}\n```", "Hm.", '{"move": 9999}', "", legal]
    pick = zlib.crc32(json.dumps(messages).encode()) % len(texts)
    return texts[pick], pick == len(texts) - 1


def erratic_server():
    def respond(request):
        text, cut_off = erratic(request.body["messages"])
        return Say(text, "cut_off" if cut_off else "complete")

    return Loopback(respond)


def model_on(server, **keys):
    return {"model_name": "double", "api_url": server.url, "retry_delay": 0.001, **keys}


def played_out(env, messages, steps=-1):
    """Each step's messages, and what `step` returned for them."""
    record = []
    while messages and len(record) != steps:
        text, cut_off = erratic(messages)
        record.append((messages, *env.step(text, cut_off=cut_off)))
        messages = record[-1][1]
    return record


def by_script(env, seed, player="bot"):
    messages, _ = env.reset(seed=seed)
    steps = []
    while messages:
        steps.append(env.step(env.scripted_reply(player)))
        messages = steps[-1][0]
    return steps


def assert_as_in_a_run(tmp_path, game, settings, agent=None, latency=None):
    crowded = len(games.load(game).table_for(games.load(game).settings_type.read(settings)).positions)
    with erratic_server() as server:
        pace = {} if latency is None else {"latency": latency}
        players = [model_on(server, **agent or {}, **pace), *[{"player": "bot", **pace}] * (crowded == 2)]
        among = "bot" if crowded > 2 else None
        run = octathlon.play(game, players, among=among, seed=3, settings=settings, output=tmp_path, workers=1)
    with chat_env(game, agent=agent, latency=latency, **settings) as env:
        record = played_out(env, env.reset(seed=3)[0])
    asked, sent = [step[0] for step in record], [request.body["messages"] for request in server.requests]
    if agent and agent.get("advisor"):  # A run sends an advisor's parts at once.
        asked, sent = sorted(asked, key=json.dumps), sorted(sent, key=json.dumps)
    assert asked == sent
    [seat] = [seat for summary in run.summaries for seat in summary.seats if seat.entrant.kind == "model"]
    last = record[-1][-1]
    assert (last["outcome"], last["score"], last["metrics"]) == (seat.outcome, seat.score, seat.metrics)
    assert sum(bool(step[-1]["error"]) for step in record) == seat.usage.invalid_replies > 0


@pytest.mark.parametrize("game", SHORT)
def test_the_messages_and_the_result_are_those_of_a_run(game, tmp_path):
    needs_engines([game])
    assert_as_in_a_run(tmp_path, game, SHORT[game])


def test_every_shipped_game_is_compared():
    assert set(SHORT) == {name for name in games.names() if games.load(name).__module__.startswith("games.")}


@pytest.mark.parametrize(
    ("game", "agent"),
    [
        ("monopoly_deal", {"conversation": True, "conversation_length": 10_000, "hints": True}),
        ("dominion", {"review": True, "notes": True, "history": 2}),
        ("werewolf", {"advisor": True}),
    ],
)
def test_so_are_they_under_an_agents_options(game, agent, tmp_path):
    assert_as_in_a_run(tmp_path, game, SHORT[game], agent)


def test_so_are_they_in_real_time(tmp_path):
    assert_as_in_a_run(tmp_path, "streetfight3", SHORT["streetfight3"] | {"asynch_mode": True}, latency=0.5)


def test_scripted_replies_play_the_scripts_own_match(tmp_path):
    [summary] = octathlon.play("dominion", ["bot", "random"], seed=5, output=tmp_path, workers=1).summaries
    steps = by_script(chat_env("dominion", "random"), 5)
    assert [step[1] for step in steps] == [0] * (len(steps) - 1) + [1]
    assert steps[-1][2:4] == (True, False)
    assert steps[-1][-1]["metrics"] == summary.seats[0].metrics


def test_a_copy_goes_on_alike_from_any_step():
    ways = [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
    env = ways[-1](chat_env("dominion", agent={"conversation": True}, **DOMINION))
    whole = played_out(env, env.reset(seed=2)[0])
    next_deal = env.reset()
    env.reset(seed=2)
    for at, (messages, *_) in enumerate(whole):
        twin = ways[at % len(ways)](env)
        assert played_out(twin, messages) == whole[at:]
        assert twin.reset() == next_deal
        played_out(env, messages, 1)


def _finish(env, messages, results):
    results.put(played_out(env, messages))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_goes_on_in_a_forked_process_and_inside_an_event_loop():
    env, context = chat_env("dominion", **DOMINION), multiprocessing.get_context("fork")
    messages, results = played_out(env, env.reset(seed=1)[0], 2)[-1][1], context.Queue()
    child = context.Process(target=_finish, args=(env, messages, results))
    child.start()

    async def in_a_loop():
        return played_out(env, messages)

    assert results.get(timeout=60) == asyncio.run(in_a_loop())
    child.join()


def test_an_opponent_with_chance_of_its_own_cannot_pass_for_the_same_match():
    rng = random.Random(0)

    class Whimsical:
        def decide(self, seat, decision):
            return decision.sample(rng)

    env = chat_env("dominion", Whimsical)
    messages = played_out(env, env.reset(seed=1)[0], 15)[-1][1]
    with pytest.raises(RuntimeError, match="went another way"):
        played_out(copy.copy(env), messages)


def test_a_model_opponent_is_retried_and_never_paid_twice():
    def respond(request):
        return {0: SERVER_ERROR, 3: BAD_KEY}.get(request.number) or play(request)

    with Loopback(respond) as server:
        env = chat_env("dominion", model_on(server, price={"input": 1, "output": 2}), **DOMINION)
        messages, _ = env.reset(seed=1)
        with pytest.raises(InputError, match="key"):
            while True:
                messages, *_ = env.step(env.scripted_reply())
        env = pickle.loads(pickle.dumps(env))
        info = played_out(env, messages)[-1][-1]
    answered = [json.dumps(request.body) for request in server.requests if request.number not in (0, 3)]
    assert len(set(answered)) == len(answered) > 3
    assert info["cost_usd"] == pytest.approx(server.billed.dollars(1, 2))


def test_against_itself_each_seat_gets_what_a_run_sends_that_seat(tmp_path):
    with erratic_server() as server:
        settings = games.load("werewolf").among_settings
        run = octathlon.play("werewolf", [model_on(server)], seed=4, settings=settings, output=tmp_path, workers=1)
    env = chat_env("werewolf", "self")
    record = played_out(env, env.reset(seed=4)[0])
    assert sorted(json.dumps(step[0]) for step in record) == sorted(
        json.dumps(request.body["messages"]) for request in server.requests
    )
    outcomes = {at: 1 if seat.outcome == "win" else -1 for at, seat in enumerate(run.summaries[0].seats)}
    _, _, reward, _, _, info = record[-1]
    assert info["rewards"] == outcomes
    assert reward == outcomes[record[-2][-1]["seat"]]


def test_grades_pay_for_better_moves_and_least_for_a_refused_reply():
    env = chat_env("stratego", reward="grade", scene="placed", max_plies=40)
    means = {}
    for player in ("random", "expert"):
        steps = [step for step in by_script(env, 1, player) if step[-1]["grade"]]
        assert all(-1 < reward <= 0 and (reward < 0) == (info["grade"]["loss"] > 0) for _, reward, _, _, info in steps)
        means[player] = sum(step[1] for step in steps) / len(steps)
    assert means["random"] < means["expert"] - 0.05
    env.reset(seed=1)
    assert [env.step("I pass.")[1] for _ in range(4)] == [-1] * 4


def test_a_grade_is_the_same_in_a_copy_and_changes_no_match():
    graded, plain = (chat_env("monopoly_deal", reward=kind, max_turns=3) for kind in ("grade", "result"))
    messages, _ = graded.reset(seed=1)
    expected = [step[0] for step in played_out(plain, plain.reset(seed=1)[0])]
    start = played_out(graded, messages, 2)
    twin, rest = copy.copy(graded), played_out(graded, start[-1][1])
    assert played_out(twin, start[-1][1]) == rest
    assert [step[0] for step in start + rest] == expected


def test_every_seed_of_every_suite_is_held_out():
    suites = [Suite.named(path.stem) for path in (shipped_configs() / "suites").iterdir() if path.stem != "demo"]
    for suite in suites:
        for scene in suite.scenes:
            for task in suite.tasks(scene, player_named("random", scene.game_type, [])):
                assert {spec.seed for _, spec in task.specs()} <= seeds.held_out()
    assert len(suites) >= 3


def test_a_suites_seed_is_dealt_only_when_asked_for():
    asked = chat_env("dominion", kingdom="random", suite_seeds=True).reset(seed=1000)
    with pytest.warns(UserWarning, match="suite_seeds"):
        dealt = chat_env("dominion", kingdom="random").reset(seed=1000)
    assert asked[1]["seed"] == 1000
    assert dealt[1]["seed"] not in seeds.held_out()
    assert dealt[0] != asked[0]
    assert chat_env("dominion", kingdom="random").reset(seed=dealt[1]["seed"]) == dealt


def test_a_suites_scenes_give_that_suites_messages(tmp_path):
    scene = {"game": "dominion", "seeds": 1, "settings": DOMINION | {"kingdom": "random"}}
    suite = tmp_path / "suite.yaml"
    suite.write_text(json.dumps({"name": "mine", "seed": 7, "notes": True, "opponents": ["random"], "scenes": [scene]}))
    with erratic_server() as server:
        octathlon.run(suite=suite, players=[model_on(server)], output=tmp_path / "output", workers=1)
    env = chat_env("dominion", scenes=suite)
    sent = [request.body["messages"] for request in server.requests]
    assert all(step[0] in sent for step in played_out(env, env.reset(seed=7)[0]))
    assert {env.reset(seed=seed)[1]["seat"] for seed in range(8)} == {0, 1}


def test_a_match_that_never_asks_the_policy_is_dealt_again():
    env = chat_env("werewolf", first_night=games.load("werewolf").settings_type().first_night)
    dealt = [env.reset(seed=seed) for seed in range(20)]
    assert all(messages for messages, _ in dealt)
    assert 0 < sum(info["seed"] != seed for seed, (_, info) in enumerate(dealt)) < 10


def test_a_puzzle_is_one_step_with_the_tries_of_a_run():
    [puzzle] = puzzles.load(games="stratego", count=1)
    [row] = puzzles.dataset([puzzle])
    env = chat_env("stratego", puzzles=iter([puzzle]))
    assert env.reset()[0] == row["prompt"]
    assert env.step("Hm.")[1:3] == (0, False)
    assert env.step(row["answer"])[1:3] == (1, True)
    env.reset()
    assert [env.step("Hm.")[1:3] for _ in range(3)] == [(0, False), (0, False), (0, True)]


def test_fresh_puzzles_are_never_the_shipped_ones(monkeypatch):
    assert {puzzle.check for puzzle in puzzles.load()} == dealing._shipped_checks()
    [first] = puzzles.make(1, games="werewolf", count=1)
    env = chat_env("werewolf", puzzles=True)
    prompt, _ = env.reset(seed=1)
    assert prompt == next(puzzles.dataset([first]))["prompt"]
    monkeypatch.setattr(dealing, "_shipped_checks", lambda: {first.check})
    assert env.reset(seed=1)[0] != prompt


def test_environments_that_are_dropped_leave_no_match_or_thread_behind():
    chat_env("dominion").reset()
    threads = threading.active_count()
    envs = [chat_env("dominion") for _ in range(20)]
    for env in envs:
        env.reset()
    assert threading.active_count() <= threads
    loop = envs[0]._open.match._loop
    assert len(asyncio.all_tasks(loop)) >= 20
    del envs, env
    gc.collect()
    deadline = time.monotonic() + 30
    while asyncio.all_tasks(loop):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("game", "arguments", "complaint"),
    [
        ("dominon", {}, "dominion"),
        ("dominion", {"max_turn": 3}, "max_turns"),
        ("dominion", {"opponent": "bto"}, "opponent: .*bot"),
        ("dominion", {"opponent": "human"}, "opponent: needs"),
        ("dominion", {"opponent": "mcp:agent"}, "opponent: needs"),
        ("dominion", {"opponent": "openai:gpt-6-luna"}, "OPENAI_API_KEY"),
        ("dominion", {"opponent": "self", "seat": 1}, "seat: does not go"),
        ("dominion", {"seat": 2}, "no seat 2"),
        ("dominion", {"reward": "wins"}, "reward: .*'grade'"),
        ("dominion", {"reward": "grade", "on_invalid": "forfeit"}, "forfeit would pay"),
        ("dominion", {"agent": {"tools": True}}, "agent: `tools`"),
        ("dominion", {"agent": {"hint": True}}, "agent: .*hints"),
        ("dominion", {"latency": 1}, "real time"),
        ("dominion", {"scenes": "lite-v1", "opponent": "random"}, "opponent: does not go"),
        ("dominion", {"puzzles": True, "reward": "grade"}, "reward: does not go"),
        ("dominion", {"puzzles": "mine.jsonl"}, "puzzles.load"),
        ("dominion", {"puzzles": []}, "holds none"),
        ("diplomacy", {"scenes": "lite-v1"}, "has none of diplomacy"),
        ("starcraft2", {"engine": "sim", "opponent": "self"}, "one seat"),
        ("starcraft2", {"puzzles": True}, "has no puzzles"),
    ],
)
def test_a_mistake_is_refused_as_the_environment_is_made(game, arguments, complaint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=complaint):
        chat_env(game, **arguments)


def test_steps_need_an_open_match_and_text():
    env = chat_env("dominion", on_invalid="forfeit")
    with pytest.raises(RuntimeError, match="reset"):
        env.step("1")
    with pytest.raises(InputError, match="seed"):
        env.reset(seed=-1)
    env.reset()
    with pytest.raises(InputError, match="text"):
        env.step(None)
    assert [env.step("\ud800")[1:3] for _ in range(3)] == [(0, False), (0, False), (-1, True)]
    with pytest.raises(RuntimeError, match="reset"):
        env.step("1")
