"""The harness that runs any program as an agent."""

import contextlib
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
from typing import ClassVar

from agent_eval.records.trajectory import digest, total_cost
from agent_manager.calls import ProviderFault, Reply, SetupFault
from agent_manager.providers.client import MIN_SECRET_LENGTH
from games import InputError
from games._common.errors import brief, suggest
from octathlon.gamedev.faults import OutsideFault, last_words, model_answered, outside_fault
from octathlon.gamedev.files import MAX_PAGE_BYTES, Record
from octathlon.gamedev.generating.harness import AttemptResult
from octathlon.gamedev.generating.process import Caps, run_program, without_keys
from octathlon.gamedev.generating.sandbox import Sandbox, in_virtual_environment, program_files
from octathlon.gamedev.pack import DOCUMENTS, WORKSPACE, BuildTask
from octathlon.gamedev.spending import AttemptAccount
from octathlon.gamedev.usage import listed_cost, total_usage, trace_usage

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)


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
    _always_speaks: ClassVar[bool] = False
    """It prints an event before it asks the model, so failing in silence means that it never did."""
    _key_name: ClassVar[str] = "--env"
    _limit_of_budget: ClassVar[str] = (
        "cannot be held to --attempt-usd. The budget only decides whether another game starts, so games may pass it."
    )

    def __post_init__(self) -> None:
        self.isolation = "bubblewrap" if self.sandbox.bwrap else "none"
        secrets = (value for name, value in self.variables.items() if _SECRET_NAME.search(name))
        self._keys = [secret for secret in secrets if len(secret) >= MIN_SECRET_LENGTH]

    def settings(self) -> Record:
        # A digest, as the arguments may hold a key.
        return {"wall_cap": self.caps.wall, "arguments": digest([Path(word).name for word in self.program[1:]])}

    async def prepare(self) -> str | None:
        return None

    def most_cost(self, task: BuildTask) -> float | None:
        return self.caps.usd

    def assumed_cost(self, task: BuildTask) -> float | None:
        return None

    def check_cappable(self) -> str | None:
        if self.caps.usd is None:
            raise InputError(
                f"{self.name} makes its own calls, so a budget needs --attempt-usd, to set aside for each."
            )
        return f"{self.name} {self._limit_of_budget}"

    async def attempt(self, task: BuildTask, records: Path, account: AttemptAccount) -> AttemptResult:
        result, fault = await self._run(task, records, self.variables, account)
        self._raise_unless_its_own(fault, result, records)
        return result

    def _raise_unless_its_own(self, fault: OutsideFault | None, result: AttemptResult, records: Path) -> None:
        """What is not the model's failure must not be saved as its result."""
        said = f"{self.name} gave up: {brief(result.complaint, 200)}."
        if fault == "provider":
            raise ProviderFault(f"{said} That is the provider's fault, and uses no attempt.")
        if fault:
            advice = {
                "key": f"The key was refused. Check {self._key_name}",
                "credit": "The account is out of credit. Add some",
                "model name": "Check the model's name and --base-url",
                "start": "It never asked the model. Check its version",
            }
            raise SetupFault(f"{said} {advice[fault]}; the records are in {records}.")

    def _arguments(self, prompt: str, scratch: Path) -> list[str]:
        filled = {"{prompt}": prompt, "{model}": self.model or ""}
        (scratch / "stdin").write_text(prompt, encoding="utf-8")
        return [re.sub(r"\{(prompt|model)\}", lambda found: filled[found[0]], word) for word in self.program[1:]]

    async def _run(
        self, task: BuildTask, records: Path, variables: Mapping[str, str], account: AttemptAccount
    ) -> tuple[AttemptResult, OutsideFault | None]:
        trace, errors = records / "trace.jsonl", records / f"{self.name.partition(':')[0]}-stderr.log"
        with scratch_folder() as scratch:
            workspace = scratch / "workspace"
            texts = {
                name: task.document(name).replace(WORKSPACE, self.sandbox.workspace(scratch)) for name in DOCUMENTS
            }
            for name, text in texts.items():
                (workspace / name).write_text(text, encoding="utf-8")
                (workspace / name).chmod(0o444)
            command = [self.program[0], *self._arguments(texts["target.md"], scratch)]
            launch = self.sandbox.launch(command, variables, scratch)
            account.open()
            status, limit = await run_program(
                launch, workspace, scratch / "stdin", trace, errors, self.caps, self._keys
            )
            page, flaw = self._collect(workspace / "index.html")
            facts: Record = {"stderr_file": errors}
            if message := self._collect(scratch / "home" / "final-message.txt")[0]:
                facts["final_message_file"] = records / "final-message.txt"
                facts["final_message_file"].write_bytes(message)
        said, usages = "" if limit else last_words(trace), trace_usage(trace, self.model)
        never_started = self._always_speaks and status and not limit and not trace.stat().st_size
        fault = "start" if never_started else outside_fault(said)
        if usages or not fault:
            cost = total_cost(listed_cost(*used) for used in usages.items()) if usages else None
            account.settle(Reply("", cost_usd=cost))
        else:
            account.fail(maybe_billed=model_answered(trace))
        facts |= {"usage_by_model": usages} if len(usages) > 1 else {}
        failure = limit or (f"harness_exit_{status}" if status else flaw)
        complaint = said or (_last_line(errors) if status and not limit else "")
        usage = total_usage(list(usages.values())) if usages else None
        return AttemptResult(page, failure, status, usage, facts, complaint), fault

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


def _last_line(log: Path) -> str:
    with log.open(encoding="utf-8", errors="replace") as lines:
        return "".join(deque(filter(str.strip, lines), maxlen=1)).strip()


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="octathlon-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        (scratch / "workspace").mkdir()
        (scratch / "home").mkdir()
        (scratch / "stdin").touch()
        yield scratch
