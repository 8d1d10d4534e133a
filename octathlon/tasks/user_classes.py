"""A player or agent that a Python caller hands over as a class, perhaps one that lives only in a notebook."""

import functools
import inspect
import pickle
import sys
import sysconfig
from collections.abc import Callable, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from agent_eval.records.trajectory import digest
from games import InputError, Player

CODE_HASH = "code_sha256"
SAVED_PREFIX = "python class "
"""In a saved task, this starts the name of a player that no file can give."""

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_OUR_PACKAGES = ("games", "agent_manager", "agent_eval", "octathlon")
_working_memory: WeakKeyDictionary[type, dict[int, object]] = WeakKeyDictionary()
"""By class, the lists and dicts that were once seen empty. What it collects in them makes it no other player."""


class UserClass:
    """Makes the player. It reaches a worker by value, since a notebook cannot be imported."""

    def __init__(self, cls: type[Any], arguments: Mapping[str, Any] | None = None) -> None:
        if not callable(getattr(cls, "decide", None)):
            raise InputError(f"{cls.__name__} needs a method decide(self, seat, decision). Add it.")
        self.cls, self.arguments = cls, dict(arguments or {})

    def __call__(self, *given: object) -> Player:
        player: Player = self.cls(*given, **self.arguments)
        return player

    def __reduce__(self) -> tuple[Callable[..., "UserClass"], tuple[bytes]]:
        import cloudpickle  # type: ignore[import-untyped]

        return _unpickled, (cloudpickle.dumps((self.cls, self.arguments)),)

    def require_callable_with(self, *names: str) -> None:
        try:
            inspect.signature(self.cls).bind(*names, **self.arguments)
        except TypeError as error:
            call = f"{self.cls.__name__}({', '.join([*names, *(f'{key}=...' for key in self.arguments)])})"
            agent = "" if names else " An agent that asks a model is given as {'player': MODEL, 'agent': CLASS}."
            raise InputError(f"cannot call {call}: {error}.{agent}") from None

    def identity(self) -> dict[str, str]:
        """Its name, and a hash of its code with the user's functions and constants that the code names."""
        described = _Description(_working_memory.setdefault(self.cls, {})).of([self.cls, self.arguments])
        return {"class": self.cls.__name__, CODE_HASH: digest(described, 64)}


def _unpickled(data: bytes) -> UserClass:
    return UserClass(*pickle.loads(data))


class _Description:
    """Code and data as JSON. Comments, layout and the order of cells do not show in it."""

    def __init__(self, working_memory: dict[int, object]) -> None:
        self._working_memory = working_memory
        self._met: dict[int, object] = {}

    def of(self, value: object) -> object:
        if value is None or isinstance(value, str | bytes | int | float | complex):
            return repr(value)
        if isinstance(value, list | dict | set) and (not value or id(value) in self._working_memory):
            self._working_memory[id(value)] = value
            return "working memory"
        if id(value) in self._met:
            return getattr(value, "__name__", "repeated")
        if not isinstance(value, tuple | frozenset):
            self._met[id(value)] = value
        return self._parts(value)

    def _parts(self, value: Any) -> object:
        if isinstance(value, list | tuple):
            return [self.of(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted((self.of(item) for item in value), key=repr)
        if isinstance(value, dict):
            return [(self.of(key), self.of(item)) for key, item in value.items()]
        if isinstance(value, CodeType):
            return [value.co_code.hex(), value.co_names, self.of(value.co_consts)]
        if isinstance(value, property):
            return self.of(value.fget)
        if isinstance(value, functools.partial):
            return self.of((value.func, value.args, tuple(value.keywords.items())))
        if isinstance(value, type | FunctionType) and _is_users(sys.modules.get(value.__module__)):
            return self._class(value) if isinstance(value, type) else self._function(value)
        if isinstance(value, type | FunctionType | ModuleType):
            return value.__name__
        if hasattr(type(value), "tolist"):  # An array of weights.
            return digest(repr(value.tolist()))
        return self.of(wrapped) if (wrapped := inspect.unwrap(value)) is not value else type(value).__name__

    def _class(self, cls: type) -> object:
        own = {name: value for name, value in vars(cls).items() if callable(value) or not name.startswith("__")}
        return [self.of(cls.__bases__), [(name, self.of(value)) for name, value in own.items()]]

    def _function(self, function: FunctionType) -> object:
        names = sorted(_names_in(function.__code__))
        named = {name: function.__globals__[name] for name in names if name in function.__globals__}
        for module in [value for value in named.values() if isinstance(value, ModuleType) and _is_users(value)]:
            named |= {f"{module.__name__}.{name}": vars(module)[name] for name in names if name in vars(module)}
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        defaults = function.__defaults__, tuple((function.__kwdefaults__ or {}).items())
        return self.of((function.__code__, tuple(named.items()), cells, defaults))


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _is_users(module: ModuleType | None) -> bool:
    """Code run by `exec` has no module, and a notebook's has no file."""
    if module is None or module.__name__ == "__main__":
        return True
    file = getattr(module, "__file__", None)
    return bool(file) and not str(file).startswith(_LIBRARIES) and module.__name__.split(".")[0] not in _OUR_PACKAGES
