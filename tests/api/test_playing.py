import asyncio
import gc
import os
import resource
import signal
import subprocess
import sys
import threading

import pytest

import octathlon
from tests.command_line import ROOT
from utils.loopback import BAD_KEY, CUT_OFF, play


def test_the_library_and_the_command_line_play_the_same_matches(cli, server, model):
    cli.model("m", server, **model)
    results = octathlon.play("tricks", [model, "bot"], matches=4, seed=3, settings={"Cards": 5})
    paid = len(server.requests)
    assert "Played 0 matches; 4 were" in cli("play tricks --players m bot --matches 4 --seed 3 --set cards=5").out
    assert sorted(results.matches.match_id.unique()) == [match.summary.match_id for match in cli.matches()]
    assert len(results.calls) == paid == len(server.requests) == 16


def test_results_hold_the_matches_asked_for_and_load_holds_all():
    octathlon.play("tricks", ["bot", "random"], matches=4)
    assert len(octathlon.tournament(["tricks", "tug"], ["bot", "random"]).summaries) == 4
    assert repr(octathlon.load()) == "<Results: 6 matches of tricks, tug, played by bot, random>"


def test_task_files_and_suites_run(cli):
    task = cli.write("task.yaml", {"game": "tricks", "agent": ["bot", "random"], "eval": {"output_path": "mine"}})
    assert octathlon.run(task, matches=2).matches.player.tolist() == ["bot", "random", "random", "bot"]
    assert len(cli.matches("mine")) == 2
    results = octathlon.run(suite="lite-v1", players="bigmoney", games="dominion")
    assert results.score().player.tolist() == ["bigmoney"]
    assert results.rate().set_index("player").elo["bot"] == octathlon.load_scale().games["dominion"].ratings["bot"]


def test_a_dry_run_gives_the_command_s_estimate_and_writes_nothing(cli):
    estimate = octathlon.run(suite="lite-v1", players=["openai:gpt-4o"], games=["dominion"], dry_run=True)
    shown = cli("run --suite lite-v1 --players openai:gpt-4o --games dominion --dry-run").out
    assert f"${estimate.cost_usd:.2f}" in shown and f"{round(estimate.input_tokens):,}" in shown
    assert (estimate.basis, estimate.matches) == ("scripted", sum(task.matches for task in estimate.tasks))
    assert "OPENAI_API_KEY" in estimate.problems[0]
    assert not (cli.folder / "output").exists()


def test_everything_works_inside_a_running_event_loop(cli):
    async def notebook():
        assert len(octathlon.play("tricks", ["bot", "random"], matches=2).summaries) == 2
        both = await asyncio.gather(
            octathlon.play_async("tricks", ["bot", "random"], matches=3, output="a"),
            octathlon.tournament_async("tug", ["bot", "random"], output="b"),
        )
        assert [len(results.summaries) for results in both] == [3, 2]
        assert (await octathlon.run_async("a", output="a", dry_run=True)).matches == 0
        for command in ("play tug --players bot", "verify output", "export output --format sft --to rows.jsonl"):
            cli(command)

    asyncio.run(notebook())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "trick"}, "Did you mean 'tricks'"),
        ({"players": ["bot", "rnadom"]}, "Did you mean 'random'"),
        ({"players": []}, "players: is empty"),
        ({"players": ["bot", 3]}, "players: needs names, configs or classes, not 3"),
        ({"players": [{"model_nmae": "m"}]}, "players: unknown key 'model_nmae'"),
        ({"players": ["human", "bot"]}, "a human needs a terminal or a browser"),
        ({"players": ["openai:gpt-4o", "bot"]}, "Set OPENAI_API_KEY"),
        ({"matches": 0}, "matches: should be greater than or equal to 1"),
        ({"matches": True}, "matches: needs a number"),
        ({"budget": 5}, "Did you mean 'budget_usd'"),
        ({"settings": {"crads": 2}}, "`settings`: unknown setting 'crads'"),
        ({"settings": {"cards": -1}}, "`settings`: cards:"),
        ({"settings": "cards=2"}, "settings: should hold"),
        ({"on_event": "print"}, "on_event: should be callable"),
        ({"on_event": asyncio.sleep}, "on_event: is never awaited"),
        ({"game": ["tricks"]}, "game: needs one name"),
    ],
)
def test_bad_input_raises_one_error_and_leaves_nothing(cli, arguments, message):
    with pytest.raises(octathlon.InputError, match=message):
        octathlon.play(**{"game": "tricks", "players": ["bot", "random"]} | arguments)
    assert not (cli.folder / "output").exists()


@pytest.mark.parametrize("arguments", [{}, {"suite": "lite-v1"}, {"tasks": "t.yaml", "players": "bot"}])
def test_run_says_what_it_lacks(arguments):
    with pytest.raises(octathlon.InputError, match=r"suite|players"):
        octathlon.run(**arguments)


def test_stopped_matches_raise_with_those_that_finished_and_the_same_call_goes_on(server, model):
    server.respond = lambda request: BAD_KEY if request.number == 4 else play(request)
    with pytest.raises(octathlon.RunError, match="2 matches stopped") as stopped:
        octathlon.play("tricks", [model, "bot"], matches=3, concurrency=1)
    assert (len(stopped.value.results.summaries), stopped.value.results.unfinished) == (1, 2)
    assert len(octathlon.play("tricks", [model, "bot"], matches=3).calls) == 9 == server.billed.calls


