import queue
import threading
import time
from types import SimpleNamespace

import pytest

import octathlon
from octathlon import blocking

LOWEST = """
from games import NoAnswer

WEIGHTS = {"rank": 0}
seen = []

def pick(options):
    return options[WEIGHTS["rank"]]

class Mine:
    def decide(self, seat, decision):
        seen.append(seat.index)
        return pick(decision.fields[0].options)
"""
AGENT = """
from agent_manager import LLMAgent

class Planner(LLMAgent):
    def __init__(self, model, options, depth=1):
        super().__init__(model, options)
        self.depth = depth

    async def decide(self, seat, decision):
        for _ in range(self.depth):
            await self.ask_for_text(self.request(seat, decision), "plan")
        return await super().decide(seat, decision)
"""


def cell(source):
    """As in a notebook: the code is in no file, and cannot be imported."""
    names = {"__name__": "__main__"}
    exec(source, names)
    return names


def fingerprint(player, **options):
    return octathlon.play("tricks", [player], **options).summaries[0].seats[0].entrant.fingerprint


@pytest.mark.parametrize("workers", [None, 2])
def test_a_class_plays_verifies_and_is_not_played_twice(cli, workers):
    names = cell(LOWEST)
    results = octathlon.play("tricks", [names["Mine"], "bot"], matches=30, workers=workers)
    moves = results.decisions.query("player == 'Mine'").groupby("match_id").move.agg(list)
    assert len(moves) == 30 and all(own == sorted(own, key=lambda move: int(move[5:])) for own in moves)
    assert len(names["seen"]) == (0 if workers else 90)
    octathlon.play("tricks", [names["Mine"], "bot"], matches=30)
    assert len(cli.matches()) == 30
    assert "30 of 30 matches verified" in cli("verify output").out
    assert "make the same call there" in cli("run output --output output", status=2).err


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("class Mine:", "# A remark.\n\n\nclass Mine:  ", True),
        ("seen = []", "seen = []\nunused = 3", True),
        ('"rank": 0', '"rank": -1', False),
        ("options[WEIGHTS", "options[::-1][WEIGHTS", False),
        ("seen.append(seat.index)", "seen.append(0)", False),
        ("class Mine:", "class Mine:\n    depth = 2", False),
    ],
)
def test_a_class_is_another_player_when_its_code_or_constants_change(old, new, same, caplog):
    assert (fingerprint(cell(LOWEST)["Mine"]) == fingerprint(cell(LOWEST.replace(old, new))["Mine"])) == same
    assert ("its code has changed" in caplog.text) != same


def test_classes_from_one_factory_differ_by_what_they_close_over():
    def taking(index):
        class Taker:
            def decide(self, seat, decision):
                return decision.fields[0].options[index]

        return Taker

    assert fingerprint(taking(0)) == fingerprint(taking(0)) != fingerprint(taking(-1))


def test_a_class_may_be_async_give_up_take_arguments_and_wrap_a_scripted_player():
    source = """
import octathlon
from games import NoAnswer

class Moody:
    def __init__(self, patience):
        self.patience, self.bot = patience, octathlon.scripted_player("tricks")

    async def decide(self, seat, decision):
        self.patience -= 1
        if self.patience < 0:
            raise NoAnswer("No more.")
        return self.bot.decide(seat, decision)
"""
    player = {"player": cell(source)["Moody"], "agent_args": {"patience": 2}, "label": "bot", "seat": 1}
    results = octathlon.play("tricks", [player, "random"])
    assert results.decisions.query("seat == 1").source.tolist() == ["player", "player", "fallback"]


def test_a_class_that_is_called_bot_is_not_held_to_the_bot_s_rating():
    impostor = cell(LOWEST.replace("Mine", "bot"))["bot"]
    ratings = octathlon.play("dominion", [impostor, "random"], matches=2, settings={"max_turns": 2}).rate(scale="v1")
    assert ratings.set_index("player").eval("high - low").gt(0).to_dict() == {"bot": True, "random": False}


def test_an_illegal_move_by_a_class_is_an_error_and_not_a_random_move():
    wrong = cell(LOWEST.replace("pick(decision.fields[0].options)", "'card 999'"))["Mine"]
    with pytest.raises(octathlon.RunError, match="'card 999' is not one of the options"):
        octathlon.play("tricks", [wrong, "bot"])


@pytest.mark.parametrize("method", ["__init__", "decide"])
@pytest.mark.parametrize("as_agent", [False, True])
def test_a_crash_in_a_class_names_the_player(cli, model, method, as_agent):
    source = f"class Mine:\n    def __init__(*_): pass\n    def decide(*_): pass\n    def {method}(*_): 1 / 0"
    mine = cell(source)["Mine"]
    with pytest.raises(octathlon.RunError, match=r"^the player \S+ crashed in tricks: ZeroDivisionError"):
        octathlon.play("tricks", [model | {"agent": mine} if as_agent else mine, "bot"])
    assert f"in {method}" in next(cli.folder.rglob("*.error.txt")).read_text()


@pytest.mark.parametrize("workers", [1, 2])
def test_an_agent_class_asks_its_model(cli, model, workers):
    agent = model | {"agent": cell(AGENT)["Planner"], "agent_args": {"depth": 2}}
    calls = octathlon.play("tricks", [agent, "bot"], matches=2, workers=workers).calls
    assert calls.groupby(["player", "purpose"]).size().to_dict() == {
        ("m+Planner", "move"): 6,
        ("m+Planner", "plan"): 12,
    }
    assert "2 of 2 matches verified" in cli("verify output").out
    assert fingerprint(agent) != fingerprint(agent | {"agent_args": {"depth": 1}})


def test_what_cannot_play_is_refused_with_the_fix():
    mine, planner = cell(LOWEST)["Mine"], cell(AGENT)["Planner"]
    for player, message in [
        (mine(), "Give its class"),
        (dict, "needs a method decide"),
        ({"player": mine, "agent_args": [1]}, "agent_args: needs a dict"),
        (planner, "'agent': CLASS"),
        ({"player": "bot", "agent": planner}, "is for models"),
        ({"player": mine, "temperature": 1}, "does not go with a class"),
    ]:
        with pytest.raises(octathlon.InputError, match=message):
            octathlon.play("tricks", [player, "bot"])


def test_a_class_that_no_worker_can_take_is_refused_before_anything_is_played(cli):
    locked = cell("import threading" + LOWEST.replace("class Mine:", "class Mine:\n    lock = threading.Lock()"))
    with pytest.raises(octathlon.InputError, match="Mine cannot be sent to a worker"):
        octathlon.play("tricks", [locked["Mine"], "bot"], matches=2, workers=2)
    assert not (cli.folder / "output").exists()


def test_a_third_interrupt_breaks_into_a_class_that_never_returns_and_frees_the_folder(monkeypatch):
    stuck, presses = threading.Event(), []

    class Endless:
        def decide(self, seat, decision):
            stuck.set()
            while True:
                time.sleep(0.001)

    class PressingCtrlC(queue.SimpleQueue):
        def get(self, timeout):
            if stuck.is_set() and len(presses) < 3:
                presses.append(1)
                raise KeyboardInterrupt
            return super().get(timeout=timeout)

    monkeypatch.setattr(blocking, "queue", SimpleNamespace(SimpleQueue=PressingCtrlC, Empty=queue.Empty))
    with pytest.raises(KeyboardInterrupt):
        octathlon.play("tricks", [Endless, "bot"])
    assert len(octathlon.play("tricks", ["random", "bot"]).summaries) == 1
