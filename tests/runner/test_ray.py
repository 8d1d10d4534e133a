"""The manual's and docker-compose.yml's own commands, against a real Ray on loopback."""

import asyncio
import contextlib
import os
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest
import yaml

from tests.command_line import ROOT, needs
from tests.manual.pages import blocks
from utils.loopback import Loopback, play

LOOPBACK_ONLY = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
QUICK_TO_NOTICE = {"initial_delay_ms": "0", "period_ms": "500", "failure_threshold": "4"}


class Cluster:
    def __init__(self, address):
        self.address, self.nodes = address, []

    def run(self, *command):
        """Returns once the command has ended, or its node is up."""
        command = [part.replace("HOST:6379", self.address).replace("ray-head:6379", self.address) for part in command]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        # The nodes run in another folder than the coordinator, as they would with no shared disk.
        self.nodes.append(node := subprocess.Popen(command, cwd=os.sep, process_group=0, **pipes))
        said = ""
        while "will now block" not in said and (line := node.stdout.readline()):
            said += line
        assert "will now block" in said or node.wait() == 0, said

    def kill_last(self):
        with self.nodes.pop() as node, contextlib.suppress(ProcessLookupError):
            os.killpg(node.pid, signal.SIGKILL)


@pytest.fixture
def cluster(monkeypatch):
    """A user who has never run Ray, so has no token."""
    needs("ray")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    for name in [name for name in os.environ if name.startswith("RAY_")]:
        monkeypatch.delenv(name)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:  # Short, since it will hold sockets.
        ray = Path(home, "ray-command", "ray")
        ray.parent.mkdir()
        command = shlex.join([sys.executable, str(Path(__file__).with_name("ray_cluster.py"))])
        ray.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        ray.chmod(0o755)
        variables = {"HOME": home, "RAY_TMPDIR": home, "TEST_RAY_PORT": str(port), "PYTHONUNBUFFERED": "1"}
        variables |= {"PATH": f"{ray.parent}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(ROOT)}
        variables |= {f"RAY_health_check_{name}": value for name, value in QUICK_TO_NOTICE.items()}
        for name, value in (variables | LOOPBACK_ONLY).items():
            monkeypatch.setenv(name, value)
        started = Cluster(f"127.0.0.1:{port}")
        yield started
        while started.nodes:
            started.kill_last()


def test_the_compose_profile_starts_a_cluster_that_only_its_token_can_join(cluster, octathlon, monkeypatch):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text(encoding="utf-8"))["services"]
    head, worker = services["ray-head"], services["ray-worker"]
    assert all(f"ray-home:{node['environment']['HOME']}" in node["volumes"] for node in (head, worker))
    cluster.run(*head["entrypoint"])
    cluster.run(*head["healthcheck"]["test"][1:])
    cluster.run(*worker["entrypoint"])
    with octathlon.start("play dominion --players bot random --set max_turns=2 --backend ray") as run:
        assert "Played 1 match" in run.communicate(timeout=300)[0]
    with octathlon.start("grade output --backend ray") as run:
        assert "Graded 1 match" in run.communicate(timeout=300)[0]
    monkeypatch.setenv("HOME", str(octathlon.folder))
    with octathlon.start(f"play tricks --players bot --backend ray --ray-address {cluster.address}") as run:
        shown = " ".join(run.communicate(timeout=300)[0].split())
    assert run.returncode == 2 and "ray get-auth-token" in shown and "Traceback" not in shown, shown


def test_two_nodes_give_the_local_results_though_one_is_killed(cluster, octathlon):
    command = "play dominion --players m bigmoney --matches 6 --set max_turns=8 --budget-usd 5"
    killed = threading.Event()
    for line in "".join(blocks("docs/big-runs.md", "sh")).splitlines():
        if line.startswith("ray "):
            cluster.run(*shlex.split(line, comments=True))

    async def held_until_the_kill(request):
        while len(server.requests) >= 8 and not killed.is_set():
            await asyncio.sleep(0.01)
        return play(request)

    with Loopback() as server:
        octathlon.model("m", server, price={"input": 1, "output": 1}, max_tokens=100)
        octathlon(f"{command} --output local")
        calls, server.requests = len(server.requests), []
        server.respond = held_until_the_kill
        with octathlon.start(f"{command} --backend ray --ray-address {cluster.address}") as run:
            try:
                octathlon.wait_for(lambda: len(server.requests) >= 8, run)
                cluster.kill_last()
            finally:
                killed.set()
            shown = run.communicate(timeout=300)[0]
    assert run.returncode == 0, shown
    assert "A worker process died" in shown
    assert octathlon.results() == octathlon.results("local")
    assert len(server.requests) <= calls + 3


def test_a_missing_extra_names_its_install_command(octathlon, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert 'install "ray>=' in octathlon("play tricks --players bot --backend ray", status=2).err
