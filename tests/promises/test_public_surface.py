"""What programs may rely on. A line may be added to public_surface.txt; none may change or go once it is released."""

import argparse
import dataclasses
import importlib
import inspect
import json
import re
from pathlib import Path

import pytest

import agent_manager
import games
from games.players import scripted_names

MODULES = ["games", "games.conformance", "games.raster", "games.svg", "games.text"]
MODULES += ["agent_manager", "agent_eval", "octathlon", "octathlon.puzzles", "octathlon.training"]
PINNED = Path(__file__).with_name("public_surface.txt")
INTERNAL = {"completed", "only_answer", "only_value", "refusal", "bounds"}  # The runner's use of forms.
FOR_SUBCLASSES = {"_pending", "_apply", "_result", "_tell"}
RETURNED = {  # Programs read these types and never build them. Their other members are internal.
    "agent_eval.Call": "purpose system messages text stop reasoning explanation fault reason input_tokens "
    "output_tokens cached_tokens reasoning_tokens cost_usd latency model provider dropped cache_write_tokens "
    "overruled",
    "agent_eval.Entrant": "label fingerprint kind config",
    "agent_eval.GameScore": "game scores simulated matches",
    "agent_eval.Leaderboard": "name game simulated anchor ratings head_to_head notes scale",
    "agent_eval.PlayerScore": "player scores games coverage group matches totals conduct",
    "agent_eval.Pool": "name game simulated players",
    "agent_eval.Rating": "player elo low high matches win_rate totals conduct",
    "agent_eval.Scale": "name load",
    "agent_eval.Scoreboard": "rubric players notes",
    "agent_eval.SeatRecord": "entrant evaluated position side outcome score rank metrics usage",
    "agent_eval.Step": "seat kind question answer source calls tick latency",
    "agent_eval.Totals": "matches forfeits decisions calls faults fallbacks cost_usd cost_per_match "
    "seconds_per_decision fault_rate fallback_rate forfeit_rate flagged",
    "agent_eval.Usage": "decisions calls faults invalid_replies fallbacks input_tokens output_tokens cached_tokens "
    "reasoning_tokens cost_usd latency answered_by dropped cache_write_tokens",
    "octathlon.Estimate": "matches calls input_tokens output_tokens cost_usd basis name tasks problems "
    "games models low_cost_usd high_cost_usd margins",
    "octathlon.Notice": "message level",
    "octathlon.Progress": "done total in_play seconds spent_usd budget_usd ended",
    "octathlon.Results": "matches decisions calls score rate compare compare_scores ranks paper gains persuasion "
    "grade summaries paths unfinished notes",
    "octathlon.puzzles.Puzzle": "game theme difficulty answers",
    "octathlon.RunError": "results",
    "octathlon.training.ChatEnv": "reset step scripted_reply close",
}


def parameters(function):
    """Without annotations and defaults, so that only what a caller writes is pinned."""
    if not (inspect.isfunction(inspect.unwrap(function)) or inspect.ismethod(function)):
        return ""
    signature = inspect.signature(function)
    bare = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...)
        for p in signature.parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def exported(modules):
    for module in map(importlib.import_module, modules):
        yield from ((f"{module.__name__}.{name}", getattr(module, name)) for name in module.__all__)


def members(path, cls):
    """Each public member's name and value. Of settings, only the keys and the ways to read them are public."""
    if path in RETURNED:
        fields = {name for owner in cls.__mro__ for name in inspect.get_annotations(owner)}
        yield from ((n, getattr(cls, n, None)) for n in RETURNED[path].split() if n in fields or hasattr(cls, n))
        return
    for owner in [cls, *(base for base in cls.__mro__ if base.__name__.startswith("_"))]:
        for name in [*inspect.get_annotations(owner), *vars(owner)]:
            value = getattr(cls, name, None)
            is_method = inspect.isfunction(value) or isinstance(value, property)
            hidden = name.startswith(("_", "model_config")) or name in INTERNAL
            if name in FOR_SUBCLASSES or not (hidden or (is_method and issubclass(cls, games.Settings))):
                yield name, value


def public_values(modules):
    for path, value in exported(modules):
        yield path, value
        if inspect.isclass(value):
            yield from ((f"{path}.{name}", member) for name, member in members(path, value))


def python_names():
    return (path + parameters(value) for path, value in public_values(MODULES))


