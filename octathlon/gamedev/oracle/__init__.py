"""Cases for the tabletop pack. Our engines play seeded positions, and a page must then do as they did."""

import functools
import importlib
import pkgutil

from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.cases import Oracle


def oracle_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]


def oracle_named(name: str) -> Oracle:
    oracle: Oracle = importlib.import_module(f"{__name__}.{name}.rules").ORACLE
    return oracle


@functools.lru_cache(maxsize=32)
def cases_for(oracle: str, check: str, seed: int) -> list[Record]:
    """The cases that `oracle` draws from `seed` for the check with the id `check`. Callers must not change them."""
    return oracle_named(oracle).cases(check, seed)
