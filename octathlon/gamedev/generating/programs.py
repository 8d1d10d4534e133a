"""Harnesses that run a program: Claude Code, Codex, or any command."""

import contextlib
import json
import os
import re
import shlex
import shutil
import stat
import tempfile
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agent_eval.records.trajectory import digest
from agent_manager.calls import SetupFault
from agent_manager.providers.client import MIN_SECRET_LENGTH
from games import InputError
from games._common.errors import brief, suggest
from octathlon.gamedev.files import MAX_PAGE_BYTES, Record
from octathlon.gamedev.generating.harness import AttemptResult
from octathlon.gamedev.generating.process import Caps, run_program, without_keys
from octathlon.gamedev.generating.sandbox import Sandbox, in_virtual_environment, program_files
from octathlon.gamedev.pack import DOCUMENTS, WORKSPACE, BuildTask
from octathlon.gamedev.usage import events, listed_cost, total_usage, trace_usage

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_REFUSED = re.compile(r"\b(?:API Error:?|status:?|HTTP) 40[13]\b|authentication_error|invalid api key", re.IGNORECASE)
_NO_CREDIT = re.compile(r"credit balance|insufficient_quota|\b(?:API Error:?|status:?|HTTP) 402\b", re.IGNORECASE)


def find_program(harness: str) -> tuple[list[str], list[Path]]:
    """A command with full paths, and the files that it needs mounted."""
    try:
        name, *arguments = shlex.split(harness, posix=os.name != "nt")
    except ValueError:
        raise InputError(f"--harness {brief(harness)} is not a command. Check its quotes.") from None
    if not (found := shutil.which(name)):
        hint = "Install it." if name in ("claude", "codex") else suggest(name, ["claude", "codex", "api"])
        raise InputError(f"--harness: there is no program {brief(name)} on PATH. {hint}")
    # A virtual environment's python is a link, and behaves by the path that it is called by.
    program = Path(found).absolute() if in_virtual_environment(Path(found).absolute()) else Path(found).resolve()
    files = {word: Path(word).resolve() for word in arguments if os.path.isfile(word)}  # noqa: PTH113 (takes any word)
    command = [str(program), *(str(files.get(word, word)) for word in arguments)]
    return command, [*program_files(program), *files.values()]


@dataclass
class CommandHarness:
    """Any program. It gets the prompt on standard input, and in place of `{prompt}` in an argument."""

    name: str
    model: str | None
    program: Sequence[str]
    sandbox: Sandbox
    caps: Caps
    variables: Mapping[str, str] = field(repr=False)
    isolation: str = field(init=False)

    def __post_init__(self) -> None:
        self.isolation = "bubblewrap" if self.sandbox.bwrap else "none"
        secrets = (value for name, value in self.variables.items() if _SECRET_NAME.search(name))
        self._keys = [secret for secret in secrets if len(secret) >= MIN_SECRET_LENGTH]

    def settings(self) -> Record:
        # A digest, as the arguments may hold a key.
        return {"wall_cap": self.caps.wall, "arguments": digest([Path(word).name for word in self.program[1:]])}

    async def prepare(self) -> str | None:
        return None

    def cost(self, usage: Record) -> float | None:
        return listed_cost(self.model, usage)

    async def attempt(self, task: BuildTask, records: Path) -> AttemptResult:
        return await self._run(task, records, self.variables)

    def _arguments(self, prompt: str, scratch: Path) -> list[str]:
        filled = {"{prompt}": prompt, "{model}": self.model or ""}
        (scratch / "stdin").write_text(prompt, encoding="utf-8")
        return [re.sub(r"\{(prompt|model)\}", lambda found: filled[found[0]], word) for word in self.program[1:]]

    async def _run(self, task: BuildTask, records: Path, variables: Mapping[str, str]) -> AttemptResult:
        trace, errors = records / "trace.jsonl", records / f"{self.name.partition(':')[0]}-stderr.log"
        with _scratch() as scratch:
            workspace = scratch / "workspace"
            texts = {
                name: task.document(name).replace(WORKSPACE, self.sandbox.workspace(scratch)) for name in DOCUMENTS
            }
            for name, text in texts.items():
                (workspace / name).write_text(text, encoding="utf-8")
                (workspace / name).chmod(0o444)
            command = [self.program[0], *self._arguments(texts["target.md"], scratch)]
            launch = self.sandbox.launch(command, variables, scratch)
            status, limit = await run_program(
                launch, workspace, scratch / "stdin", trace, errors, self.caps, self._keys
            )
            page, fault = self._collect(workspace / "index.html")
            facts = {"stderr_file": errors}
            if message := self._collect(scratch / "home" / "final-message.txt")[0]:
                facts["final_message_file"] = records / "final-message.txt"
                facts["final_message_file"].write_bytes(message)
        failure = limit or (f"harness_exit_{status}" if status else fault)
        complaint = (_last_error(trace) or _last_line(errors)) if status and not limit else ""
        return AttemptResult(page, failure, status, trace_usage(trace), facts, complaint)

    def _collect(self, path: Path) -> tuple[bytes, str | None]:
        """Only a plain file: a link would be followed with our rights, outside the sandbox."""
        try:
            found = path.lstat()
            if stat.S_ISREG(found.st_mode) and 0 < found.st_size <= MAX_PAGE_BYTES:
                return without_keys(path.read_bytes(), self._keys), None
        except FileNotFoundError:
            return b"", "no_index_html"
        except PermissionError:
            pass
        return b"", "invalid_index_html"


