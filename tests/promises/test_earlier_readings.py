"""format_1_first_reader/ holds two matches of a test double's awkward replies, as the first release read them.

Never regenerate it.
"""

import shutil
from pathlib import Path

import pytest

from utils.loopback import BAD_KEY, Loopback, play

STORED = Path(__file__).with_name("format_1_first_reader")


def stored(octathlon, name):
    return shutil.copytree(STORED / name, octathlon.folder / "output")


def test_a_match_whose_replies_now_read_otherwise_still_verifies(octathlon):
    stored(octathlon, "finished")
    assert "1" in octathlon("verify output").out
    assert "Ambiguous" not in octathlon("rate output").out


def test_its_plain_replies_are_still_checked(octathlon):
    [path] = stored(octathlon, "finished").rglob("*.json")
    path.write_bytes(path.read_bytes().replace(rb'"{\"move\": 1}"', rb'"{\"move\": 2}"'))
    octathlon("verify output", status=1)


@pytest.mark.parametrize("stops", [[], [2]], ids=["at once", "stopped again"])
def test_its_journal_resumes_without_a_repeated_or_wasted_call(octathlon, monkeypatch, stops):
    stored(octathlon, "unfinished")
    with Loopback(lambda request: BAD_KEY if request.number in stops else play(request)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        for status in [1] * len(stops) + [0]:
            octathlon("run output --output output", status=status)
    [match] = octathlon.matches()
    calls = [call for step in match.steps for call in step.calls]
    assert [number for number, call in enumerate(calls) if call.fault] == [1, 5]
    assert calls[0].text.endswith("should be 2.") and len(server.requests) - len(stops) == len(calls) - 9
    octathlon("verify output")
