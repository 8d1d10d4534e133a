import re
from pathlib import Path

import pytest

from agent_manager.agent.options import PROMPT_VERSION, AgentOptions
from games import Decision, InputError, OneOf

TEMPLATE = '[system]\nWin $3. {"a": {"b": 1}}\n[user]\n{{ Form }}\n'
EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "planner" / "planner.py"


def loaded(base, **options):
    return AgentOptions.read(options).loaded(base)


def test_a_template_is_literal_and_what_fills_it_is_not_expanded(play):
    _, (exchange,) = play(["1"], Decision(0, "{{rules}} \\1", [OneOf(["a", "b"])]), prompt={"Dominion": TEMPLATE})
    assert exchange.request.system == 'Win $3. {"a": {"b": 1}}'
    assert exchange.request.messages[0].text.startswith("{{rules}} \\1\n")


def test_a_template_without_parts_keeps_the_games_prefix(play):
    assert play(["1"], prompt="Go. {{form}}")[1][0].request.system == play(["1"])[1][0].request.system


def test_a_file_is_inlined_the_same_however_it_was_saved(tmp_path):
    (tmp_path / "mine.txt").write_bytes(TEMPLATE.replace("\n", "\r\n").encode("utf-8-sig"))
    options = loaded(tmp_path, prompt="mine.txt")
    assert options.loaded(Path("elsewhere")) == options
    assert options.agent_identity() == {"prompt_version": PROMPT_VERSION, "prompt": TEMPLATE}


def test_defaults_and_a_subclasses_keys_stay_out_of_the_identity():
    class Config(AgentOptions):
        api_key: str

    identity = Config(api_key="secret", hints=False, history=0, agent_args={}).agent_identity()
    assert identity == {"prompt_version": PROMPT_VERSION, "history": 0}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"prompt": "{{veiw}} {{form}}"}, "Did you mean 'view'"),
        ({"prompt": "{view} {{form}}"}, "Write {{view}}"),
        ({"prompt": "{{view}}"}, "has no {{form}}"),
        ({"prompt": "[system]\n{{view}}\n[user]\n{{form}}"}, "Move it below [user]"),
        ({"prompt": TEMPLATE, "hints": True}, "has no {{hints}}"),
        ({"prompt": "absent.txt"}, "absent.txt: cannot be read"),
        ({"prompt": {"dominon": TEMPLATE}}, "Did you mean 'dominion'"),
        ({"agent": "absent.py:Mine"}, "there is no file"),
        ({"agent": "Mine"}, "file.py:Class"),
        ({"agent": "agent_manager.agent:LLMAgnet"}, "Did you mean 'LLMAgent'"),
        ({"agent": "pathlib:Path"}, "needs a method decide"),
        ({"agent": "agent_manager.agent:LLMAgent", "agent_args": {"depth": 2}}, "'depth'"),
        ({"agent_args": {"depth": 2}}, "Name one in `agent`"),
    ],
)
def test_mistakes_name_their_fix(tmp_path, options, words):
    with pytest.raises(InputError, match=re.escape(words)):
        loaded(tmp_path, **options)


def test_the_documented_agent_plays_and_its_source_is_its_identity(tmp_path, play):
    source = EXAMPLE.read_text(encoding="utf-8")
    for name, text in {"a.py": source, "copy.py": source, "edited.py": f"{source}LIMIT = 2\n"}.items():
        (tmp_path / name).write_text(text)
    first, copy, edited = (loaded(tmp_path, agent=f"{name}.py:Planner") for name in ("a", "copy", "edited"))
    assert first.agent_identity() == copy.agent_identity() != edited.agent_identity()
    answer, exchanges = play(["Go blue.", "9", "3"], agent=first.agent, agent_args={"every": 2})
    assert answer == {"move": "Blue"} and [e.purpose for e in exchanges] == ["plan", "move", "move"]
    assert "Go blue." in exchanges[1].request.messages[-1].text
