from typing import Literal
from xml.etree import ElementTree

import pytest

from games import InputError, Settings, svg
from games._common.text import printable
from games._common.yaml_files import read_yaml
from games.text import quoted


class Example(Settings):
    max_turns: int = 10
    scene: Literal["small_earth", "france"] = "france"
    share: float = 0.5


def test_settings_forgive_case_separators_and_empty_keys():
    assert Example.read({"Max-Turns": "7", "scene": "Small Earth", "share": None}) == Example(
        max_turns=7, scene="small_earth"
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"max_turn": 1}, "Did you mean 'max_turns'"),
        ({"max_turns": 1, "MAX_TURNS": 2}, "given twice"),
        ({"max_turns": True}, "needs a number"),
        ({"share": float("nan")}, "share: should be a finite number"),
        ({"scene": "spain"}, "scene: .*'france', not 'spain'"),
        ([1], "key: value"),
    ],
)
def test_bad_setting_is_named(data, message):
    with pytest.raises(InputError, match=f"^task.yaml: .*{message}"):
        Example.read(data, "task.yaml")


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "task.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_yaml(tmp_path / "task.yaml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_is_read_as_people_mean_it(read, encoding):
    text = "name: Zoë\r\n\r\nseed: 010\r\ntime: 1:30\r\nday: 2025-01-02\r\n"
    assert read(text.encode(encoding)) == {"name": "Zoë", "seed": 10, "time": "1:30", "day": "2025-01-02"}


def test_overriding_a_merged_key_is_no_repeat(read):
    text = "base: &base {x: 1}\nnested:\n  child: &child {<<: *base, x: 2}\nlast: {<<: *child}\n"
    assert read(text) == {"base": {"x": 1}, "nested": {"child": {"x": 2}}, "last": {"x": 2}}


BOMB = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))
BAD_YAML = [
    ("a: 1\na: 2", "line 2.*given twice"),
    ("a:\n\tb: 1", "not tabs"),
    ("a: é".encode("cp1252"), "UTF-8"),
    ("a:\n  b:\xa01\n  c: 2", "non-breaking spaces"),
    ("a: \x1b", "control character"),
    ("[" * 40 + "]" * 40, "nested more than"),
    (BOMB, "expands to more than"),
    ("&a [*a]", "expands to more than"),
    ("#" * 1_000_001, "over the limit"),
    ("a: !!python/name:os.getcwd", "not valid YAML"),
    ("a: !!bool maybe", "cannot be read"),
    ("a: !!int [1]", "cannot be read"),
    ("a: !!float ''", "cannot be read"),
]


@pytest.mark.parametrize(("content", "message"), BAD_YAML, ids=[message for _, message in BAD_YAML])
def test_bad_yaml_names_the_file_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"task.yaml.*{message}"):
        read(content)


def test_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.yaml: cannot be read"):
        read_yaml(tmp_path / "absent.yaml")


def test_any_character_stays_text():
    everything = "".join(map(chr, range(0x10100)))
    assert len(quoted(everything).splitlines()) == 1
    assert printable("é\t世\n\x1b[2J\u202e") == "é\t世\n\\u001b[2J\\u202e"
    root = ElementTree.fromstring(svg.document(9, 9, [svg.text(0, 0, everything, fill='"><a/>')]).encode())
    assert [(len(child), child.get("fill")) for child in root][1:] == [(0, '"><a/>')]
    assert root[1].text == printable(everything)
