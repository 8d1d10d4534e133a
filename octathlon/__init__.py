"""Play, load, score and rate matches from Python. docs/python.md is the guide.

    import octathlon

    results = octathlon.play("dominion", ["bot", "random"], matches=10)
    results.rate()

Each name loads on first use, so that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from games import InputError
    from octathlon import puzzles as puzzles
    from octathlon import training as training
    from octathlon.api.playing import play, play_async, run, run_async, tournament, tournament_async
    from octathlon.api.requests import RunError
    from octathlon.api.results import Results, load
    from octathlon.events import Notice, Progress
    from octathlon.gamedev.reporting.builds import Builds, load_builds
    from octathlon.runner.estimate import Estimate
    from octathlon.tasks.players import scripted_player
    from octathlon.tasks.suites import load_rubric, load_scale
    from octathlon.training.env import chat_env

__version__ = "0.2.0"

__all__ = [
    "Builds",
    "Estimate",
    "InputError",
    "Notice",
    "Progress",
    "Results",
    "RunError",
    "chat_env",
    "load",
    "load_builds",
    "load_rubric",
    "load_scale",
    "play",
    "play_async",
    "run",
    "run_async",
    "scripted_player",
    "tournament",
    "tournament_async",
]

_HOMES = {
    "games": ("InputError",),
    "octathlon.api.playing": ("play", "play_async", "run", "run_async", "tournament", "tournament_async"),
    "octathlon.api.requests": ("RunError",),
    "octathlon.api.results": ("Results", "load"),
    "octathlon.events": ("Notice", "Progress"),
    "octathlon.gamedev.reporting.builds": ("Builds", "load_builds"),
    "octathlon.runner.estimate": ("Estimate",),
    "octathlon.tasks.players": ("scripted_player",),
    "octathlon.tasks.suites": ("load_rubric", "load_scale"),
    "octathlon.training.env": ("chat_env",),
}
_PUBLIC_MODULES = ("puzzles", "training")


def __dir__() -> list[str]:
    return [*__all__, *_PUBLIC_MODULES, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _PUBLIC_MODULES:
            return importlib.import_module(f"{__name__}.{name}")
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(module), name)
        raise AttributeError(f"module 'octathlon' has no attribute {name!r}")
