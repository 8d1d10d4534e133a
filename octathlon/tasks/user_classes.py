"""A player or agent that a Python caller hands over as a class, perhaps one that lives only in a notebook."""

import datetime
import dis
import functools
import inspect
import operator
import pickle
import re
import sys
import sysconfig
from abc import ABC
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sized
from dataclasses import is_dataclass
from enum import Enum
from numbers import Number
from pathlib import PurePath
from types import BuiltinMethodType, CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, Generic

from pydantic import BaseModel

from agent_eval.records.trajectory import digest
from games import InputError, Player
from games._common.errors import brief
from octathlon.commit import OUR_PACKAGES

CODE_HASH = "code_sha256"
SAVED_PREFIX = "python class "
"""In a saved task, this starts the name of a player that no file can give."""

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_KNOWN_BY_REPR = (
    *(str, bytes, Number, range, slice, Enum, PurePath),
    *(datetime.date, datetime.timedelta, operator.itemgetter, operator.attrgetter),
)
_working_memory: dict[int, tuple[Sized, int]] = {}
"""By id, each list or dict that was empty and has grown only in play, with its size. It is left out of hashes."""


class UserClass:
    """Makes the player. It reaches a worker by value, since a notebook cannot be imported."""

    def __init__(self, cls: type[Any], arguments: Mapping[str, Any] | None = None) -> None:
        if not callable(getattr(cls, "decide", None)):
            raise InputError(f"{cls.__name__} needs a method decide(self, seat, decision). Add it.")
        if not isinstance(arguments, Mapping | None):
            raise InputError(f"agent_args: needs a dict of keyword arguments, not {brief(arguments)}.")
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

    def require_portable(self) -> None:
        try:
            pickle.dumps(self)
        except (TypeError, ValueError, RuntimeError, pickle.PicklingError) as error:
            raise InputError(
                f"{self.cls.__name__} cannot be sent to a worker ({error}). Make that object in its __init__, or "
                "leave out `workers` and `ray_address`."
            ) from None

    def identity(self) -> dict[str, str]:
        """Its name, and a hash of its code with the user's functions and constants that the code names."""
        return {"class": self.cls.__name__, CODE_HASH: self._code_hash(after_play=False)}

    def note_played(self) -> None:
        """Measure its working memory, to tell later whether anything but play has filled it."""
        self._code_hash(after_play=True)

    def _code_hash(self, *, after_play: bool) -> str:
        return str(_Description(self.cls, after_play=after_play).of((self.cls, *sorted(self.arguments.items()))))


def _unpickled(data: bytes) -> UserClass:
    return UserClass(*pickle.loads(data))


class _Description:
    """Code and data as JSON. Comments, layout, the order of cells and the order within a set do not show in it."""

    def __init__(self, cls: type, *, after_play: bool) -> None:
        self._package = cls.__module__.split(".")[0]
        self._after_play = after_play
        self._met: dict[int, tuple[object, str]] = {}

    def of(self, value: Any) -> object:
        if hasattr(type(value), "tolist") and getattr(value, "ndim", None) == 0:  # One of NumPy's numbers.
            value = value.tolist()
        if value is None or isinstance(value, _KNOWN_BY_REPR):
            return repr(value)
        if isinstance(value, list | dict | set | deque) and self._is_working_memory(value):
            return "working memory"
        if id(value) not in self._met:
            self._met[id(value)] = value, "within itself"
            self._met[id(value)] = value, digest(self._parts(value), 64)
        return self._met[id(value)][1]

    def _is_working_memory(self, collection: Sized) -> bool:
        _, size = _working_memory.get(id(collection), (None, None))
        if len(collection) in (0, size) or (self._after_play and size is not None):
            _working_memory[id(collection)] = collection, len(collection)
            return True
        _working_memory.pop(id(collection), None)
        return False

    def _parts(self, value: Any) -> object:
        match value:
            case list() | tuple() | deque():
                return [self.of(item) for item in value]
            case set() | frozenset():
                return sorted((self.of(item) for item in value), key=repr)
            case dict() | MappingProxyType():
                return [(self.of(key), self.of(item)) for key, item in value.items()]
            case re.Pattern():
                return self.of((value.pattern, value.flags))
            case CodeType():
                return [value.co_code.hex(), value.co_exceptiontable.hex(), value.co_names, self.of(value.co_consts)]
            case property():
                return self.of((value.fget, value.fset))
            case staticmethod() | classmethod():
                return self.of(value.__func__)
            case MethodType():
                return self.of((value.__func__, value.__self__))
            case BuiltinMethodType():
                return self.of((value.__name__, value.__self__))
            case functools.cached_property():
                return self.of(value.func)
            case functools.partial() | functools.partialmethod():
                return self.of((value.func, value.args, tuple(value.keywords.items())))
            case type() if self._is_users(value.__module__):
                return self._class(value)
            case FunctionType() if self._is_users(value.__module__):
                return self._function(value)
            case type() | FunctionType() | ModuleType():
                return value.__name__
        return self._instance(value)

    def _instance(self, value: Any) -> object:
        """A library's object is known by its type alone, since it may be huge or hold a connection's changing state."""
        kind, attributes = type(value), getattr(value, "__dict__", {})
        if hasattr(kind, "to_csv"):  # A frame or series.
            return value.to_csv()
        if hasattr(kind, "tolist"):  # An array of weights.
            return repr(value.tolist())
        own = all(base in (object, ABC, Generic) or self._is_users(base.__module__) for base in kind.__mro__)
        if own or is_dataclass(value) or isinstance(value, BaseModel) or kind.__name__.endswith("Namespace"):
            slots = [name for name, _ in inspect.getmembers(kind, inspect.ismemberdescriptor) if name[:2] != "__"]
            held = attributes | {name: getattr(value, name, None) for name in slots}
            return self.of((kind, *sorted(held.items())))
        return self.of(
            (kind, attributes.get("__wrapped__"), getattr(value, "__name__", None) if callable(value) else None)
        )

    def _class(self, cls: type) -> object:
        own = [
            (name, self.of(value))
            for name, value in sorted(vars(cls).items())
            if callable(value) or not (name.startswith("_") and name.endswith("_"))
            # A subclass of a protocol, such as `Player`, gains an inherited `__init__` when it is first called.
            if name != "__init__" or not any(value is vars(base).get(name) for base in cls.__mro__[1:])
        ]
        return [self.of(cls.__bases__), own]

    def _function(self, function: FunctionType) -> object:
        steps = list(_instructions(function.__code__))
        variables = sorted({step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")})
        attributes = sorted({step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")})
        named = [function.__globals__.get(name) for name in variables]
        named += [cell.cell_contents for cell in function.__closure__ or () if cell != CellType()]
        modules: list[ModuleType] = []
        for value in named:  # It grows, so that `package.module.function` is followed to its end.
            if isinstance(value, ModuleType) and value not in modules and self._is_users(value.__name__):
                modules.append(value)
                named += [vars(value).get(name) for name in attributes]
        defaults = function.__defaults__, tuple((function.__kwdefaults__ or {}).items())
        return self.of((function.__code__, *named, defaults))

    def _is_users(self, module_name: str | None) -> bool:
        """Code run by `exec` has no module, and a notebook's has no file. The class's package counts even installed."""
        module, package = sys.modules.get(module_name or ""), (module_name or "").split(".")[0]
        if module is None or package == "__main__":
            return True
        if package in OUR_PACKAGES or package == "builtins":
            return False
        place = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), None)
        return package == self._package or bool(place and not place.startswith(_LIBRARIES))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)
