import random
from collections import Counter

import pytest

from octathlon.runner import workers
from utils.loopback import ERROR_IN_200, HANG, HTML, OVERLOADED, RESET, SERVER_ERROR, Loopback, play, rate_limit

FAULTS = [rate_limit(), SERVER_ERROR, OVERLOADED, RESET, HANG, ERROR_IN_200, HTML]


def flawed_player(request):
    return "Let me think." if len(request.prompt) % 5 == 0 else play(request)


def test_a_third_of_calls_fail_and_workers_die_yet_results_are_the_clean_run_s(octathlon, monkeypatch):
    tries, served, killed = Counter(), Counter(), []
    started, start = [], workers.start_child
    monkeypatch.setattr(workers, "start_child", lambda *given: started.append(start(*given)) or started[-1])

    def chaos(request):
        if len(server.requests) in (25, 90):
            killed.append(next(process for process in started if process not in killed))
            killed[-1].kill()
        tries[request.model, request.prompt] += 1
        rng = random.Random(f"{request.model}{request.prompt}{tries[request.model, request.prompt]}")
        if rng.random() >= 1 / 3:
            return flawed_player(request)
        fault = rng.randrange(len(FAULTS))
        served[request.model, fault] += 1
        return FAULTS[fault]

    command = "tournament tricks tug --players gpt claude --matches 4 --set cards=8 --concurrency 8"
    with Loopback(flawed_player) as server:
        for name, provider in (("gpt", "openai"), ("claude", "anthropic")):
            octathlon.model(name, server, provider=provider, api_key="unused", timeout=30)
        octathlon(f"{command} --output clean")
        for name, provider in (("gpt", "openai"), ("claude", "anthropic")):
            octathlon.model(name, server, provider=provider, api_key="unused", timeout=1, max_retries=30)
        server.respond, server.requests = chaos, []
        ran = octathlon(f"{command} --workers 2")
    assert (len(killed), len(served)) == (2, 2 * len(FAULTS))
    assert "A worker process died" in ran.out
    assert octathlon.results() == octathlon.results("clean")
    assert octathlon.rows() == octathlon.rows("clean")
    assert sum(int(row["invalid_replies"]) for row in octathlon.rows()) > 0


@pytest.fixture
def deadly(octathlon):
    """A plug-in that takes its whole process down on one seed."""
    points = octathlon.folder / "plug-ins/toy_games-1.0.dist-info/entry_points.txt"
    points.write_text(points.read_text() + "deadly = deadly_game:Deadly\n")
    octathlon.write(
        "plug-ins/deadly_game.py",
        "import os\nfrom tests.toy_games import Tricks\n"
        "class Deadly(Tricks):\n"
        "    name = 'deadly'\n"
        "    def _apply(self, seat, answer):\n"
        "        os._exit(9) if self.seed == 1 else super()._apply(seat, answer)\n",
    )


def test_a_match_that_kills_its_worker_is_singled_out(octathlon, deadly):
    ran = octathlon("play deadly --players bot bot --matches 3 --workers 2 --concurrency 2", status=1)
    assert "keeps killing its worker process" in ran.err
    assert [trajectory.summary.seed for trajectory in octathlon.matches()] == [0, 2]
