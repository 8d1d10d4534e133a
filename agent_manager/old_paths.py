"""For compatibility only: modules that have moved since release 0.1 still import from where they were."""

import importlib
import sys
from collections.abc import Mapping

MOVED = {
    "memory": "prompts.memory",
    "options": "agent.options",
    "reader": "parsing.reader",
}


def keep_importable(package: str, moved: Mapping[str, str]) -> None:
    """Give each module of `package` its old name too. `moved` maps old names to new."""
    for old, new in moved.items():
        module = sys.modules[f"{package}.{old}"] = importlib.import_module(f"{package}.{new}")
        setattr(sys.modules[package], old, module)
