"""Real installs in new environments, and a user's folder to run them in. Nothing here can see the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command_line import ROOT
from utils.setup_venv import find_uv

UV = find_uv()
NEVER_IMPORTED = "raise SystemExit('Octathlon imported a module of the user.')\n"
USERS_FILES = {
    "utils.py": NEVER_IMPORTED,
    "games.py": NEVER_IMPORTED,
    "configs/__init__.py": NEVER_IMPORTED,
    "configs/abilities.yaml": "flying: 3\n",
    "configs/suites/demo.yaml": "[not ours\n",
    "configs/llm_configs/notes.yaml": "[not ours\n",
}


def run(*command, status=0, **options):
    done = subprocess.run(
        [str(part) for part in command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
    )
    assert done.returncode == status and "Traceback" not in done.stdout, done.stdout
    return done.stdout


class Environment:
    """Runs commands as in a shell where this virtual environment is active."""

    def __init__(self, folder):
        self.programs = folder / ("Scripts" if os.name == "nt" else "bin")

    def __call__(self, line, *more, status=0):
        program, *arguments = line.split()
        found = shutil.which(program, path=self.programs)
        return run(found, *arguments, *more, status=status, env=self._variables())

    @property
    def python(self):
        return shutil.which("python", path=self.programs)

    def follow(self, advice, installer):
        """Type the command that the advice gives for this installer, as it stands."""
        command = re.search(f"`({installer} .+?)`", advice)[1]
        subprocess.run(command, shell=True, check=True, env=self._variables())

    def _variables(self):
        path = os.pathsep.join([str(self.programs), str(Path(UV).parent), os.environ["PATH"]])
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL_ENV"))}
        return kept | {"PATH": path, "PYTHONIOENCODING": "utf-8", "COLUMNS": "120"}


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """A new git repository of the checkout as it stands, committed or not."""
    assert UV, "uv is not installed. Run `make test-install`."
    folder = tmp_path_factory.mktemp("source")
    run("git", "init", "--quiet", folder)
    git = ["git", f"--git-dir={folder / '.git'}", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    run(*git, f"--work-tree={ROOT}", "add", "--all", cwd=ROOT)
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=Snapshot", cwd=folder)
    run(*git, "restore", ".", cwd=folder)
    return folder


@pytest.fixture(scope="session")
def wheel(source, tmp_path_factory):
    """Built from the source distribution, which is therefore whole too."""
    folder = tmp_path_factory.mktemp("dist")
    run(UV, "build", "--python", sys.executable, "--out-dir", folder, source)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def from_wheel(wheel, tmp_path_factory):
    """With uv. Like a user's, it takes the newest dependencies and not the lock's."""
    folder = tmp_path_factory.mktemp("from wheel")
    run(UV, "venv", "--no-project", "--python", sys.executable, folder)
    environment = Environment(folder)
    run(UV, "pip", "install", "--python", environment.python, wheel)
    environment.base_packages = re.findall(r"(?m)^[\w.-]+(?===| @)", run(UV, "pip", "freeze", "--python", folder))
    return environment


@pytest.fixture(scope="session")
def with_paper(wheel, tmp_path_factory):
    """As the tutorial installs it."""
    folder = tmp_path_factory.mktemp("with-paper")
    run(UV, "venv", "--no-project", "--python", sys.executable, folder)
    environment = Environment(folder)
    run(UV, "pip", "install", "--compile-bytecode", "--python", environment.python, f"{wheel}[paper]")
    return environment


@pytest.fixture(scope="session")
def from_git(source, tmp_path_factory):
    """With pip."""
    folder = tmp_path_factory.mktemp("from-git")
    run(UV, "venv", "--no-project", "--seed", "--python", sys.executable, folder)
    environment = Environment(folder)
    environment("pip install --no-compile", f"git+{source.as_uri()}")
    return environment


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    folder = tmp_path / "my études"
    for name, text in USERS_FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    monkeypatch.chdir(folder)
    yield folder
    assert {name: (folder / name).read_text() for name in USERS_FILES} == USERS_FILES
