"""Which commit this code is. The build runs this file too, so it imports only the standard library."""

import functools
import os
import subprocess
from pathlib import Path

STAMP = "octathlon/COMMIT"
"""In a built package, a file that holds the commit. It is empty if the build knew none."""
OUR_PACKAGES = ("games", "agent_manager", "agent_eval", "octathlon")
_HEAD = "# branch.oid "


@functools.cache
def commit() -> str:
    """The commit of the running code, with `-dirty` if that has been changed since; or nothing, if unknown."""
    return commit_of(Path(__file__).resolve().parents[1])


def commit_of(root: Path) -> str:
    """The same for the packages in the folder `root`. A repository that lies above it is never asked."""
    if (root / STAMP).is_file():
        return (root / STAMP).read_text(encoding="ascii")
    git = ["git", "--git-dir=.git", "--no-optional-locks"]
    status = ["status", "--porcelain=v2", "--branch", "--untracked-files=normal", "--", *OUR_PACKAGES]
    # In a git hook, these would name another repository's index.
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        said = subprocess.run([*git, *status], cwd=root, env=variables, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return ""
    lines = said.decode(errors="replace").splitlines()
    head = next((line.removeprefix(_HEAD) for line in lines if line.startswith(_HEAD)), "")
    if not head.isalnum():  # Nothing has been committed yet.
        return ""
    return head if all(line.startswith("#") for line in lines) else f"{head}-dirty"
