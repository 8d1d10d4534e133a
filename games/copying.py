"""Copies of a match's objects, for games that bring no copying of their own and for those that do."""

import functools
import gc
import io
import pickle
import sys
from collections.abc import Iterator
from random import Random
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, TypeVar, cast

from games._common.settings import Settings

T = TypeVar("T")

_UNCHANGING = (type, ModuleType, CodeType, MappingProxyType, Settings)


def shallow_copy(original: T) -> T:
    """`copy.copy` for a plain object, several times faster."""
    twin = object.__new__(type(original))
    twin.__dict__ = original.__dict__.copy()
    return twin


def copied_generator(rng: Random) -> Random:
    twin = Random.__new__(Random)  # Random() would first seed itself from the system.
    twin.setstate(rng.getstate())
    return twin


def independent_copy(original: T) -> T:
    """Unlike `copy.deepcopy`, it gives closures the copied objects, and leaves constants the same objects."""
    stream = io.BytesIO()
    writer = _Writer(stream)
    writer.dump(original)
    stream.seek(0)
    return cast(T, _Reader(stream, writer.shared).load())


def portable_pickle(original: object) -> bytes:
    """For another process, in which constants are again the very objects of their modules. Raises `PicklingError`."""
    import cloudpickle  # type: ignore[import-untyped]

    class Writer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, item: Any) -> Any:
            kind: type = type(item)
            if kind is object:
                raise pickle.PicklingError("a bare object() would lose its identity")
            if id(item) in _constants(kind) and kind.__module__ != "__main__":
                return _constant, (kind, list(_constants(kind)).index(id(item)))
            return super().reducer_override(item)

    stream = io.BytesIO()
    try:
        Writer(stream).dump(original)
    except TypeError as error:
        raise pickle.PicklingError(str(error)) from error
    return stream.getvalue()


def reachable(root: object) -> Iterator[object]:
    """Each object that `root` holds, however deeply, short of classes, settings and constants."""
    met, waiting = {id(root)}, [root]
    while waiting:
        yield (holder := waiting.pop())
        held = _captured(holder) if isinstance(holder, FunctionType) else gc.get_referents(holder)
        for item in held:
            if id(item) not in met and not _is_shared(item):
                met.add(id(item))
                waiting.append(item)


def reseed(root: object, rng: Random) -> None:
    """Start every generator that `root` holds, Python's or NumPy's, afresh from `rng`."""
    numpy_random = sys.modules.get("numpy.random")
    for item in list(reachable(root)):
        if isinstance(item, Random):
            item.seed(rng.getrandbits(64))
        elif numpy_random and isinstance(item, numpy_random.BitGenerator):
            type(item).__init__(item, rng.getrandbits(64))


def _captured(function: FunctionType) -> tuple[Any, ...]:
    return function.__closure__, function.__defaults__, function.__kwdefaults__


def _is_shared(item: object) -> bool:
    if isinstance(item, FunctionType):
        return "<" not in item.__qualname__ or not any(_captured(item))
    kind: type = type(item)
    return isinstance(item, _UNCHANGING) or kind is object or id(item) in _constants(kind)


@functools.lru_cache(maxsize=512)
def _constants(kind: type) -> dict[int, object]:
    """By id, the instances that the class's module names in capitals, alone or in a table. Games test them by `is`."""
    found: list[object] = []
    for name, value in getattr(sys.modules.get(kind.__module__), "__dict__", {}).items():
        if name.isupper():
            members = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
            found += [value, *members]
    return {id(item): item for item in found if type(item) is kind}


def _constant(kind: type, index: int) -> object:
    return list(_constants(kind).values())[index]


def _shared(index: int) -> object:
    """A name for the writer to give in place of a shared object. The reader looks the object up instead."""
    raise NotImplementedError


def _function(template: FunctionType, closure: Any, defaults: Any, keyword_defaults: Any) -> FunctionType:
    function = FunctionType(template.__code__, template.__globals__, template.__name__, defaults, closure)
    function.__kwdefaults__ = keyword_defaults
    return function


def _fill(cell: CellType, contents: tuple[object]) -> None:
    [cell.cell_contents] = contents


class _Uncopied:
    def __init__(self, item: object) -> None:
        self.item = item


class _Writer(pickle.Pickler):
    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self.shared: list[object] = []

    def reducer_override(self, item: Any) -> Any:
        if item is _shared:
            return NotImplemented
        if isinstance(item, _Uncopied) or _is_shared(item):
            self.shared.append(item.item if isinstance(item, _Uncopied) else item)
            return _shared, (len(self.shared) - 1,)
        if isinstance(item, FunctionType):
            return _function, (_Uncopied(item), *_captured(item))
        if isinstance(item, MethodType):
            return MethodType, (item.__func__, item.__self__)
        if isinstance(item, CellType):  # Filled afterwards, as it may hold the function that holds it.
            return (CellType, ()) if item == CellType() else (CellType, (), (item.cell_contents,), None, None, _fill)
        return NotImplemented


class _Reader(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, shared: list[object]) -> None:
        super().__init__(stream)
        self._objects = shared

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._objects.__getitem__ if found is _shared else found
