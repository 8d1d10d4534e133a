"""`octathlon audit`: the best policies that understand nothing, beside a game's own players."""

import argparse
import contextlib

from octathlon.audit import suite_audit
from octathlon.cli import playing
from octathlon.cli.console import fail, show_tables
from octathlon.cli.interrupts import complete
from octathlon.match.messages import Halted
from octathlon.tasks.lineups import named_games
from octathlon.tasks.suites import Suite, load_rubric
from octathlon.tasks.task import Overrides


def audit(args: argparse.Namespace) -> int:
    """The status is 1 if a cheap policy clearly beats `bot`."""
    try:
        return int(complete(_show_audits(args)))
    except Halted as halt:
        fail(f"{halt.message}\n{halt.detail}".strip())
        return 1


async def _show_audits(args: argparse.Namespace) -> bool:
    overrides = Overrides(playing.settings_given(args.set))
    options = suite_audit.AuditOptions(
        args.budget, args.seeds, args.seed, args.opponent, args.latency, args.workers, overrides
    )
    suite = Suite.named(args.suite)
    rubric = load_rubric(args.abilities or suite.rubric)
    beaten = False
    with playing.terminal([]) as listener:
        audits = suite_audit.audit(named_games(args.games), suite, rubric, options, listener)
        async with contextlib.aclosing(audits):
            async for report in audits:
                show_tables(suite_audit.report_tables(report), style=args.format)
                beaten = beaten or bool(report.winners)
    return beaten
