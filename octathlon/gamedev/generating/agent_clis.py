"""The harnesses for Claude Code and Codex."""

import json
from dataclasses import dataclass
from pathlib import Path

from games import InputError
from octathlon.gamedev.files import Record
from octathlon.gamedev.generating.harness import AttemptResult
from octathlon.gamedev.generating.process import Caps, run_program
from octathlon.gamedev.generating.programs import CommandHarness, scratch_folder
from octathlon.gamedev.pack import DOCUMENTS, BuildTask
from octathlon.gamedev.spending import AttemptAccount
from octathlon.gamedev.usage import total_usage


@dataclass
class _AgentCLI(CommandHarness):
    base_url: str
    max_turns: int
    _always_speaks = True

    def settings(self) -> Record:
        return {"wall_cap": self.caps.wall}

    async def prepare(self) -> str | None:
        with scratch_folder() as scratch:
            for name in DOCUMENTS:
                (scratch / "workspace" / name).touch()
            launch = self.sandbox.launch([self.program[0], "--version"], {}, scratch)
            out, err = scratch / "out", scratch / "err"
            status, _ = await run_program(launch, scratch / "workspace", scratch / "stdin", out, err, Caps(60, 60), ())
            said = (err if status else out).read_text(encoding="utf-8", errors="replace").strip()[:200]
        if status:
            raise InputError(
                f"`{self.name} --version` fails ({said}). If it needs more of your files, add --mount DIR."
            )
        return said


class Claude(_AgentCLI):
    _key_name = "ANTHROPIC_API_KEY"
    _limit_of_budget = "checks --attempt-usd between calls, at its own prices, so each attempt may pass it a little."

    def settings(self) -> Record:
        cap = {} if self.caps.usd is None else {"attempt_usd": self.caps.usd}
        return super().settings() | {"max_turns": self.max_turns} | cap

    async def attempt(self, task: BuildTask, records: Path, account: AttemptAccount) -> AttemptResult:
        variables = {**self.variables, "ANTHROPIC_BASE_URL": self.base_url}
        result, fault = await self._run(task, records, variables, account)
        result.facts["auth_mode"] = "x-api-key"
        if fault == "key":  # Some gateways take it only as a bearer token.
            refused = (records / "trace.jsonl").replace(records / "trace-x-api-key.jsonl")
            variables["ANTHROPIC_AUTH_TOKEN"] = variables.pop("ANTHROPIC_API_KEY")
            first, (result, fault) = result, await self._run(task, records, variables, account)
            if first.usage and result.usage:
                result.usage = total_usage([first.usage, result.usage])
            result.facts |= {"auth_mode": "bearer", "auth_fallback_used": True, "auth_fallback_trace_file": refused}
        self._raise_unless_its_own(fault, result, records)
        return result

    def _arguments(self, prompt: str, scratch: Path) -> list[str]:
        allowed = {"permissions": {"allow": ["Read", "Write", "Edit", "Bash"]}}
        (scratch / "home" / "settings.json").write_text(json.dumps(allowed))
        return [
            *("-p", _not_an_option(prompt), "--model", str(self.model), "--max-turns", str(self.max_turns)),
            *("--settings", f"{self.sandbox.home(scratch)}/settings.json", "--dangerously-skip-permissions"),
            *("--add-dir", self.sandbox.workspace(scratch), "--output-format", "stream-json", "--verbose"),
            "--include-partial-messages",  # Or it is silent for as long as it takes to write a large file.
            *(() if self.caps.usd is None else ("--max-budget-usd", str(self.caps.usd))),
        ]


class Codex(_AgentCLI):
    _key_name = "OPENAI_API_KEY"

    async def attempt(self, task: BuildTask, records: Path, account: AttemptAccount) -> AttemptResult:
        result = await super().attempt(task, records, account)
        result.facts["auth_mode"] = "bearer"
        return result

    def _arguments(self, prompt: str, scratch: Path) -> list[str]:
        provider = {
            "name": "octathlon",
            "base_url": self.base_url,
            "env_key": "OPENAI_API_KEY",
            "wire_api": "responses",
        }
        pairs = {"model_provider": "octathlon"} | {f"model_providers.octathlon.{k}": v for k, v in provider.items()}
        return [
            *("exec", "--model", str(self.model)),
            *(word for key, value in pairs.items() for word in ("-c", f"{key}={json.dumps(value)}")),
            *("--cd", self.sandbox.workspace(scratch), "--skip-git-repo-check", "--ephemeral", "--json"),
            "--dangerously-bypass-approvals-and-sandbox",
            *("--output-last-message", f"{self.sandbox.home(scratch)}/final-message.txt", _not_an_option(prompt)),
        ]


def _not_an_option(prompt: str) -> str:
    return f"\n{prompt}" if prompt.startswith("-") else prompt
