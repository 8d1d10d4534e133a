"""The command line: the only code that reads arguments or prints. A command's module loads only when it is run."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

from octathlon.cli.arguments import parse

_MODULES = {
    **dict.fromkeys(["play", "tournament", "run", "learn", "serve"], "play"),
    **dict.fromkeys(["rate", "compare", "curve"], "ratings"),
    **dict.fromkeys(["verify", "replay", "export", "search"], "records"),
    **dict.fromkeys(["init", "create_yaml"], "configs"),
    **dict.fromkeys(["score", "paper"], "scores"),
    "report": "view",
}
"""In `commands`. Every other command has a module of its own name."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Returns 0 when done, 1 when unfinished or failed, and 2 for bad usage or input."""
    args = parse(sys.argv[1:] if argv is None else list(argv))
    from games import InputError
    from octathlon.cli.console import fail

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        name = args.command.replace("-", "_")
        module = importlib.import_module(f"octathlon.cli.commands.{_MODULES.get(name, name)}")
        return int(getattr(module, name)(args))
    except InputError as error:
        fail(str(error))
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains again as it exits.
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except KeyboardInterrupt:
        fail("interrupted.")
    return 1
