"""`octathlon gamedev`: have a coding agent write browser games, judge them, and report."""

import argparse
import asyncio
import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import filelock

from games import InputError
from games._common.errors import brief
from games._common.extras import require_extra
from games._common.wording import counted
from octathlon.cli.commands.playing import load_dotenv
from octathlon.cli.console import say, warn
from octathlon.gamedev.pack import DOCUMENTS, Pack, Task, slug
from octathlon.gamedev.report import Report
from octathlon.paths import safe_name


def run(args: argparse.Namespace) -> int:
    pack = Pack.read(args.pack)
    names = [*args.games, *args.only]
    if args.all and (names or args.first or args.last):
        raise InputError("give --all or a selection of games, not both.")
    tasks = pack.select(names, args.first, args.last)
    if args.action == "report":
        experiment = _experiment(args.output, args.exp_id)
        _having("summary*.json", tasks, experiment)
        _show(Report(pack, tasks, experiment))
        return 0
    require_extra("playwright", "gamedev", f"`octathlon gamedev {args.action}`")
    if args.action == "validate":
        from octathlon.gamedev.validation import validate

        return int(not asyncio.run(validate(tasks, _hosts(args.allow_host), args.graphics, args.repeats)))
    load_dotenv()
    return asyncio.run(_generate(args, pack, tasks) if args.action == "run" else _test(args, pack, tasks, bool(names)))


async def _generate(args: argparse.Namespace, pack: Pack, tasks: Sequence[Task]) -> int:
    from octathlon.gamedev.batch import Batch, next_step, require_same_entrant
    from octathlon.gamedev.choose_harness import choose_harness
    from octathlon.gamedev.chromium import find_chromium
    from octathlon.gamedev.judging import Exam

    harness = choose_harness(args, pack)
    default_id = re.sub(r"[^A-Za-z0-9._-]+", "-", safe_name(f"{harness.name}-{harness.model or ''}"))
    experiment = _experiment(args.output, args.exp_id or default_id)
    batch = Batch(experiment, args.jobs, _hosts(args.allow_host), args.graphics)
    require_same_entrant(experiment, harness, [task.name for task in tasks if args.no_skip])
    steps = {task: next_step(experiment / task.name, redo=args.no_skip) for task in tasks}
    exams = [await Exam.read(task) for task in tasks if steps[task] != "skip"]
    documents = [exam.task.document(name) for exam in exams for name in DOCUMENTS]
    find_chromium()
    say(f"{pack.name}: {counted(len(exams), 'game')} to do and {len(tasks) - len(exams)} finished, in {experiment}")
    if harness.isolation == "none":
        warn("not isolated: the agent can read the tests, and do all that you can.")
    if not batch.allowed_hosts and any("CDN" in text for text in documents):
        warn("these tasks speak of CDNs, and pages may reach none. Add --allow-host HOST, now or in `gamedev test`.")
    if args.dry_run:
        for task, step in steps.items():
            say(f"{task.name}: {step}")
        return 0
    with _sole_use(experiment):
        if exams:
            waits = {"retry_delay": args.retry_delay, "cooldown": args.cooldown}
            await batch.run(exams, harness, redo=args.no_skip, attempts=args.max_retries, **waits)
        _show(Report(pack, pack.tasks, experiment))
    if batch.unfinished:
        say(f"Unfinished: {', '.join(sorted(batch.unfinished))}. The same command tries again.")
    return int(bool(batch.unfinished))


async def _test(args: argparse.Namespace, pack: Pack, tasks: Sequence[Task], named: bool) -> int:
    from octathlon.gamedev.batch import Batch
    from octathlon.gamedev.judging import Exam

    experiment = _experiment(args.output, args.exp_id)
    batch = Batch(experiment, args.jobs, _hosts(args.allow_host), args.graphics)
    present = _having("index.html", tasks, experiment)
    if named and (absent := [task for task in tasks if task not in present]):
        raise InputError(f"{experiment / absent[0].name / 'index.html'} is missing.")
    exams = [await Exam.read(task, l1=not args.l2_only, l2=not args.l1_only) for task in present]
    if args.dry_run:
        for task in present:
            say(f"{task.name}: judge")
        return 0
    with _sole_use(experiment):
        await batch.test(exams)
        _show(Report(pack, pack.tasks, experiment))
    return int(bool(batch.unfinished))


def _experiment(output: Path, name: str | None) -> Path:
    return output if name is None else output / slug(name, "--exp-id")


def _having(pattern: str, tasks: Sequence[Task], experiment: Path) -> list[Task]:
    if found := [task for task in tasks if any((experiment / task.name).glob(pattern))]:
        return found
    others = sorted({path.parent.parent.name for path in experiment.glob(f"*/*/{pattern}")})
    hint = f"Choose an --exp-id from: {', '.join(others)}." if others else "Check --output, --exp-id and --pack."
    raise InputError(f"there is no {experiment / tasks[0].name / pattern}, nor one for another game. {hint}")


def _hosts(given: Sequence[str]) -> list[str]:
    hosts = [host.strip().lower() for group in given for host in group.split(",") if host.strip()]
    for host in hosts:
        if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", host) or host == "localhost":
            raise InputError(f"--allow-host needs another host's bare name, as in cdn.example.com, not {brief(host)}.")
    return hosts


@contextlib.contextmanager
def _sole_use(experiment: Path) -> Iterator[None]:
    experiment.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(experiment / ".gamedev.lock").acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"another command is using {experiment}. Wait for it, or use another --exp-id.") from None
    with lock:
        yield


def _show(report: Report) -> None:
    say()
    for table in (report.each_game(), report.performance(), report.resources(), report.requests()):
        if table.rows:
            table.show()
    say(f"Failed checks, genres and screenshots: {report.write()}")
