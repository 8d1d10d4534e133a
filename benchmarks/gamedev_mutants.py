"""The starter pack's checks must catch 90% of the automatic mutants that change behaviour.

The checks were improved on the first mutants of each game, so the figure is taken from those that follow.
"""

import argparse
import asyncio
import sys
from pathlib import Path

from playwright.async_api import async_playwright

from octathlon.gamedev.judging.chromium import Chromium
from octathlon.gamedev.judging.mutation import MutantOutcome, mutants_of, try_mutants
from octathlon.gamedev.judging.suite import read_suite
from octathlon.gamedev.pack import BuildTask, Pack
from octathlon.gamedev.validation import mutation_summary, reference_page

TARGET = 0.9
TUNED_ON = 100


async def measure(tasks: list[BuildTask], sample: slice) -> list[MutantOutcome]:
    outcomes: list[MutantOutcome] = []
    async with async_playwright() as playwright:
        chromium = Chromium(playwright)
        for task in tasks:
            page, first = reference_page(task), len(outcomes)
            async for outcome in try_mutants(page, mutants_of(page)[sample], await read_suite(task.suite), chromium):
                outcomes.append(outcome)
                verdict = outcome.caught_by or ("MISSED" if outcome.changes_behaviour else "")
                print(f"{outcome.change or 'none':8}{verdict:12}{outcome.mutant}", flush=True)
            print(f"{task.name}: {mutation_summary(outcomes[first:])}.")
        await chromium.close()
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--pack", type=Path)
    parser.add_argument("--skip", type=int, default=TUNED_ON)
    parser.add_argument("--mutants", type=int, default=40, help="of each game")
    args = parser.parse_args()
    tasks = Pack.read(args.pack).select(args.tasks)
    outcomes = asyncio.run(measure(tasks, slice(args.skip, args.skip + args.mutants)))
    print(f"In all: {mutation_summary(outcomes)}.")
    changed = [outcome for outcome in outcomes if outcome.changes_behaviour]
    return int(sum(bool(outcome.caught_by) for outcome in changed) < TARGET * len(changed))


if __name__ == "__main__":
    sys.exit(main())
