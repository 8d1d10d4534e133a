"""The parts of the design that `lint-imports` cannot check."""

import ast
from collections import Counter, defaultdict

from tests.command_line import ROOT
from tests.promises.playthrough import built_in_games

PRODUCT = ("games", "agent_manager", "agent_eval", "octathlon")
MOST_MODULES = 13


def modules(*packages):
    """Each game's own folder is its own affair."""
    own = [ROOT / "games" / game.name for game in built_in_games()]
    own += [ROOT / "tests" / game.name for game in built_in_games()]
    found = (path for package in packages for path in (ROOT / package).rglob("*.py"))
    return [path for path in found if not any(map(path.is_relative_to, own))]


def test_no_folder_is_a_heap():
    paths = modules(*PRODUCT, "utils", "benchmarks", "tests")
    sizes = Counter(path.parent for path in paths if not path.name.startswith("__"))
    assert {folder: size for folder, size in sizes.items() if size > MOST_MODULES} == {}


def test_a_name_means_one_class():
    homes = defaultdict(list)
    for path in modules(*PRODUCT):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(str(path.relative_to(ROOT)))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
