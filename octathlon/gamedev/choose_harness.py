"""From the options of `gamedev run` to a harness, with every mistake caught before a paid call."""

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path

from agent_manager.providers import ModelConfig
from agent_manager.providers.catalog import base_url
from games import InputError
from octathlon.gamedev.harness import Harness
from octathlon.gamedev.one_request import OneRequest
from octathlon.gamedev.pack import STARTER, Pack
from octathlon.gamedev.process import Caps
from octathlon.gamedev.programs import Claude, Codex, Command, find_program
from octathlon.gamedev.sandbox import Sandbox
from octathlon.paths import llm_config_folders
from octathlon.tasks.players import player_named

_AGENT_CLIS = {"claude": (Claude, "anthropic"), "codex": (Codex, "openai-responses")}


def choose_harness(args: argparse.Namespace, pack: Pack) -> Harness:
    kind = args.harness.strip().lower()
    model = args.model or (os.environ.get("ANTHROPIC_MODEL") if kind == "claude" else None)
    if not model and (kind in ("api", *_AGENT_CLIS) or "{model}" in args.harness):
        raise InputError("this --harness needs --model.")
    try:
        url = args.base_url and base_url(args.base_url)
    except InputError as error:
        raise InputError(f"--base-url {error}") from None
    if kind == "api":
        overrides = {"timeout": min(args.wall_cap, 86_400)} | ({"api_url": url} if url else {})
        player = player_named(model, None, llm_config_folders(), overrides=overrides)
        player = player if args.dry_run else player.with_key()
        assert player.config
        return OneRequest(player.label, player.config)

    program, files = find_program(kind if kind in _AGENT_CLIS else args.harness)
    sandbox = Sandbox(None) if args.no_isolation else _sandbox(files, args, pack)
    caps, variables = Caps(args.wall_cap, args.stale_cap), _variables(args.env)
    if kind not in _AGENT_CLIS:
        if url:
            raise InputError("--base-url is for claude, codex and api. Give a command its URL with --env.")
        return Command(f"command:{Path(args.harness.split()[0]).name}", model, program, sandbox, caps, variables)
    harness, provider = _AGENT_CLIS[kind]
    endpoint = ModelConfig.read({"model_name": model, "provider": provider, "api_url": url}, "--model")
    if not args.dry_run:
        endpoint = endpoint.resolved()
        assert endpoint.api_key and endpoint.api_key_env
        variables[endpoint.api_key_env] = endpoint.api_key.get_secret_value()
    # Claude Code adds the /v1 itself.
    address = endpoint.url.removesuffix("/v1") if kind == "claude" else endpoint.url
    return harness(kind, model, program, sandbox, caps, variables, address, args.max_turns)


def _sandbox(files: Sequence[Path], args: argparse.Namespace, pack: Pack) -> Sandbox:
    for path in args.mount:
        if not path.exists():
            raise InputError(f"--mount {path}: does not exist.")
        if Path.home().resolve().is_relative_to(path.resolve()):
            raise InputError(f"--mount {path}: would show the agent your whole home. Name a folder inside it.")
    mounts = [*files, *(Path(os.path.abspath(path)) for path in args.mount)]  # noqa: PTH100 (keeps links)
    return Sandbox.probe(mounts, [pack.root, STARTER, args.output, Path(".env"), Path(".git")])


def _variables(given: Sequence[str]) -> dict[str, str]:
    variables = {}
    for entry in given:
        name, assigned, value = entry.partition("=")
        if not re.fullmatch(r"[A-Za-z_]\w*", name) or not (assigned or name in os.environ):
            raise InputError("--env needs NAME=VALUE, or the name of a variable that is set.")
        variables[name] = value if assigned else os.environ[name]
    return variables
