"""A change that goes unnoticed gives stale results, and one that is imagined pays for matches twice."""

import importlib
import json
import os
import re
import subprocess
import sys

import pytest

import octathlon
from octathlon.tasks import user_classes
from octathlon.tasks.user_classes import UserClass
from tests.api.test_classes_as_players import LOWEST, cell, fingerprint
from tests.command_line import ROOT

IMPORTS = "import collections, dataclasses, enum, fractions, functools, operator, pathlib, re, types, numpy, pydantic\n"
NAMING_IT = "\nclass Mine:\n    def decide(self, seat, decision):\n        return it, seat.rng, decision.fields\n"
HOLDERS = [
    "it = pathlib.Path('weights-@.pt')",
    "it = re.compile('@')",
    "it = range(@)",
    "it = fractions.Fraction(1, @)",
    "it = [0, min, max][@]",
    "it = [0, numpy.minimum, numpy.maximum][@]",
    "it = operator.itemgetter(@)",
    "it = {'depth': @}.get",
    "it = numpy.array([@, 0])",
    "it = collections.deque([@])",
    "it = types.SimpleNamespace(depth=@)",
    "it = types.MappingProxyType({'depth': @})",
    "it = enum.Enum('Style', 'a b')(@)",
    "it = functools.cache(lambda: @)",
    "a, b = [1], [2]\nit = a, b, [0, a, b][@]",
    "class Config(pydantic.BaseModel):\n    depth: int\nit = Config(depth=@)",
    "class Helper:\n    def value(self): return @\nit = Helper().value",
    "class Helper:\n    def __init__(self, depth): self.depth = depth\nit = Helper(@)",
    "class it:\n    @functools.cached_property\n    def depth(self): return @",
    "class it:\n    @staticmethod\n    def depth(): return @",
    "@dataclasses.dataclass\nclass it:\n    depths: list = dataclasses.field(default_factory=lambda: [@])",
    "@dataclasses.dataclass(frozen=True, slots=True)\nclass Card:\n    name: str\nit = {Card(c) for c in 'abcdef@'}",
    "class Odd:\n    depth = @\n    def __getattr__(self, name): raise KeyError(name)\nit = Odd()",
    "def make():\n    return lambda: (@, never)\n    never = 0\nit = make()",
]


def code_hash(source, **arguments):
    return UserClass(cell(IMPORTS + source + NAMING_IT)["Mine"], arguments).identity()


def numbered(source, number):
    return re.sub(r"@(?![a-z])", str(number), source)


@pytest.mark.parametrize("source", [*HOLDERS, "import pandas\nit = pandas.DataFrame({'weight': [@]})"])
def test_a_change_is_noticed_whatever_holds_it(source):
    assert code_hash(numbered(source, 1)) == code_hash(numbered(source, 1)) != code_hash(numbered(source, 2))


def test_another_process_gives_the_same_hashes():
    script = (
        "import json, sys; from octathlon.tasks.user_classes import UserClass\n"
        "for source in json.load(sys.stdin):\n"
        "    exec(source, names := {'__name__': '__main__'}); print(UserClass(names['Mine']).identity())"
    )
    sources = [numbered(source, 1) for source in HOLDERS]
    ran = subprocess.run(
        [sys.executable, "-c", script],
        input=json.dumps([IMPORTS + source + NAMING_IT for source in sources]),
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
    )
    assert ran.stdout.splitlines() == [str(code_hash(source)) for source in sources]


def test_a_variable_that_shares_its_name_with_an_attribute_does_not_count():
    assert code_hash("it = 0") == code_hash("it, rng, fields = 0, 1, 2")


def test_arguments_count_by_value_in_any_order():
    numpy = cell(IMPORTS)["numpy"]
    assert code_hash("", a=1, b=0.5) == code_hash("", b=numpy.float64(0.5), a=numpy.int64(1))
    assert code_hash("", weights=ROOT / "a") != code_hash("", weights=ROOT / "b")


@pytest.mark.parametrize("installed", [False, True])
def test_a_package_is_followed_into_its_modules(cli, monkeypatch, installed):
    cli.write("my_bots/tuning.py", "DEPTH = 1")
    cli.write("my_bots/mine.py", "import my_bots.tuning" + NAMING_IT.replace("it,", "my_bots.tuning.DEPTH,"))
    monkeypatch.syspath_prepend(cli.folder)
    if installed:
        monkeypatch.setattr(user_classes, "_LIBRARIES", (*user_classes._LIBRARIES, str(cli.folder)))
    try:
        mine = UserClass(importlib.import_module("my_bots.mine").Mine)
        before = mine.identity()
        sys.modules["my_bots.tuning"].DEPTH = 2
        assert mine.identity() != before
    finally:
        for name in ("my_bots", "my_bots.tuning", "my_bots.mine"):
            del sys.modules[name]


def test_a_subclass_of_the_protocol_stays_the_same_player():
    mine = cell("from games import Player" + LOWEST.replace("Mine:", "Mine(Player):"))["Mine"]
    assert fingerprint(mine) == fingerprint(mine)


def test_working_memory_outlasts_a_rerun_cell_and_counts_once_the_user_fills_it():
    names = cell(LOWEST)
    first = fingerprint(names["Mine"])
    exec(LOWEST[LOWEST.index("class Mine") :], names)
    assert names["seen"] and fingerprint(names["Mine"], seed=1) == first
    names["seen"].append("trained")
    assert fingerprint(names["Mine"]) != first


def test_a_suite_takes_one_class_with_two_arrays(cli):
    names = cell(IMPORTS + NAMING_IT + "    def __init__(self, weights): pass")
    players = [
        {"player": names["Mine"], "agent_args": {"weights": names["numpy"].full(2, n)}, "label": f"w{n}"}
        for n in (1, 2, 2)
    ]
    options = {"suite": "lite-v1", "games": "dominion", "dry_run": True}
    assert octathlon.run(players=players, **options).matches == 2 * octathlon.run(players=players[0], **options).matches
