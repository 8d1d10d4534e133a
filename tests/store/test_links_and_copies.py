"""However a folder was put together, a match is paid for once and counted once."""

import json
import shutil

import pytest

from agent_eval.records.files import read_summaries
from octathlon import load
from octathlon.store.folder import Store
from octathlon.viewer.folder import WatchedFolder
from utils.loopback import BAD_KEY, Loopback, play

COMMAND = "play tricks --players m bot --set cards=6"
CALLS = 5


@pytest.fixture
def server(octathlon):
    with Loopback() as server:
        octathlon.model("m", server, price={"input": 100, "output": 400}, max_tokens=400)
        yield server


def stop_after(octathlon, server, calls, output="output"):
    last = server.billed.calls + calls
    server.respond = lambda request: play(request) if server.billed.calls < last else BAD_KEY
    octathlon(f"{COMMAND} --output {output}", status=1)
    server.respond = play
    return next((octathlon.folder / output).rglob("*.journal"), None)


def booked(octathlon):
    return sum(float(row[name] or 0) for row in octathlon.rows() for name in ("cost_usd", "lost_usd"))


def in_frame(*folders):
    return load(*folders).matches[["cost_usd", "lost_usd"]].sum().sum()


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target, target_is_directory=True)


@pytest.mark.parametrize("linked", ["m", "m/tricks"])
def test_matches_behind_a_link_are_found_by_every_command(octathlon, server, linked):
    (disk := octathlon.folder / "disk").mkdir()
    link(octathlon.folder / "output" / linked, disk)
    link(disk / "round", octathlon.folder / "output")
    link(octathlon.folder / "output/again", disk)
    stop_after(octathlon, server, 2)
    for _ in range(3):
        octathlon(f"{COMMAND} --budget-usd 5")
    assert server.billed.calls == CALLS
    assert len(octathlon.matches()) == 1
    assert len(octathlon.rows("disk")) == 2
    assert "tricks" in octathlon("rate").out
    assert "1 was already there" in octathlon("run output").out
    shown = WatchedFolder(octathlon.folder / "output").contents
    assert (shown.matches, len(shown.damaged)) == ({}, 1)
    assert "outside the folder" in shown.damaged[0] and str(disk) not in shown.damaged[0]


def test_a_link_to_a_folder_above_brings_in_no_neighbours_and_is_never_written_through(octathlon, server):
    octathlon("play tricks --players bot random --output neighbour")
    link(octathlon.folder / "output/m", octathlon.folder)
    assert read_summaries([octathlon.folder / "output"]).summaries == []
    assert "output/m: is a link to" in octathlon(COMMAND, status=2).err
    assert server.requests == []


def test_a_link_that_leads_nowhere_is_reported_and_never_written_through(octathlon, server):
    link(octathlon.folder / "output/m", octathlon.folder / "unplugged")
    assert "output/m: is a link to" in octathlon(COMMAND, status=2).err
    assert "output/m: is a link to" in octathlon("play tricks --players bot random").err
    assert "is a link to" in read_summaries([octathlon.folder / "output"]).notes[0]


def test_a_folder_in_use_is_refused_through_a_link_too(octathlon, server):
    link(octathlon.folder / "output/m", octathlon.folder / "disk")
    with Store(octathlon.folder / "disk").locked():
        assert "another run is using it" in octathlon(COMMAND, status=2).err


def test_a_match_that_arrives_during_the_run_is_not_overwritten(octathlon, server):
    octathlon(f"{COMMAND} --output other")
    (theirs,) = (octathlon.folder / "other").rglob("*.json")
    arrived = octathlon.folder / "output" / theirs.relative_to(octathlon.folder / "other")
    server.respond = lambda request: shutil.copy(theirs, arrived) and play(request)
    octathlon(COMMAND)
    assert arrived.read_bytes() == theirs.read_bytes()
    assert len(octathlon.rows()) == 2
    assert booked(octathlon) == pytest.approx(server.billed.dollars(100, 400))


@pytest.mark.parametrize("name", ["{} (1).json", "Copy of {}.json", "old_{}.json", "best.json", "../{}.json"])
def test_a_copy_of_a_match_adds_no_row_and_can_stand_in_for_it(octathlon, server, name):
    octathlon(COMMAND)
    (path,) = octathlon.folder.rglob("*.json")
    rows = octathlon.rows()
    shutil.copy(path, path.parent / name.format(path.stem))
    octathlon(COMMAND)
    assert octathlon.rows() == rows
    assert list(read_summaries([octathlon.folder / "output"]).paths.values()) == [path] or name.startswith("..")
    path.unlink()
    octathlon(COMMAND)
    assert server.billed.calls == CALLS


