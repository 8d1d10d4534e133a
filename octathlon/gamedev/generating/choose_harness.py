"""From options to a harness, with every mistake caught before a paid call."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from agent_manager.providers import ModelConfig
from agent_manager.providers.catalog import base_url
from games import InputError
from games._common.errors import brief
from octathlon.gamedev.generating.agent_clis import Claude, Codex
from octathlon.gamedev.generating.harness import Harness
from octathlon.gamedev.generating.one_request import OneRequest
from octathlon.gamedev.generating.process import Caps
from octathlon.gamedev.generating.programs import CommandHarness, find_program
from octathlon.gamedev.generating.sandbox import Sandbox
from octathlon.gamedev.pack import SHIPPED, Pack
from octathlon.paths import llm_config_folders
from octathlon.tasks.players import player_named

_AGENT_CLIS = {"claude": (Claude, "anthropic"), "codex": (Codex, "openai-responses")}
_STALE_SECONDS = 600


@dataclass(frozen=True, kw_only=True)
class HarnessOptions:
    """docs/gamedev.md describes the flag behind each."""

    harness: str
    model: str | None
    base_url: str | None
    wall_cap: float
    stale_cap: float | None
    attempt_usd: float | None
    max_turns: int
    env: Sequence[str] = field(repr=False)
    """`NAME=VALUE`, or the name of a variable to pass on. It may hold a key."""
    mounts: Sequence[Path]
    no_isolation: bool
    output: Path
    """Hidden from the agent."""
    dry_run: bool
    """No key is needed."""


def choose_harnesses(options: HarnessOptions, models: Sequence[str], pack: Pack) -> list[Harness]:
    """One for each of `models`, which may name its own harness, as in `codex=gpt-6-luna`."""
    harnesses = []
    for given in models:
        kind, _, model = given.partition("=")
        own = kind.strip().lower() in ("api", *_AGENT_CLIS) and "=" in given
        if not (model := (model if own else given).strip()):
            raise InputError(f"--models: {brief(given)} names no model.")
        harnesses.append(choose_harness(replace(options, harness=kind if own else options.harness, model=model), pack))
    return harnesses


def choose_harness(options: HarnessOptions, pack: Pack) -> Harness:
    """The harness that `options` name. Its sandbox hides `pack`, which holds the checks."""
    kind = options.harness.strip().lower()
    model = options.model or (os.environ.get("ANTHROPIC_MODEL") if kind == "claude" else None)
    if not model and (kind in ("api", *_AGENT_CLIS) or "{model}" in options.harness):
        raise InputError("this --harness needs --model.")
    try:
        url = options.base_url and base_url(options.base_url)
    except InputError as error:
        raise InputError(f"--base-url {error}") from None
    if kind == "api":
        assert model
        overrides = {"timeout": min(options.wall_cap, 86_400)} | ({"api_url": url} if url else {})
        player = player_named(model, None, llm_config_folders(), overrides=overrides)
        player = player if options.dry_run else player.with_key()
        assert player.config
        return OneRequest(player.label, player.config)

    if options.attempt_usd == 0:
        raise InputError("--attempt-usd should be more than 0.")
    program, files = find_program(kind if kind in _AGENT_CLIS else options.harness)
    sandbox = Sandbox(None) if options.no_isolation else _sandbox(files, options, pack)
    # Codex prints only finished steps, so silence is no sign that it is stuck.
    stale_cap = options.stale_cap or (options.wall_cap if kind == "codex" else _STALE_SECONDS)
    caps, variables = Caps(options.wall_cap, stale_cap, options.attempt_usd), _variables(options.env)
    if kind not in _AGENT_CLIS:
        if url:
            raise InputError("--base-url is for claude, codex and api. Give a command its URL with --env.")
        return CommandHarness(
            f"command:{Path(options.harness.split()[0]).name}", model, program, sandbox, caps, variables
        )
    harness, provider = _AGENT_CLIS[kind]
    endpoint = ModelConfig.read({"model_name": model, "provider": provider, "api_url": url}, "--model")
    if not options.dry_run:
        endpoint = endpoint.resolved()
        assert endpoint.api_key and endpoint.api_key_env
        variables[endpoint.api_key_env] = endpoint.api_key.get_secret_value()
    # Claude Code adds the /v1 itself.
    address = endpoint.url.removesuffix("/v1") if kind == "claude" else endpoint.url
    return harness(kind, model, program, sandbox, caps, variables, address, options.max_turns)


def _sandbox(files: Sequence[Path], options: HarnessOptions, pack: Pack) -> Sandbox:
    for path in options.mounts:
        if not path.exists():
            raise InputError(f"--mount {path}: does not exist.")
        if Path.home().resolve().is_relative_to(path.resolve()):
            raise InputError(f"--mount {path}: would show the agent your whole home. Name a folder inside it.")
    mounts = [*files, *(Path(os.path.abspath(path)) for path in options.mounts)]  # noqa: PTH100 (keeps links)
    return Sandbox.probe(mounts, [pack.root, *SHIPPED.values(), options.output, Path(".env"), Path(".git")])


def _variables(given: Sequence[str]) -> dict[str, str]:
    variables = {}
    for entry in given:
        name, assigned, value = entry.partition("=")
        if not re.fullmatch(r"[A-Za-z_]\w*", name) or not (assigned or name in os.environ):
            raise InputError("--env needs NAME=VALUE, or the name of a variable that is set.")
        variables[name] = value if assigned else os.environ[name]
    return variables
