"""Drives the `octathlon` command in a scratch folder, where the toy games are installed as plug-ins."""

import contextlib
import csv
import importlib.util
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest
import yaml

from agent_eval.records.files import read_trajectory, trajectory_paths
from games import EngineMissing, registry
from octathlon.cli import main
from tests import toy_games

ROOT = Path(__file__).parent.parent


def needs(module):
    """Skip without an optional package, except in CI, which installs them all."""
    if importlib.util.find_spec(module) is None and not os.environ.get("CI"):
        pytest.skip(f"{module} is not installed", allow_module_level=True)


@contextlib.contextmanager
def needing_an_engine():
    """Skip without a game's engine, except in CI, which installs them all."""
    try:
        yield
    except EngineMissing as missing:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(missing))


@dataclass
class Ran:
    status: int
    out: str
    err: str


class CommandLine:
    def __init__(self, folder, capsys):
        self.folder = folder
        self._capsys = capsys

    def __call__(self, line, *more, status=0):
        try:
            code = main([*line.split(), *map(str, more)])
        except SystemExit as stop:
            code = stop.code
        ran = Ran(code, *self._capsys.readouterr())
        assert status is None or ran.status == status, ran
        return ran

    def start(self, line, **options):
        """The same in a process of its own."""
        path = os.pathsep.join([str(self.folder / "plug-ins"), str(ROOT)])
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        command = [sys.executable, "-m", "octathlon", *line.split()]
        return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": path}, **pipes | options)

    @staticmethod
    def wait_for(condition, process, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert process.poll() is None, process.stdout.read()
            assert time.monotonic() < deadline
            time.sleep(0.002)

    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(data if isinstance(data, str) else yaml.safe_dump(data), encoding="utf-8")
        return path

    def model(self, name, server, **keys):
        config = {"model_name": name, "api_url": server.url, "retry_delay": 0.002}
        return self.write(f"configs/llm_configs/{name}.yaml", config | keys)

    def matches(self, output="output"):
        return sorted(map(read_trajectory, trajectory_paths(self.folder / output)), key=lambda t: t.summary.match_id)

    def rows(self, output="output"):
        files = sorted((self.folder / output).rglob("results.csv"))
        return [row for path in files for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())]

    def results(self, output="output"):
        """Everything saved about each match, but for what the clock and interruptions decide."""
        texts = [trajectory.model_dump_json() for trajectory in self.matches(output)]
        blanks = {"latency": 0, "retries": 0, "lost_usd": 0, "finished_at": 0}
        return [json.loads(text, object_hook=lambda d: d | blanks) for text in texts]


@pytest.fixture
def octathlon(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(toy_games.install(tmp_path / "plug-ins"))
    registry._plug_ins.cache_clear()
    with mock.patch.dict(os.environ):  # A command loads `.env` into it.
        yield CommandLine(tmp_path, capsys)
    registry._plug_ins.cache_clear()
    registry.load.cache_clear()
