"""`octathlon verify`, `replay`, `export` and `search`."""

import argparse
import asyncio
from collections import Counter
from pathlib import Path

from agent_eval.grading.saved import read_grades
from agent_eval.records.consistency import Mismatch
from agent_eval.records.files import files_of, read_ratable_summary, read_trajectory, trajectory_paths
from games import InputError
from games._common.wording import counted
from octathlon.cli.console import fail, say, warn
from octathlon.cli.interrupts import complete
from octathlon.match import verify as verification
from octathlon.paths import DEFAULT_OUTPUT
from octathlon.reports.exports import dataset
from octathlon.reports.search import hits, pattern_for
from octathlon.reports.transcript import transcript


def verify(args: argparse.Namespace) -> int:
    paths: dict[Path, Path] = {}
    unreachable = False
    for source in args.sources:
        files = files_of(source)
        for problem in files.unreachable:
            (fail if args.strict else warn)(problem)
        if not (found := files.trajectory_paths()):
            raise InputError(f"{source}: holds no finished match. Name the output folder of a run.")
        paths |= {path.resolve(): path for path in found}
        unreachable |= bool(files.unreachable)
    return complete(_verify_all(list(paths.values()), args.strict)) or int(args.strict and unreachable)


async def _verify_all(paths: list[Path], strict: bool) -> int:
    unverifiable: Counter[str] = Counter()
    failed = 0
    for path in paths:
        await asyncio.sleep(0)  # Ctrl-C takes effect here.
        problem = None
        try:
            await _verify_file(path)
        except verification.Unverifiable as reason:
            if strict:
                problem = f"{path}: is unverifiable: {str(reason).removesuffix('.')}."
            else:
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


async def _verify_file(path: Path) -> None:
    """The checksum comes last, since it cannot say what was changed."""
    try:
        await verification.verify(read_trajectory(path))
    except verification.Unverifiable:
        read_ratable_summary(path)
        raise
    read_ratable_summary(path)


def replay(args: argparse.Namespace) -> int:
    source = _replay_source(args.source)
    path = max(trajectory_paths(source), key=lambda candidate: candidate.stat().st_mtime, default=None)
    if path is None:
        raise InputError(f"{source}: holds no finished match. Name a match's .json file.")
    trajectory = read_trajectory(path)
    seats = len(trajectory.summary.seats)
    if args.seat is not None and args.seat >= seats:
        raise InputError(f"--seat: this match has seats 0 to {seats - 1}.")
    if args.gif:
        from octathlon.reports.gif import write_gif

        print(f"Wrote {write_gif(trajectory, args.gif, args.seat)} pictures to {args.gif}")
        return 0
    waiting = args.step
    for block in transcript(
        trajectory, prompts=args.prompts, seat=args.seat, grades=read_grades(path, trajectory.summary)
    ):
        print(block, end="" if waiting else "\n")
        if waiting:
            try:
                input()
            except EOFError:
                print()
                waiting = False
    return 0


def _replay_source(named: Path) -> Path:
    """A name that is no file may be a match's id, in the folder before it or else in the usual one."""
    source = named.with_suffix(".json") if named.suffix == ".log" else named
    folder = source.parent if len(source.parts) > 1 else DEFAULT_OUTPUT
    if source.exists() or not folder.is_dir():
        return source
    if found := files_of(folder).trajectories.get(source.name):
        return found[0]
    raise InputError(f"{source}: no such file or folder, and no match in {folder} has that id.")


def export(args: argparse.Namespace) -> int:
    wanted = dataset.Selection(args.game, args.player, args.outcome, args.split)
    tally = dataset.export(args.sources, args.to, args.format, wanted, reasoning=args.reasoning)
    for reason, count in tally.left_out.items():
        warn(f"left out {counted(count, 'match')}: {reason.removesuffix('.')}.")
    if not tally.rows:
        pairs = " A pair needs a model's rejected try, a graded blunder, or a move by a game's own bot." * (
            args.format == "preference"
        )
        filters = " with these filters" * bool(args.game or args.player or args.outcome or args.split)
        raise InputError(f"nothing to export from {', '.join(map(str, args.sources))}{filters}.{pairs}")
    by_player = ", ".join(f"{player} {count:,}" for player, count in tally.rows.most_common())
    say(f"Wrote {counted(tally.rows.total(), 'row')} from {counted(tally.matches, 'match')} to {args.to}: {by_player}.")
    return 0


def search(args: argparse.Namespace) -> int:
    """The status is 1 if nothing is found."""
    pattern, wanted = pattern_for(args.text, regex=args.regex), dataset.Selection(args.game, args.player)
    left_out: Counter[str] = Counter()
    found: Counter[str] = Counter()
    matches = set()
    for summary, path in dataset.chosen_matches(args.sources, wanted, left_out):
        try:
            trajectory = read_trajectory(path)
        except InputError as error:
            left_out[str(error)] += 1
            continue
        for hit in hits(trajectory, dataset.chosen_seats(summary, wanted), pattern, args.parts):
            player, when = summary.seats[hit.seat].entrant.label, "notes" if hit.step is None else f"step {hit.step}"
            if found.total() < args.limit:
                say(f"{summary.match_id} {when}, {player}, {hit.where}: {hit.text}")
            found[player] += 1
            matches.add(summary.match_id)
    for reason in left_out:
        warn(reason)
    if not found:
        say(f"Found nothing in {', '.join(map(str, args.sources))}.")
        return 1
    by_player = ", ".join(f"{player} {count:,}" for player, count in found.most_common())
    more = " Raise --limit to see them all." * (found.total() > args.limit)
    say(f"Found {counted(found.total(), 'place')} in {counted(len(matches), 'match')}: {by_player}.{more}")
    return 0