@pytest.mark.parametrize("name", ["{} (1).journal", "../../a/{}.journal", "../../z/{}.journal"])
@pytest.mark.parametrize("longer_is_moved", [False, True])
def test_of_two_journals_the_longer_is_resumed(octathlon, server, name, longer_is_moved):
    path = stop_after(octathlon, server, 1)
    shorter = path.read_bytes()
    longer = stop_after(octathlon, server, 2).read_bytes()
    other = path.parent / name.format(path.stem)
    other.parent.mkdir(exist_ok=True)
    for place, content in zip((path, other), (shorter, longer) if longer_is_moved else (longer, shorter), strict=True):
        place.write_bytes(content)
    assert read_summaries([octathlon.folder / "output"]).unfinished == 1
    octathlon(COMMAND)
    assert server.billed.calls == CALLS
    assert booked(octathlon) == pytest.approx(server.billed.dollars(100, 400))
    assert not list(octathlon.folder.rglob("*.journal"))


@pytest.mark.parametrize("here", [2, CALLS])
@pytest.mark.parametrize("there", [3, CALLS])
def test_a_match_that_two_machines_paid_for_counts_once_and_costs_both(octathlon, server, here, there):
    for calls, output in ((here, "output"), (there, "other")):
        stop_after(octathlon, server, calls, output) if calls < CALLS else octathlon(f"{COMMAND} --output {output}")
    shutil.move(octathlon.folder / "other", octathlon.folder / "output")
    for _ in range(2):
        octathlon(COMMAND)
        assert server.billed.calls == CALLS + min(here, there)
        assert len(octathlon.rows()) == 2
        assert booked(octathlon) == pytest.approx(server.billed.dollars(100, 400))
        assert in_frame("output") == pytest.approx(server.billed.dollars(100, 400))


def test_a_call_in_flight_in_one_copy_and_answered_in_the_other_counts_once(octathlon, server):
    path = stop_after(octathlon, server, 2)
    lines = path.read_text().splitlines()[:4]
    assert "reserve" in json.loads(lines[-1])
    path.with_stem(f"{path.stem} (1)").write_text("\n".join(lines))
    octathlon(COMMAND)
    assert booked(octathlon) == pytest.approx(server.billed.dollars(100, 400))


def test_folders_loaded_together_cost_each_playing_once(octathlon, server):
    for output in ("a", "b"):
        octathlon(f"{COMMAND} --output {output}")
    stop_after(octathlon, server, 2, "c")
    shutil.copytree("b", "copy of b")
    assert in_frame("a", "b", "c", "copy of b", "a", "c") == pytest.approx(server.billed.dollars(100, 400))


@pytest.mark.parametrize("calls", [2, CALLS], ids=["its journal", "its trajectory"])
def test_a_match_whose_own_link_leads_nowhere_is_not_paid_for_again(octathlon, server, calls):
    stop_after(octathlon, server, calls) if calls < CALLS else octathlon(COMMAND)
    (path,) = (octathlon.folder / "output").rglob("tricks-*.j*")
    away = path.rename(octathlon.folder / "unplugged")
    path.symlink_to(disk := octathlon.folder / "disk")
    assert "is a link to something that is not there" in octathlon(COMMAND, status=2).err
    away.rename(disk)
    octathlon(COMMAND)
    assert server.billed.calls == CALLS


def test_verify_names_what_it_cannot_reach_and_strict_fails_on_it(octathlon):
    octathlon("play tricks --players bot random")
    link(octathlon.folder / "output/m", octathlon.folder / "unplugged")
    assert "output/m: is a link to" in octathlon("verify").err
    assert "output/m: is a link to" in octathlon("verify --strict", status=1).err


def test_a_whole_copy_stands_in_for_a_file_that_was_cut_short(octathlon, server):
    octathlon(COMMAND)
    (path,), rows = octathlon.folder.rglob("*.json"), octathlon.rows()
    shutil.copy(path, path.with_stem(f"{path.stem} (1)"))
    path.write_bytes(path.read_bytes()[:-50])
    assert "1 was already there" in octathlon(COMMAND).out
    assert octathlon.rows() == rows


def test_a_damaged_match_keeps_its_journal_and_stops_no_other_run(octathlon, server):
    journal = stop_after(octathlon, server, 2)
    saved = journal.read_bytes()
    octathlon(COMMAND)
    journal.write_bytes(saved)
    journal.with_suffix(".json").write_text("{")
    octathlon("play tricks --players bot random")
    assert journal.read_bytes() == saved


def test_a_match_saved_under_another_s_name_is_not_counted_as_both(octathlon):
    octathlon("play tricks --players bot random --matches 2")
    shutil.copy(*octathlon.folder.rglob("*.json"))
    assert "holds another match" in octathlon("play tricks --players bot random --matches 2", status=2).err


def test_a_copy_from_before_a_player_was_evaluated_is_no_other_playing(octathlon):
    run_evaluating(octathlon, "bot")
    shutil.copytree("output", "backup")
    run_evaluating(octathlon, "random")
    assert all(seat.evaluated for seat in octathlon.matches()[0].summary.seats)
    assert load("output", "backup").notes == []


def run_evaluating(octathlon, player):
    agents = [{"player": name, "evaluated": name == player} for name in ("bot", "random")]
    task = {"game": {"game_name": "tricks"}, "agent": agents, "eval": {"num_matches": 1}}
    octathlon("run --output output", octathlon.write("task.yaml", task))