@dataclass
class _AgentCLI(CommandHarness):
    base_url: str
    max_turns: int

    def settings(self) -> Record:
        return {"wall_cap": self.caps.wall}

    async def prepare(self) -> str | None:
        with _scratch() as scratch:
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

    def _stop_if_refused(self, result: AttemptResult, records: Path, variable: str) -> None:
        if _key_refused(result, records):
            raise SetupFault(f"{self.base_url} refused the key. Check {variable}; the trace is in {records}.")
        if result.exit_code and _NO_CREDIT.search(_last_error(records / "trace.jsonl")):
            raise SetupFault(f"the account at {self.base_url} is out of credit. Add some; the trace is in {records}.")


class Claude(_AgentCLI):
    def settings(self) -> Record:
        return super().settings() | {"max_turns": self.max_turns}

    async def attempt(self, task: BuildTask, records: Path) -> AttemptResult:
        variables = {**self.variables, "ANTHROPIC_BASE_URL": self.base_url}
        result = await self._run(task, records, variables)
        if not _key_refused(result, records):
            self._stop_if_refused(result, records, "ANTHROPIC_API_KEY")
            result.facts["auth_mode"] = "x-api-key"
            return result
        # Some gateways take the key only as a bearer token.
        refused = (records / "trace.jsonl").replace(records / "trace-x-api-key.jsonl")
        variables["ANTHROPIC_AUTH_TOKEN"] = variables.pop("ANTHROPIC_API_KEY")
        first, result = result, await self._run(task, records, variables)
        self._stop_if_refused(result, records, "ANTHROPIC_API_KEY")
        if first.usage and result.usage:
            result.usage = total_usage([first.usage, result.usage])
        result.facts |= {"auth_mode": "bearer", "auth_fallback_used": True, "auth_fallback_trace_file": refused}
        return result

    def _arguments(self, prompt: str, scratch: Path) -> list[str]:
        allowed = {"permissions": {"allow": ["Read", "Write", "Edit", "Bash"]}}
        (scratch / "home" / "settings.json").write_text(json.dumps(allowed))
        return [
            *("-p", _not_an_option(prompt), "--model", str(self.model), "--max-turns", str(self.max_turns)),
            *("--settings", f"{self.sandbox.home(scratch)}/settings.json", "--dangerously-skip-permissions"),
            *("--add-dir", self.sandbox.workspace(scratch), "--output-format", "stream-json", "--verbose"),
        ]


class Codex(_AgentCLI):
    async def attempt(self, task: BuildTask, records: Path) -> AttemptResult:
        result = await self._run(task, records, self.variables)
        self._stop_if_refused(result, records, "OPENAI_API_KEY")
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


def _key_refused(result: AttemptResult, records: Path) -> bool:
    """By the CLI's own last word, so that a 401 in the game's code or a tool's output earns no second try."""
    return bool(result.exit_code and _REFUSED.search(_last_error(records / "trace.jsonl")))


def _last_error(trace: Path) -> str:
    """What either CLI said as it gave up."""
    last = ""
    for event in events(trace):
        if event.get("type") in ("result", "error", "turn.failed"):
            said = (event[key] for key in ("result", "message", "error", "errors", "subtype") if event.get(key))
            last = str(next(said, ""))
    return last


def _last_line(log: Path) -> str:
    with log.open(encoding="utf-8", errors="replace") as lines:
        return "".join(deque(filter(str.strip, lines), maxlen=1)).strip()


@contextlib.contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="octathlon-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        (scratch / "workspace").mkdir()
        (scratch / "home").mkdir()
        (scratch / "stdin").touch()
        yield scratch
