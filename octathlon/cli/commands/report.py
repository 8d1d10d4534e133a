"""`octathlon report`: the viewer as a static site."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.progress import track

from agent_eval.records.conditions import player_names
from games._common.errors import InputError, unknown
from games._common.wording import counted
from octathlon.cli.console import err, say, warn
from octathlon.tasks.suites import load_rubric, load_scale
from octathlon.viewer.folder import SavedMatch, WatchedFolder
from octathlon.viewer.overview import Presentation
from octathlon.viewer.report import FOLDER, write_report

DEFAULT_TITLE = "Octathlon"


def report(args: argparse.Namespace) -> int:
    write_site(args.sources, presentation(args), args.output or args.sources[0] / FOLDER, args.replays)
    return 0


def presentation(args: argparse.Namespace) -> Presentation:
    if args.anchor is not None and args.scale:
        raise InputError("--anchor and --scale each say where zero is. Give one.")
    rubric = load_rubric(args.abilities) if args.abilities else None
    scale = load_scale(args.scale) if args.scale else None
    return Presentation(args.title or DEFAULT_TITLE, rubric, args.anchor, scale)


def write_site(sources: Sequence[Path], shown: Presentation, folder: Path, replays: int) -> str:
    """Returns its address."""
    watched, source = WatchedFolder(*sources), " ".join(map(str, sources))
    if not watched.contents.matches:
        raise InputError(" ".join([f"no finished match in {source}.", *watched.contents.damaged[:1]]))
    if shown.anchor is not None:
        entrants = (seat.entrant for saved in watched.contents.matches.values() for seat in saved.summary.seats)
        names, _ = player_names(entrants)
        if shown.anchor not in names.values():
            raise unknown("anchor", shown.anchor, names.values())
    written = write_report(watched, shown, folder, replays, _with_progress)
    for problem in written.damaged:
        warn(problem)
    say(f"Reported {counted(written.matches, 'match')}, {written.replays:,} with a replay ({written.drawn:,} new).")
    if written.matches > replays:
        say(f"For the other replays, run `octathlon view {source}`, or `octathlon report` with more --replays.")
    address = written.page.resolve().as_uri()
    say(f"The report is at {address}")
    return address


def _with_progress(matches: list[SavedMatch]) -> Iterable[SavedMatch]:
    return track(matches, "Drawing replays", console=err, transient=True, disable=not err.is_terminal)