def constructor_calls():
    """Each positional call that works. A new optional argument at the end adds a line; any other change loses one."""
    for path, cls in exported(MODULES):
        if not inspect.isclass(cls) or path in RETURNED:
            continue
        if not (inspect.isfunction(cls.__init__) or issubclass(cls, tuple)):
            continue
        arguments = inspect.signature(cls).parameters.values()
        ordered = [p for p in arguments if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
        required = sum(p.default is p.empty for p in ordered)
        keywords = [f"{p.name}=" for p in arguments if p.kind is p.KEYWORD_ONLY and p.default is p.empty]
        for count in range(max(required, 1), len(ordered) + 1):
            yield f"{path}({', '.join([p.name for p in ordered[:count]] + keywords)})"


def attributes():
    """Those that are set on an instance, where no class shows them."""
    game = games.new("dominion", seed=0)
    for holder, names in ((game, ["seed", "settings", "seats", "table"]), (games.Seat(game, 0), ["index", "rng"])):
        kind = "Game" if holder is game else "Seat"
        yield from (f"games.{kind}.{name}" for name in names if hasattr(holder, name))


def command_lines(octathlon, command="octathlon"):
    yield command
    text = octathlon(f"{command.removeprefix('octathlon')} --help").out
    for options in re.findall(r"^  (--.*?)(?:  |$)", text, re.MULTILINE):
        for flag in re.findall(r"--[\w-]+", options):
            yield f"{command} {flag}"
            for choices in re.findall(r"\{(.*?)\}", options):
                yield from (f"{command} {flag} {choice}" for choice in choices.split(","))
    subcommands = re.findall(r"^    ([a-z][\w-]*)(?:  |$)", text, re.MULTILINE)
    for below in subcommands:
        yield from command_lines(octathlon, f"{command} {below}")
    if not subcommands:
        section = text.partition("\npositional arguments:\n")[2].partition("\n\n")[0]
        for place, name in enumerate(re.findall(r"^  (\S+)", section, re.MULTILINE), 1):
            yield f"{command}, argument {place}: {name}"


def settings_and_bots():
    for game in map(games.load, games.names()):
        if game.__module__.startswith("games."):
            defaults = game.settings_type().model_dump(mode="json")  # Match ids leave them out, so they must not drift.
            yield from (f"--set {game.name}.{setting}={json.dumps(value)}" for setting, value in defaults.items())
            yield from (f"octathlon play {game.name} --players {bot}" for bot in scripted_names(game))


def surface(octathlon):
    return {*python_names(), *constructor_calls(), *attributes(), *command_lines(octathlon), *settings_and_bots()}


def broken(found):
    return set(PINNED.read_text(encoding="utf-8").splitlines()) - found


def test_the_public_surface_is_the_pinned_one(octathlon):
    found = surface(octathlon)
    copy = octathlon.write(PINNED.name, "\n".join(sorted(found)) + "\n")
    assert not broken(found), "these would break users' programs"
    added = found - set(PINNED.read_text(encoding="utf-8").splitlines())
    assert not added, f"if these are meant to be promises, copy {copy} to {PINNED}"


@pytest.mark.parametrize(
    ("fields", "breaks"),
    [
        (
            [
                "system",
                "messages",
                ("schema", dict, None),
                ("tools", tuple, ()),
                ("ongoing", bool, 0),
                ("later", int, 0),
            ],
            False,
        ),
        (["messages", "system", ("schema", dict, None)], True),
        (["system", "messages", ("between", int, 0), ("schema", dict, None)], True),
        (["system", "messages", "schema"], True),
    ],
    ids=["optional at the end", "swapped", "inserted", "now required"],
)
def test_a_constructor_may_only_gain_an_optional_argument_at_the_end(octathlon, monkeypatch, fields, breaks):
    monkeypatch.setattr(agent_manager, "Request", dataclasses.make_dataclass("Request", fields))
    assert bool(broken(surface(octathlon))) == breaks


def test_swapped_arguments_of_a_command_are_caught(octathlon, monkeypatch):
    add, held = argparse.ArgumentParser.add_argument, []

    def a_after_b(parser, *names, **options):
        if options.get("metavar") == "A":
            return held.append((names, options))
        action = add(parser, *names, **options)
        if held:
            names, options = held.pop()
            add(parser, *names, **options)
        return action

    monkeypatch.setattr(argparse.ArgumentParser, "add_argument", a_after_b)
    assert broken(surface(octathlon)) == {"octathlon compare, argument 2: A", "octathlon compare, argument 3: B"}


def test_a_dropped_choice_is_caught_and_a_new_one_is_no_break(octathlon, monkeypatch):
    add = argparse.ArgumentParser.add_argument

    def without_sft(parser, *names, **options):
        if options.get("choices"):
            options["choices"] = ["new", *(choice for choice in options["choices"] if choice != "sft")]
        return add(parser, *names, **options)

    monkeypatch.setattr(argparse.ArgumentParser, "add_argument", without_sft)
    assert broken(surface(octathlon)) == {"octathlon export --format sft"}


def test_a_renamed_bot_is_caught(octathlon, monkeypatch):
    game = games.load("dominion")
    monkeypatch.setattr(game, "bots", {"robot" if name == "bot" else name: bot for name, bot in game.bots.items()})
    assert broken(surface(octathlon)) == {"octathlon play dominion --players bot"}


def undocumented(function):
    """What its docstring lacks. An argument is named in backticks, so that a chance word does not count."""
    if not (text := inspect.getdoc(function)):
        return ["a docstring"]
    if twin := re.match(r"`(\w+)` on the running event loop", text):
        text = inspect.getdoc(function.__globals__[twin[1]])
    names = [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]
    return [name for name in names if not re.search(rf"`\**{name}`", text)]


def test_every_public_function_has_a_docstring_that_names_its_arguments():
    functions = {path: value for path, value in public_values(MODULES) if parameters(value)}
    assert "agent_manager.LLMAgent.decide" in functions
    assert not {path: lacks for path, function in functions.items() if (lacks := undocumented(function))}
