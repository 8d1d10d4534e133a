"""Where a coding agent runs: a bubblewrap sandbox that holds the system's programs and its workspace."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from games import InputError
from octathlon.gamedev.pack import DOCUMENTS, WORKSPACE

_HOME = "/home/agent"
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SETTINGS = (
    *("alternatives", "ca-certificates", "chromium.d", "fonts", "hosts", "ld.so.cache", "nsswitch.conf"),
    *("pki/ca-trust", "pki/tls/certs", "resolv.conf", "ssl/certs", "ssl/openssl.cnf"),
)


@dataclass(frozen=True)
class Launch:
    command: list[str]
    environment: dict[str, str]


@dataclass(frozen=True)
class Sandbox:
    bwrap: str | None
    """`None` means not isolated: the agent gets a clean folder and environment, and nothing more."""
    mounts: Sequence[Path] = ()
    hidden: Sequence[Path] = ()
    """Covered even where a mounted folder holds them, as /usr may hold an installed pack."""

    @classmethod
    def probe(cls, mounts: Sequence[Path], hidden: Sequence[Path]) -> "Sandbox":
        sandbox = cls(shutil.which("bwrap"), mounts, hidden)
        problem = "is not installed (on Debian: sudo apt-get install bubblewrap)"
        if sandbox.bwrap:
            tried = subprocess.run(
                [*sandbox._bwrap_command(), "/bin/sh", "-c", ":"], capture_output=True, text=True, env={}
            )
            if not tried.returncode:
                return sandbox
            problem = f"does not work here ({tried.stderr.strip()[:200]})"
        raise InputError(
            f"generation needs bubblewrap, which {problem}. With --no-isolation it runs without: the agent can then "
            "read the tests and do all that you can, and the results say that they are not isolated."
        )

    def workspace(self, scratch: Path) -> str:
        """The workspace, as the agent sees it."""
        return WORKSPACE if self.bwrap else str(scratch / "workspace")

    def home(self, scratch: Path) -> str:
        return _HOME if self.bwrap else str(scratch / "home")

    def launch(self, command: Sequence[str], variables: Mapping[str, str], scratch: Path) -> Launch:
        """`scratch` holds workspace/ and home/. Keys travel in the environment, never in arguments."""
        kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "PATHEXT") if name in os.environ}
        environment = kept | {"HOME": self.home(scratch), "LANG": "C.UTF-8", **variables}
        if not self.bwrap:
            return Launch(list(command), environment)
        environment["PATH"] = os.pathsep.join([environment.get("PATH", ""), "/usr/local/bin:/usr/bin:/bin"])
        (scratch / "passwd").write_text(f"agent:x:1000:1000::{_HOME}:/bin/sh\n")
        own = ["--bind", str(scratch / "workspace"), WORKSPACE, "--ro-bind", str(scratch / "passwd"), "/etc/passwd"]
        for name in DOCUMENTS:
            own += ["--ro-bind", str(scratch / "workspace" / name), f"{WORKSPACE}/{name}"]
        own += ["--bind", str(scratch / "home"), _HOME, "--chdir", WORKSPACE]
        return Launch([*self._bwrap_command(), *own, "--", *command], environment)

    def _bwrap_command(self) -> list[str]:
        assert self.bwrap
        # The agent needs the network to reach its model. The user is not root, which Claude Code refuses.
        command = [
            self.bwrap,
            "--unshare-all",
            "--share-net",
            "--die-with-parent",
            "--new-session",
            "--cap-drop",
            "ALL",
        ]
        command += ["--uid", "1000", "--gid", "1000", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        shown = [*map(Path, _SYSTEM), *(Path("/etc", name) for name in _SETTINGS), *self.mounts]
        shown = [path for path in dict.fromkeys(shown) if path.exists()]
        for path in shown:
            command += ["--ro-bind", str(path), str(path)]
        for path in shown:
            for secret in (hidden.resolve() for hidden in self.hidden if hidden.exists()):
                if secret.is_relative_to(path.resolve()):
                    place = str(path / secret.relative_to(path.resolve()))
                    command += ["--tmpfs", place] if secret.is_dir() else ["--ro-bind", os.devnull, place]
                elif path.resolve().is_relative_to(secret):
                    raise InputError(f"{path} is inside {secret}, which the agent must not see. Move it.")
        return command


def in_virtual_environment(program: Path) -> bool:
    return (program.parent.parent / "pyvenv.cfg").is_file()


def program_files(program: Path) -> list[Path]:
    """What must be mounted for a program to run: itself or, if npm or pip installed it, its packages and runtime."""
    if in_virtual_environment(program):
        root = program.parent.parent
        homes = re.findall(r"^home *= *(.+)$", (root / "pyvenv.cfg").read_text(encoding="utf-8"), re.MULTILINE)
        # Not the whole of either, as one may be the user's project or home.
        programs = [program.parent, *map(Path, homes)]
        return [root / "pyvenv.cfg", *programs, *(one.parent / name for one in programs for name in ("lib", "lib64"))]
    packages = [folder for folder in program.parents if folder.name == "node_modules"]
    node = shutil.which("node")
    return [packages[-1], *([Path(node).absolute()] if node else [])] if packages else [program]
