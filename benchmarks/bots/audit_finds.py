"""Audits the two card games and Stratego. Arguments pick games."""

import asyncio
import sys

import games
from octathlon.audit.scene_audit import AuditRow
from octathlon.audit.suite_audit import AuditOptions, audit, report_table
from octathlon.cli.console import show_table
from octathlon.tasks.suites import Suite, load_rubric

MOST_FROM_EXPERT = {"dominion": 0.3, "monopoly_deal": 0.4, "stratego": 0.3}


async def meets_target(name: str) -> bool:
    reports = []
    options = AuditOptions()
    async for report in audit([games.load(name)], Suite.named("lite-v1"), load_rubric(), options, lambda event: None):
        show_table(report_table(report))
        reports.append(report)
    finds = [row for report in reports for row in report.rows if isinstance(row, AuditRow)]
    finds = [row for row in finds if row.name.startswith("best")]
    return all(row.against_expert and row.against_expert.mean < MOST_FROM_EXPERT[name] for row in finds)


if __name__ == "__main__":
    missed = [name for name in sys.argv[1:] or MOST_FROM_EXPERT if not asyncio.run(meets_target(name))]
    sys.exit(f"Missed the target: {', '.join(missed)}" if missed else 0)
