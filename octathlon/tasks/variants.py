"""`variants` in an LLM config: one file that stands for several entrants, each called `config+variant`."""

import itertools
import math
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from agent_eval.records.trajectory import digest
from agent_manager.config import LLMConfig, anchored_keys, folded_keys
from games import InputError
from games._common.errors import unknown
from games._common.settings import composed

KEY = "variants"
JOINER = "+"
MAX_VARIANTS = 100
_WORD = re.compile(r"[\w.-]{1,40}")


def variants_of(keys: Mapping[str, Any], path: Path) -> dict[str, dict[str, Any]]:
    """By name, the keys that each variant changes. Lists of values multiply, within each entry of a list."""
    where = f"{path}: {KEY}"
    given = keys.get(KEY)
    entries = [] if given is None else given if isinstance(given, list) else [given]
    found: dict[str, dict[str, Any]] = {}
    for entry in entries:
        if not isinstance(entry, Mapping) or not entry:
            raise InputError(f"{where}: needs a list of values for each key, as in `temperature: [0, 1]`.")
        axes = {key: value if isinstance(value, list) else [value] for key, value in folded_keys(entry, where).items()}
        for key, values in axes.items():
            if key not in LLMConfig.model_fields or key == "api_key":
                raise InputError(f"{where}: {unknown('key', key, sorted({*LLMConfig.model_fields} - {'api_key'}))}")
            if not values:
                raise InputError(f"{where}: {key} has no values. Add some, or remove it.")
        if len(found) + math.prod(map(len, axes.values())) > MAX_VARIANTS:
            raise InputError(f"{where}: makes more than {MAX_VARIANTS} entrants. Split the file.")
        for picks in itertools.product(*axes.values()):
            changes = dict(zip(axes, picks, strict=True))
            name = JOINER.join(_word(key, value) for key, value in changes.items())
            if name in found:
                raise InputError(f"{where}: two would be called {name!r}. Remove one, or rename its file.")
            found[name] = anchored_keys(changes, path.parent, where)
    return found


def _word(key: str, value: object) -> str:
    if value is None:
        return f"default_{key}"
    if isinstance(value, bool):
        return key if value else f"no_{key}"
    if isinstance(value, int | float):
        return f"{key}{value:g}"
    word = PurePosixPath(value.replace("\\", "/")).name.removesuffix(".txt") if isinstance(value, str) else ""
    word = composed(word)
    return word if _WORD.fullmatch(word) else f"{key}_{digest(str(value), 6)}"
