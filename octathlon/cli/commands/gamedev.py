"""`octathlon gamedev`: have a coding agent write browser games, judge them, and report."""

import argparse
from collections.abc import Sequence

from games import InputError
from games._common.extras import require_extra
from games._common.wording import listed
from octathlon.cli.console import say, show_notice, show_table
from octathlon.cli.interrupts import complete
from octathlon.cli.playing import load_dotenv
from octathlon.events import Notice
from octathlon.gamedev import FailureNotice
from octathlon.gamedev.experiment import experiment_folder
from octathlon.gamedev.generating.harness import Harness
from octathlon.gamedev.pack import BuildTask, Pack
from octathlon.gamedev.reporting.writing import BuildReport, report_games


def gamedev(args: argparse.Namespace) -> int:
    pack = Pack.read(args.pack, args.case_seed)
    names = [*args.games, *args.only]
    if args.all and (names or args.first or args.last):
        raise InputError("give --all or a selection of games, not both.")
    tasks = pack.select(names, args.first, args.last)
    if args.action == "report":
        _show_report(report_games(pack, tasks, experiment_folder(args.output, args.exp_id)))
        return 0
    # The other actions import Playwright, so their modules load only after this check.
    require_extra("playwright", "gamedev", f"`octathlon gamedev {args.action}`")
    if args.action == "validate":
        from octathlon.gamedev.validation import validate

        checking = validate(tasks, args.allow_host, args.graphics, args.repeats, _show_notice, args.mutants)
        return int(not complete(checking))
    load_dotenv()
    return _run_or_test(args, pack, tasks, named=bool(names))


def _run_or_test(args: argparse.Namespace, pack: Pack, tasks: Sequence[BuildTask], *, named: bool) -> int:
    from octathlon.gamedev.actions import ExperimentOptions, build_games, judge_games
    from octathlon.gamedev.plan import GenerationOptions

    options = ExperimentOptions(
        output=args.output,
        exp_id=args.exp_id,
        jobs=args.jobs,
        allowed_hosts=args.allow_host,
        graphics=args.graphics,
        dry_run=args.dry_run,
    )
    if args.action == "run":
        generation = GenerationOptions(
            redo=args.no_skip,
            attempts=args.max_retries,
            retry_delay=args.retry_delay,
            cooldown=args.cooldown,
            repeats=args.repeats,
            side_by_side=bool(args.models),
            budget_usd=args.budget_usd,
        )
        work = build_games(pack, tasks, _harnesses(args, pack), options, generation, _show_notice)
    else:
        l1, l2 = not args.l2_only, not args.l1_only
        work = judge_games(pack, tasks, options, _show_notice, l1=l1, l2=l2, require_all=named)
    outcome = complete(work)
    if outcome.estimate:
        show_table(outcome.estimate)
    if outcome.report:
        _show_report(outcome.report)
    if outcome.undelivered:
        say(f"Not delivered: {listed(outcome.undelivered)}. That is the model's result, and it stands.")
    if outcome.unfinished and args.action == "run":
        changes = [*["with a higher --budget-usd"] * outcome.over_budget, *["without --no-skip"] * args.no_skip]
        command = " ".join(["The same command", " and ".join(changes)]).strip()
        say(f"Unfinished: {listed(outcome.unfinished)}. {command} goes on from there.")
    return int(bool(outcome.unfinished or outcome.undelivered))


def _harnesses(args: argparse.Namespace, pack: Pack) -> list[Harness]:
    from octathlon.gamedev.generating.choose_harness import HarnessOptions, choose_harness, choose_harnesses

    options = HarnessOptions(
        harness=args.harness,
        model=args.model,
        base_url=args.base_url,
        wall_cap=args.wall_cap,
        stale_cap=args.stale_cap,
        attempt_usd=args.attempt_usd,
        max_turns=args.max_turns,
        env=args.env,
        mounts=args.mount,
        no_isolation=args.no_isolation,
        output=args.output,
        dry_run=args.dry_run,
    )
    return choose_harnesses(options, args.models, pack) if args.models else [choose_harness(options, pack)]


def _show_notice(notice: Notice) -> None:
    if isinstance(notice, FailureNotice):
        say(notice.message, "red")
    else:
        show_notice(notice)


def _show_report(report: BuildReport) -> None:
    say()
    for table in report.tables:
        show_table(table)
    say(f"Saved in {report.path}. To play each game beside its failed checks: octathlon view {report.path.parent}")
