"""Registers `octathlon/<Game>-v0` with Gymnasium, without making `import games` pay for importing it."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from games.registry import names

ENTRY_POINT = "games.envs.gymnasium_env:GameEnv"


def env_id(name: str) -> str:
    return f"octathlon/{''.join(word.capitalize() for word in name.split('_'))}-v0"


def register_when_imported() -> None:
    if gymnasium := sys.modules.get("gymnasium"):
        _register(gymnasium)
    else:
        sys.meta_path.insert(0, _Watcher())


def _register(gymnasium: ModuleType) -> None:
    for name in names():
        if env_id(name) not in gymnasium.registry:
            gymnasium.register(env_id(name), ENTRY_POINT, kwargs={"name": name})


class _Watcher:
    """An import finder that lets the usual ones find Gymnasium, and registers our games once it has loaded."""

    def __init__(self) -> None:
        self._searching = False

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "gymnasium" or self._searching:
            return None
        self._searching = True
        try:
            spec = find_spec(name)
        finally:
            self._searching = False
        if spec and spec.loader:
            spec.loader = _RegisteringLoader(spec.loader)  # type: ignore[assignment]
        return spec


class _RegisteringLoader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        _register(module)
