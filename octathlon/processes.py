"""Helper processes, and the tuning of a process that is ours alone."""

import atexit
import contextlib
import gc
import json
import os
import pkgutil
import socket
import subprocess
import sys
from collections.abc import Callable

_BOOT = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from octathlon.processes import _child; _child()"
_MOST_WORKERS_BY_DEFAULT = 8


def default_workers() -> int:
    return min(os.cpu_count() or 1, _MOST_WORKERS_BY_DEFAULT)


def start_child(target: Callable[[socket.socket], None], end: socket.socket) -> subprocess.Popen[bytes]:
    """Run `target(end)` in a new Python, and close our copy of `end`.

    Unlike `multiprocessing`, this never runs the user's script again. The child has a process group of its own, so
    Ctrl-C reaches only us.
    """
    path = json.dumps(list(map(str, sys.path)))
    command = [sys.executable, "-P", "-c", _BOOT, path, f"{target.__module__}:{target.__name__}", str(end.fileno())]
    with end:
        if sys.platform != "win32":
            return subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[end.fileno()], process_group=0)
        child = subprocess.Popen(command, stdin=subprocess.PIPE, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP)
        assert child.stdin is not None
        with child.stdin:
            child.stdin.write(end.share(child.pid))
        return child


def stop_child(child: subprocess.Popen[bytes], grace_seconds: float) -> None:
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(grace_seconds)
    child.kill()
    child.wait()


def _child() -> None:
    if sys.platform == "win32":
        end = socket.fromshare(sys.stdin.buffer.read())
    else:
        end = socket.socket(fileno=int(sys.argv[3]))
        end.set_inheritable(False)
    pkgutil.resolve_name(sys.argv[2])(end)


def tune_for_many_matches() -> None:
    """For workers and the command line. A library call must leave its caller's process as it is."""
    # Hundreds of matches hold millions of small objects and almost no cycles; the default sweeps them far too often.
    gc.set_threshold(50_000, 20, 2)
    atexit.register(gc.freeze)  # Or Python sweeps all that the SDKs have loaded, several times, on its way out.
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def open_file_limit() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return None if soft == resource.RLIM_INFINITY else soft
