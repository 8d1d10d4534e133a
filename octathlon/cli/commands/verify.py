"""`octathlon verify`: replay every saved match."""

import argparse
import asyncio
from collections import Counter
from pathlib import Path

from agent_eval.records.files import read_trajectory, trajectory_paths
from games import InputError
from games._common.wording import counted
from octathlon.cli.console import fail, say
from octathlon.match.verify import Mismatch, Unverifiable, verify


def run(args: argparse.Namespace) -> int:
    paths = list(trajectory_paths(args.source))
    if not paths:
        raise InputError(f"{args.source}: holds no finished match. Name the output folder of a run.")
    return asyncio.run(_verify_all(paths))


async def _verify_all(paths: list[Path]) -> int:
    unverifiable: Counter[str] = Counter()
    failed = 0
    for path in paths:
        problem = None
        try:
            await verify(read_trajectory(path))
        except Unverifiable as reason:
            unverifiable[str(reason)] += 1
        except InputError as error:
            problem = str(error)
        except Mismatch as error:
            problem = f"{path}: {error}."
        except Exception as error:
            problem = f"{path}: the replay crashed: {error!r}"
        if problem:
            failed += 1
            fail(problem)
    for why, count in unverifiable.items():
        say(f"{counted(count, 'match')} unverifiable: {why.removesuffix('.')}.")
    verified = len(paths) - failed - unverifiable.total()
    say(f"{verified:,} of {counted(len(paths), 'match')} verified" + (f", {failed:,} failed." if failed else "."))
    return 1 if failed else 0
