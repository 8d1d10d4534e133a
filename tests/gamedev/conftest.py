import json
import os
import shutil
import subprocess

import pytest

from games import InputError
from tests.command_line import needs
from tests.gamedev import doubles

SUITE = "module.exports = {suite: [{id: 'a', level: 'P0', run: () => ({status: 'PASS'})}]};"
READY = {"id": "ready", "type": "regex_all", "patterns": ["ready"], "fix_hint": "Say so."}


def _unless_in_ci(reason):
    if not os.environ.get("CI"):
        pytest.skip(reason)


@pytest.fixture
def node():
    needs("playwright")


@pytest.fixture
def chromium(node):
    from octathlon.gamedev.judging.chromium import find_chromium

    try:
        find_chromium()
    except InputError:
        _unless_in_ci("Chromium is not installed")


@pytest.fixture
def bubblewrap():
    probe = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "/bin/sh", "-c", ":"]
    if not shutil.which("bwrap") or subprocess.run(probe, capture_output=True).returncode:
        _unless_in_ci("bubblewrap does not work here")


@pytest.fixture
def add_task(tmp_path):
    """Writes a task into ./pack, and returns the path of its suite."""

    def add(name, suite=SUITE, static=None):
        files = {
            f"task/{name}/target.md": f"Build {name} in /envarena/workspace/index.html.",
            f"task/{name}/game-spec.md": "The rules.",
            f"task/{name}/tdd.md": "The interface.",
            f"tests/{name}/checks.json": json.dumps(static or {"checks": [READY]}),
            f"tests/{name}/checks.js": suite,
        }
        for file, text in files.items():
            (tmp_path / "pack" / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "pack" / file).write_text(text, encoding="utf-8")
        return tmp_path / "pack" / "tests" / name / "checks.js"

    return add


@pytest.fixture
def stand_in(octathlon, add_task, node, monkeypatch):
    """Installs a script by a name, on a PATH that holds no real agent. The browser is a test double too."""
    tools = octathlon.folder / "bin"
    tools.mkdir()
    for name in ("bwrap", "cat", "find", "ln", "ls", "sleep"):
        if found := shutil.which(name):
            (tools / name).symlink_to(found)
    monkeypatch.setenv("PATH", str(tools))
    monkeypatch.setenv("CHROMIUM", "cat")
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "UNRELATED_SECRET"):
        monkeypatch.setenv(name, doubles.KEY)
    doubles.replace_browser(monkeypatch)
    add_task("toy")

    def install(name, script):
        (tools / name).write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "1.2 (stand-in)" && exit\n{script}\n')
        (tools / name).chmod(0o755)

    return install
