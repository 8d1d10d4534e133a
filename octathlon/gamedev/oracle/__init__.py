"""Cases for the tabletop pack. Our engines play seeded positions, and a page must then do as they did."""

import importlib
import pkgutil

from octathlon.gamedev.files import Record


def oracle_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]


def cases_for(oracle: str, check: str, seed: int) -> list[Record]:
    """The cases that `oracle` draws from `seed` for the check with the id `check`."""
    return list(importlib.import_module(f"{__name__}.{oracle}").cases(check, seed))
