"""Loads a user's own agent class, named as `module:Class` or `file.py:Class`."""

import functools
import hashlib
import importlib
import importlib.util
import inspect
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from games._common.errors import InputError, brief, unknown


def _split(name: str) -> tuple[str, str]:
    source, _, attribute = (part.strip() for part in name.rpartition(":"))
    if not source or not attribute.isidentifier():
        raise InputError(f"{brief(name)} names no class. Write `file.py:Class` or `module:Class`.")
    return source, attribute


def _is_file(source: str) -> bool:
    return source.lower().endswith(".py")


def anchored(name: str, base: Path) -> str:
    """The name with its file made absolute, so that it loads from any working directory."""
    source, attribute = _split(name)
    return f"{(base / Path(source).expanduser()).resolve() if _is_file(source) else source}:{attribute}"


@functools.cache
def load(name: str) -> type[Any]:
    source, attribute = _split(name)
    if _is_file(source) and not Path(source).is_file():
        raise InputError(f"there is no file {source}. Check the path.")
    try:
        module = _import_file(source) if _is_file(source) else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        fix = "Mend it." if _is_file(source) else "Install or mend it, or name a file as `file.py:Class`."
        raise InputError(f"{source} fails to load: {type(error).__name__}: {error}. {fix}") from error
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if not classes:
        raise InputError(f"{source} holds no class. Define {attribute} there.")
    if attribute not in classes:
        raise unknown("class", attribute, classes)
    if not callable(getattr(classes[attribute], "decide", None)):
        raise InputError(f"{attribute} needs a method decide(self, seat, decision). Add it, or subclass LLMAgent.")
    return classes[attribute]


@functools.cache
def _import_file(path: str) -> ModuleType:
    # Named by its path, so that a user's `random.py` or two users' `agent.py` shadow nothing.
    name = f"octathlon_agent_{hashlib.sha256(path.encode()).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError("not a Python source file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def check_arguments(agent: type[Any], arguments: Mapping[str, Any]) -> None:
    signature = inspect.signature(agent)
    try:
        signature.bind(None, None, **arguments)
    except TypeError as error:
        own = list(signature.parameters)[2:]
        if own and "unexpected keyword" in str(error):
            raise unknown("argument", next(key for key in arguments if key not in own), own) from None
        raise InputError(
            f"cannot call {agent.__name__}(model, options, **agent_args): {error}. Change its __init__ or agent_args."
        ) from None


def identity(name: str) -> dict[str, str]:
    """The class's name and a hash of the whole file that defines it, since helpers and constants change play too."""
    agent = load(name)
    try:
        source = Path(inspect.getfile(agent)).read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    except (OSError, TypeError):
        raise InputError(f"the source of {agent.__name__} cannot be read. Define it in a .py file.") from None
    return {"class": agent.__qualname__, "source_sha256": hashlib.sha256(source).hexdigest()}