def test_a_budget_gives_what_it_paid_for_and_a_warning(server, model, caplog):
    results = octathlon.play("tricks", [model, "bot"], matches=50, budget_usd=0.5)
    assert 0 < len(results.summaries) == 50 - results.unfinished < 50
    assert server.billed.dollars(0, 1000) <= 0.5
    assert "a higher `budget_usd`" in caplog.text


def test_events_arrive_on_the_calling_thread_and_nothing_is_printed(server, model, capsys):
    server.respond = lambda request: CUT_OFF if request.number == 0 else play(request)
    events, threads = [], set()
    listener = lambda event: (events.append(event), threads.add(threading.current_thread()))  # noqa: E731
    octathlon.play("tricks", [model, "bot"], matches=2, on_event=listener)
    [notice] = [event for event in events if isinstance(event, octathlon.Notice)]
    assert (notice.level, "cut off" in notice.message) == ("warning", True)
    assert [(event.done, event.total, event.ended) for event in (events[0], events[-1])] == [
        (0, 2, False),
        (2, 2, True),
    ]
    assert events[-1].spent_usd == pytest.approx(server.billed.dollars(0, 1000))
    assert threads == {threading.current_thread()}
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("call", [octathlon.play, lambda *a, **k: asyncio.run(octathlon.play_async(*a, **k))])
def test_an_error_in_the_listener_stops_the_run_and_loses_no_reply(server, model, call):
    server.latency = 0.05
    with pytest.raises(ZeroDivisionError):
        call("tricks", [model, "bot"], settings={"cards": 40}, on_event=lambda event: server.requests and 1 / 0)
    server.latency = 0
    assert len(call("tricks", [model, "bot"], settings={"cards": 40}).calls) == 39 == len(server.requests)


def test_a_cancelled_call_waits_for_the_replies_in_flight(server, model):
    async def cancelled():
        running = asyncio.create_task(octathlon.play_async("tricks", [model, "bot"], matches=4))
        while len(server.requests) < 4:
            await asyncio.sleep(0.005)
        running.cancel()
        with pytest.raises(asyncio.CancelledError):
            await running

    server.latency = 0.5
    asyncio.run(cancelled())
    server.latency = 0
    assert len(octathlon.play("tricks", [model, "bot"], matches=4).calls) == 12 == len(server.requests)


def process_state():
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGCHLD)]
    return gc.get_threshold(), gc.isenabled(), resource.getrlimit(resource.RLIMIT_NOFILE), handlers, dict(os.environ)


@pytest.fixture
def few_files():
    limit, thresholds = resource.getrlimit(resource.RLIMIT_NOFILE), gc.get_threshold()
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limit[1]))
    gc.set_threshold(701, 11, 12)
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, limit)
    gc.set_threshold(*thresholds)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_call_changes_nothing_in_its_process(cli, server, few_files, workers):
    cli.write(".env", f"OPENAI_API_KEY=from-the-file\nOPENAI_BASE_URL={server.url}\n")
    before, during = process_state(), []
    server.respond = lambda request: during.append(process_state()) or play(request)
    octathlon.play("tricks", ["openai:m", "bot"], matches=2, workers=workers)
    assert len(during) == 6 and all(state == before for state in [*during, process_state()])
    assert server.requests[0].headers["authorization"] == "Bearer from-the-file"


def test_matches_in_flight_keep_within_the_limit_on_open_files(few_files, caplog):
    assert len(octathlon.play("tricks", ["bot"], matches=200, concurrency=200, workers=1).summaries) == 200
    assert "256 open files allows 96 matches" in caplog.text


def test_a_script_needs_no_main_guard_and_pandas_loads_only_for_a_frame(cli):
    script = cli.write(
        "script.py",
        "import sys, octathlon\n"
        "assert not {'games', 'pydantic'} & set(sys.modules)\n"
        "results = octathlon.play('dominion', ['bot', 'random'], matches=2, workers=2)\n"
        "assert not {'pandas', 'argparse', 'rich'} & set(sys.modules)\n"
        "print(len(results.matches))\n",
    )
    ran = subprocess.run([sys.executable, script], env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True)
    assert (ran.stdout, ran.stderr) == (b"4\n", b"")


def test_paths_stand_for_names_and_lists_for_folders(cli, server, model):
    config = cli.folder / "mine.yaml"
    cli.write(config.name, model)
    octathlon.tournament("tricks", [config, {"player": config, "label": "twin", "temperature": 0}])
    assert set(octathlon.load(cli.folder.glob("out*")).matches.player) == {"mine", "twin"}
    scale = ROOT / "configs/scales/v1.yaml"
    results = octathlon.play("dominion", ["bot", "random"], matches=2, settings={"max_turns": 2})
    assert results.rate(scale=scale).equals(results.rate(scale="v1"))
    for wrong in (
        lambda: octathlon.load([]),
        lambda: octathlon.run({"game": "tug"}),
        lambda: octathlon.tournament([], "bot"),
    ):
        with pytest.raises(octathlon.InputError, match=r"^(folders|tasks|games): "):
            wrong()
